"""The Create panel: adding a figure, giving it a new seed, and repairing it."""

from bpy.types import Context, UILayout

from ...scene.editing.binding import explain_lost_binding
from ...scene.figure.figure import Figure, find_figures
from ...scene.migrations import needs_migration
from ...scene.stage.backdrop import is_staged
from ..context import get_active_figure
from ..operators.new_figure import NEW_OPERATORS, STRATALIFE_OT_reseed, STRATALIFE_OT_select_figure
from ..operators.overgrow import STRATALIFE_OT_overgrow
from ..operators.rebuild import STRATALIFE_OT_rebuild, STRATALIFE_OT_update_file
from ..operators.selection import STRATALIFE_OT_trace_selection
from ..operators.surfaces import STRATALIFE_OT_bind, STRATALIFE_OT_life_on_selected
from ..operators.view import STRATALIFE_OT_unstage_scene
from ..properties import get_properties
from ..session import SESSION
from .influences import draw_outdated_influences
from .widgets import BasePanel, add_tall_row, draw_paragraph, find_figure_error


class STRATALIFE_PT_main(BasePanel):
    bl_idname = "STRATALIFE_PT_main"
    bl_label = "Create"

    def draw(self, context: Context) -> None:
        layout = self.layout
        figure = get_active_figure(context)
        if SESSION.progress:
            label, done, total = SESSION.progress
            layout.progress(factor=done / total, text=f"{label} (Esc cancels)")
        if STRATALIFE_OT_trace_selection.poll(context) and (figure is None or context.mode == "EDIT_MESH"):
            draw_paragraph(layout, context, "Each vertex is a cell in one generation. Select some, and trace them.")
            add_tall_row(layout, 1.6).operator(STRATALIFE_OT_trace_selection.bl_idname, icon="EYEDROPPER")
            if context.mode == "EDIT_MESH":
                return

        if figure is None:
            draw_paragraph(layout, context, "Press New Sphere to play the Game of Life on a globe.")
        column = layout.column(align=True)
        first, *others = NEW_OPERATORS
        row = add_tall_row(column, 1.2 if figure else 2.2)
        row.operator(first.bl_idname, icon=first.interface.icon)
        row = column.row(align=True)
        for operator in others:
            row.operator(operator.bl_idname, icon=operator.interface.icon)
        if figure:
            _draw_figure_buttons(layout, context, figure)
        else:
            choices = get_properties(context.window_manager)
            column = layout.column(align=True)
            column.operator(
                STRATALIFE_OT_life_on_selected.bl_idname, icon="MESH_MONKEY"
            ).keep_object = choices.keep_object
            column.prop(choices, "keep_object")
            row = layout.split(factor=0.66, align=True)
            row.operator(STRATALIFE_OT_overgrow.bl_idname, icon="OUTLINER_OB_CURVES").preset = choices.growth
            row.prop(choices, "growth", text="")
            _draw_figure_list(layout, context)


def _draw_figure_buttons(layout: UILayout, context: Context, figure: Figure) -> None:
    if message := find_figure_error(figure):
        is_damaged = not needs_migration(figure)
        draw_paragraph(layout.box(), context, message, alert=is_damaged)
        operator = STRATALIFE_OT_rebuild if is_damaged else STRATALIFE_OT_update_file
        add_tall_row(layout, 1.3).operator(operator.bl_idname, icon="FILE_REFRESH")
        return
    if figure.is_outdated:
        draw_paragraph(layout, context, "There are newer nodes for this figure. Rebuild gives it those.")
        layout.operator(STRATALIFE_OT_rebuild.bl_idname, icon="FILE_REFRESH")
    if reason := explain_lost_binding(figure):
        draw_paragraph(layout, context, reason)
        layout.operator(STRATALIFE_OT_bind.bl_idname, icon="LINKED")
    draw_outdated_influences(layout, context, figure)
    row = layout.split(factor=0.56)
    row.label(text=figure.object.name, translate=False, icon="OBJECT_DATA")
    row.operator(STRATALIFE_OT_reseed.bl_idname)


def _draw_figure_list(layout: UILayout, context: Context) -> None:
    figures = find_figures(context.visible_objects)
    if figures:
        layout.label(text="Go back to a figure:")
    for figure in figures:
        button = layout.operator(
            STRATALIFE_OT_select_figure.bl_idname, text=figure.object.name, translate=False, icon="RESTRICT_SELECT_OFF"
        )
        button.name = figure.object.name
    if is_staged(context.scene) and not figures:
        layout.operator(STRATALIFE_OT_unstage_scene.bl_idname, icon="LOOP_BACK")
