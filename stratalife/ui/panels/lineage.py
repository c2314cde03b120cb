"""The Lineage panel: tracing cells, facts about the picked cell, and what the colours stand for."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ...scene.lineage.selection import find_source_figure
from ..context import get_active_figure
from ..operators.exports import STRATALIFE_OT_export_census
from ..operators.highlight import STRATALIFE_OT_clear_highlight, STRATALIFE_OT_suggest_cell
from ..operators.selection import (
    STRATALIFE_OT_select_highlight,
    STRATALIFE_OT_select_records,
    STRATALIFE_OT_separate_highlight,
    STRATALIFE_OT_trace_selection,
)
from ..operators.sources import STRATALIFE_OT_color_from_picture, STRATALIFE_OT_resize_palette
from ..properties import get_properties
from ..properties.figure import MAX_PALETTE_COLORS
from ..tools import TraceTool
from .widgets import (
    BasePanel,
    add_button_grid,
    add_tall_row,
    draw_inputs,
    draw_paragraph,
    draw_settings,
    draw_table,
    draw_tool_button,
    find_figure_error,
)


class STRATALIFE_PT_lineage(BasePanel):
    bl_idname = "STRATALIFE_PT_lineage"
    bl_label = "Lineage"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        figure = find_source_figure(context.view_layer.objects.active)
        return figure is not None and find_figure_error(figure) is None

    def draw(self, context: Context) -> None:
        layout = self.layout
        figure = get_active_figure(context)
        if figure is None or context.mode != "OBJECT":
            draw_paragraph(layout, context, "Each vertex is a record. Select some, and trace them.")
            add_tall_row(layout, 1.3).operator(STRATALIFE_OT_trace_selection.bl_idname, icon="EYEDROPPER")
            return

        _draw_tracing(layout, context, figure)
        layout.separator()
        draw_inputs(layout, figure, "look.color_by")
        if figure.inputs["look.color_by"] == "family":
            _draw_family_colors(layout, figure)
        row = layout.row(align=True)
        row.prop(get_properties(figure.object), "playback_chart", toggle=True, icon="GRAPH")
        row.operator(STRATALIFE_OT_export_census.bl_idname, text="Counts as CSV...")


def _draw_tracing(layout: UILayout, context: Context, figure: Figure) -> None:
    highlight = figure.stored_recipe.highlight
    layout.row().prop(get_properties(figure.object), "highlight_mode", expand=True)
    row = layout.row(align=True)
    draw_tool_button(row, context, TraceTool.bl_idname, "EYEDROPPER", "Pick")
    row.operator(STRATALIFE_OT_suggest_cell.bl_idname)
    if highlight.cells:
        row.operator(STRATALIFE_OT_clear_highlight.bl_idname, text="", icon="X")
        draw_table(layout.box(), figure.readout)
        draw_inputs(layout, figure, "view.highlight", "view.traced")

    if highlight.mode == "shared" and len(highlight.cells) < 2:
        draw_paragraph(layout, context, "Shift-click two or more cells.")
    if highlight.mode == "descendants" and all((pick.generation or 0) >= figure.generation for pick in highlight.cells):
        draw_paragraph(layout, context, "Pick a knot in the past, or pick a cell and play on.")

    grid = add_button_grid(layout, 2)
    grid.operator(STRATALIFE_OT_select_records.bl_idname)
    grid.operator(STRATALIFE_OT_trace_selection.bl_idname)
    if highlight.cells:
        grid.operator(STRATALIFE_OT_select_highlight.bl_idname, text="Lit to Selection")
        grid.operator(STRATALIFE_OT_separate_highlight.bl_idname, text="Lit to Object")


def _draw_family_colors(layout: UILayout, figure: Figure) -> None:
    family = figure.stored_recipe.family
    draw_settings(layout, figure, "family.source", "family.mixing")
    if family.source != "picture":
        row = layout.row(align=True)
        for index in range(min(len(family.palette), MAX_PALETTE_COLORS)):
            row.prop(get_properties(figure.object), f"palette_{index}", text="")
        row.operator(STRATALIFE_OT_resize_palette.bl_idname, text="", icon="REMOVE").by = -1
        if len(family.palette) < MAX_PALETTE_COLORS:
            row.operator(STRATALIFE_OT_resize_palette.bl_idname, text="", icon="ADD").by = 1
    layout.operator(STRATALIFE_OT_color_from_picture.bl_idname, text="Founders From Picture...", icon="IMAGE_DATA")
