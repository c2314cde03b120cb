"""The Presets panel: the picker, and how the figure differs from its preset."""

from bpy.types import Context, UILayout

from ...recipe.presets.catalog import Preset
from ...scene.editing.presets import find_preset_differences, get_figure_preset
from ...scene.figure.figure import Figure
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
from ..properties import get_properties
from ..properties.draft import Draft
from .widgets import BasePanel, add_button_grid, draw_paragraph, find_figure_error

_MAX_DIFFERENCE_ROWS = 8
_MAX_VALUE_LENGTH = 22


class STRATALIFE_PT_presets(BasePanel):
    bl_idname = "STRATALIFE_PT_presets"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Presets"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header_preset(self, context: Context) -> None:
        figure = get_active_figure(context)
        if figure and not find_figure_error(figure):
            self.layout.emboss = "NORMAL"
            self.layout.operator(STRATALIFE_OT_save_preset.bl_idname, text="Save As...")

    def draw(self, context: Context) -> None:
        layout = self.layout
        preset = get_chosen_preset(context)
        figure = get_active_figure(context)
        picker = get_properties(context.window_manager)
        row = layout.split(factor=0.46)
        row.template_icon_view(picker, "preset_in_group", show_labels=True, scale=4.2, scale_popup=6)
        column = row.column()
        column.prop(picker, "preset_group", text="")
        column.label(text=preset.title, translate=False)
        buttons = column.column(align=True)
        buttons.operator(STRATALIFE_OT_apply_preset.bl_idname, text="Apply")
        buttons.operator(STRATALIFE_OT_apply_look.bl_idname)
        if preset.recipe.description:
            draw_paragraph(layout, context, f"{preset.recipe.description.rstrip('.')}.")
        for problem in get_catalog().problems:
            draw_paragraph(layout.box(), context, problem, alert=True)

        header, body = layout.panel("stratalife differences", default_closed=True)
        if figure and not find_figure_error(figure):
            _draw_differences(header, body, context, figure)
        else:
            header.label(text="Preset Files")
        if body:
            _draw_file_buttons(body, preset)


def _draw_file_buttons(layout: UILayout, preset: Preset) -> None:
    grid = add_button_grid(layout, 2)
    grid.operator(STRATALIFE_OT_import_preset.bl_idname, text="Import...")
    grid.operator(STRATALIFE_OT_export_preset.bl_idname, text="Export...")
    if not preset.built_in:
        grid.operator(STRATALIFE_OT_rename_preset.bl_idname, text="Rename...")
        grid.operator(STRATALIFE_OT_delete_preset.bl_idname, text="Delete...")


def _draw_differences(header: UILayout, box: UILayout | None, context: Context, figure: Figure) -> None:
    """Draw the settings in which the figure differs from its preset, with buttons to revert and to save them."""
    name = get_figure_preset(figure)[0]
    preset = get_catalog().presets.get(name)
    differences = find_preset_differences(figure, context.scene, Draft(figure).edits)
    # Run alone makes the run longer.
    state = "changed" if any(setting.key != "run.generations" for setting in differences) else "unchanged"
    header.label(text=f"{preset.title if preset else name} ({state})", translate=False)
    if box is None:
        return

    column = box.column(align=True)
    for setting, value in list(differences.items())[:_MAX_DIFFERENCE_ROWS]:
        row = column.row()
        row.label(text=_format_difference(setting.label, value), translate=False)
        button = row.operator(STRATALIFE_OT_revert_to_preset.bl_idname, text="", icon="LOOP_BACK", emboss=False)
        button.key = setting.key
    if len(differences) > _MAX_DIFFERENCE_ROWS:
        column.label(text=f"and {len(differences) - _MAX_DIFFERENCE_ROWS} more")

    row = box.row(align=True)
    if differences:
        row.operator(STRATALIFE_OT_revert_to_preset.bl_idname, text="Revert")
    if preset and not preset.built_in:
        row.operator(STRATALIFE_OT_save_preset.bl_idname, text="Save").name = name


def _format_difference(label: str, value: object) -> str:
    """Return "label: value" for a number or a string, and the label alone for a list or the like."""
    if isinstance(value, float):
        return f"{label}: {value:.4g}"
    if isinstance(value, int | str):
        return f"{label}: {str(value)[:_MAX_VALUE_LENGTH]}"
    return label
