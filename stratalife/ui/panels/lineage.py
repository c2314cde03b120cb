"""Tracing, what is known of the picked cell, and what the colours show."""

from typing import Any

from ...scene.figure import Figure
from ...scene.selecting import figure_behind
from ..context import active_figure
from ..exporting import ExportCensus
from ..properties import SHOWN_COLORS
from ..selecting import SelectHighlight, SelectRecords, SeparateHighlight, TraceSelection
from ..sources import ColorFromPicture, ResizePalette
from ..tools import TraceTool
from ..tracing import ClearHighlight, SuggestCell
from .widgets import Panel, big, buttons, draw_draft, draw_inputs, fault, paragraph, table, tool_button


class LineagePanel(Panel):
    bl_idname = "STRATALIFE_PT_lineage"
    bl_label = "Lineage"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        figure = figure_behind(context.view_layer.objects.active)
        return figure is not None and fault(figure) is None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        figure = active_figure(context)
        if figure is None or context.mode != "OBJECT":
            paragraph(layout, context, "Each vertex is a record. Select some, and trace them.")
            big(layout, 1.3).operator(TraceSelection.bl_idname, icon="EYEDROPPER")
            return
        _draw_tracing(layout, context, figure)
        layout.separator()
        draw_inputs(layout, figure, "look.color_by")
        if figure.inputs["look.color_by"] == "family":
            _draw_family(layout, figure)
        row = layout.row(align=True)
        row.prop(figure.object.stratalife, "playback_chart", toggle=True, icon="GRAPH")
        row.operator(ExportCensus.bl_idname, text="Counts as CSV...")


def _draw_tracing(layout: Any, context: Any, figure: Figure) -> None:
    highlight = figure.stored.highlight
    layout.row().prop(figure.object.stratalife, "highlight_mode", expand=True)
    row = layout.row(align=True)
    tool_button(row, context, TraceTool, "EYEDROPPER", "Pick")
    row.operator(SuggestCell.bl_idname)
    if highlight.cells:
        row.operator(ClearHighlight.bl_idname, text="", icon="X")
        table(layout.box(), figure.readout)
        draw_inputs(layout, figure, "view.highlight", "view.traced")
    if highlight.mode == "shared" and len(highlight.cells) < 2:
        paragraph(layout, context, "Shift-click two or more cells.")
    if highlight.mode == "descendants" and all((pick.generation or 0) >= figure.generation for pick in highlight.cells):
        paragraph(layout, context, "Pick a knot in the past, or pick a cell and play on.")
    grid = buttons(layout, 2)
    grid.operator(SelectRecords.bl_idname)
    grid.operator(TraceSelection.bl_idname)
    if highlight.cells:
        grid.operator(SelectHighlight.bl_idname, text="Lit to Selection")
        grid.operator(SeparateHighlight.bl_idname, text="Lit to Object")


def _draw_family(layout: Any, figure: Figure) -> None:
    family = figure.stored.family
    draw_draft(layout, figure, "family.source", "family.mixing")
    if family.source != "picture":
        row = layout.row(align=True)
        for index in range(min(len(family.palette), SHOWN_COLORS)):
            row.prop(figure.object.stratalife, f"palette_{index}", text="")
        for by, icon in [(-1, "REMOVE"), (1, "ADD")][: 1 + (len(family.palette) < SHOWN_COLORS)]:
            row.operator(ResizePalette.bl_idname, text="", icon=icon).by = by
    layout.operator(ColorFromPicture.bl_idname, text="Founders From Picture...", icon="IMAGE_DATA")
