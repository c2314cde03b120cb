"""The preset browser, and how the figure differs from its preset."""

from typing import Any

from ...scene.figure import Figure
from ...scene.presetting import differences, preset_of
from ..browser import chosen_preset, shelf
from ..context import active_figure
from ..drafts import Draft
from ..presets import ApplyLook, ApplyPreset, RevertToPreset
from ..shelving import DeletePreset, ExportPreset, ImportPreset, RenamePreset, SavePreset
from .widgets import Panel, big, fault, paragraph

_MOST_ROWS = 8


class PresetsPanel(Panel):
    bl_idname = "STRATALIFE_PT_presets"
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        preset, figure = chosen_preset(context), active_figure(context)
        row = layout.row()
        row.template_icon_view(context.window_manager.stratalife, "preset", show_labels=True, scale=5, scale_popup=6)
        tools = row.column(align=True)
        tools.operator(ImportPreset.bl_idname, text="", icon="IMPORT")
        tools.operator(ExportPreset.bl_idname, text="", icon="EXPORT")
        own = tools.column(align=True)
        own.enabled = not preset.built_in
        own.operator(RenamePreset.bl_idname, text="", icon="GREASEPENCIL")
        own.operator(DeletePreset.bl_idname, text="", icon="TRASH")
        paragraph(layout, context, ": ".join(filter(None, [preset.name, preset.recipe.description])))
        row = big(layout, 1.2)
        row.operator(ApplyPreset.bl_idname, text="Apply")
        row.operator(ApplyLook.bl_idname)
        for problem in shelf().problems:
            paragraph(layout.box(), context, problem, alert=True)
        if figure and not fault(figure):
            _draw_differences(layout.box(), context, figure)


def _draw_differences(box: Any, context: Any, figure: Figure) -> None:
    name, changed = preset_of(figure)[0], differences(figure, context.scene, Draft(figure).edits)
    row = box.row()
    row.label(text=f"{'Differs from' if changed else 'As'} {name}", translate=False)
    if changed:
        row.operator(RevertToPreset.bl_idname, text="", icon="LOOP_BACK")
    column = box.column(align=True)
    for declared, value in list(changed.items())[:_MOST_ROWS]:
        row = column.row()
        brief = f": {value:.4g}" if isinstance(value, float) else f": {value}" if isinstance(value, int | str) else ""
        row.label(text=f"{declared.label}{brief:.24}", translate=False)
        row.operator(RevertToPreset.bl_idname, text="", icon="LOOP_BACK", emboss=False).key = declared.key
    if len(changed) > _MOST_ROWS:
        column.label(text=f"and {len(changed) - _MOST_ROWS} more")
    row = box.row(align=True)
    saved = shelf().presets.get(name)
    if saved and not saved.built_in:
        row.operator(SavePreset.bl_idname, text="Save").name = name
    row.operator(SavePreset.bl_idname, text="Save As...")
