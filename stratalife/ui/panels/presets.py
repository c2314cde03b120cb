"""The preset browser, and how the figure differs from its preset."""

from typing import Any

from ...scene.figure.figure import Figure
from ...scene.presets import find_preset_differences, get_figure_preset
from ..context import get_active_figure
from ..operators.preset_files import (
    STRATALIFE_OT_delete_preset,
    STRATALIFE_OT_export_preset,
    STRATALIFE_OT_import_preset,
    STRATALIFE_OT_rename_preset,
    STRATALIFE_OT_save_preset,
)
from ..operators.presets import STRATALIFE_OT_apply_look, STRATALIFE_OT_apply_preset, STRATALIFE_OT_revert_to_preset
from ..previews.presets import get_catalog, get_chosen_preset
from ..properties.draft import Draft
from .widgets import BasePanel, add_tall_row, draw_paragraph, find_fault

_MOST_ROWS = 8


class STRATALIFE_PT_presets(BasePanel):
    bl_idname = "STRATALIFE_PT_presets"
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        preset, figure = get_chosen_preset(context), get_active_figure(context)
        row = layout.row()
        row.template_icon_view(context.window_manager.stratalife, "preset", show_labels=True, scale=5, scale_popup=6)
        tools = row.column(align=True)
        tools.operator(STRATALIFE_OT_import_preset.bl_idname, text="", icon="IMPORT")
        tools.operator(STRATALIFE_OT_export_preset.bl_idname, text="", icon="EXPORT")
        own = tools.column(align=True)
        own.enabled = not preset.built_in
        own.operator(STRATALIFE_OT_rename_preset.bl_idname, text="", icon="GREASEPENCIL")
        own.operator(STRATALIFE_OT_delete_preset.bl_idname, text="", icon="TRASH")
        draw_paragraph(layout, context, ": ".join(filter(None, [preset.name, preset.recipe.description])))
        row = add_tall_row(layout, 1.2)
        row.operator(STRATALIFE_OT_apply_preset.bl_idname, text="Apply")
        row.operator(STRATALIFE_OT_apply_look.bl_idname)
        for problem in get_catalog().problems:
            draw_paragraph(layout.box(), context, problem, alert=True)
        if figure and not find_fault(figure):
            _draw_differences(layout.box(), context, figure)


def _draw_differences(box: Any, context: Any, figure: Figure) -> None:
    name, changed = get_figure_preset(figure)[0], find_preset_differences(figure, context.scene, Draft(figure).edits)
    row = box.row()
    row.label(text=f"{'Differs from' if changed else 'As'} {name}", translate=False)
    if changed:
        row.operator(STRATALIFE_OT_revert_to_preset.bl_idname, text="", icon="LOOP_BACK")
    column = box.column(align=True)
    for declared, value in list(changed.items())[:_MOST_ROWS]:
        row = column.row()
        brief = f": {value:.4g}" if isinstance(value, float) else f": {value}" if isinstance(value, int | str) else ""
        row.label(text=f"{declared.label}{brief:.24}", translate=False)
        row.operator(
            STRATALIFE_OT_revert_to_preset.bl_idname, text="", icon="LOOP_BACK", emboss=False
        ).key = declared.key
    if len(changed) > _MOST_ROWS:
        column.label(text=f"and {len(changed) - _MOST_ROWS} more")
    row = box.row(align=True)
    saved = get_catalog().presets.get(name)
    if saved and not saved.built_in:
        row.operator(STRATALIFE_OT_save_preset.bl_idname, text="Save").name = name
    row.operator(STRATALIFE_OT_save_preset.bl_idname, text="Save As...")
