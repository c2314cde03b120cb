"""The Ancestry panel: what is traced, what is known of the picked cell, and the population over time."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ..operators.exports import STRATALIFE_OT_export_census
from ..operators.highlight import STRATALIFE_OT_suggest_cell
from ..operators.selection import (
    STRATALIFE_OT_select_highlight,
    STRATALIFE_OT_select_records,
    STRATALIFE_OT_separate_highlight,
    STRATALIFE_OT_trace_selection,
)
from ..properties import get_properties
from .widgets import FigurePanel, add_folded_section, draw_inputs, draw_paragraph, draw_settings, draw_table


class STRATALIFE_PT_lineage(FigurePanel):
    bl_idname = "STRATALIFE_PT_lineage"
    bl_parent_id = "STRATALIFE_PT_play"
    bl_label = "Ancestry"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        highlight = figure.stored_recipe.highlight
        draw_settings(layout, figure, "highlight.mode")
        layout.operator(STRATALIFE_OT_suggest_cell.bl_idname)
        if highlight.cells:
            draw_table(layout.box(), figure.readout)
            draw_inputs(layout, figure, "view.highlight", "view.traced")
        if highlight.mode == "descendants" and all(
            (pick.generation or 0) >= figure.generation for pick in highlight.cells
        ):
            draw_paragraph(layout, context, "Click a cell in the past, or click a living one and press Run.")

        if section := add_folded_section(layout, "As Vertices"):
            column = section.column(align=True)
            column.operator(STRATALIFE_OT_select_records.bl_idname)
            column.operator(STRATALIFE_OT_trace_selection.bl_idname)
            if highlight.cells:
                column.operator(STRATALIFE_OT_select_highlight.bl_idname)
                column.operator(STRATALIFE_OT_separate_highlight.bl_idname)
        if section := add_folded_section(layout, "Population"):
            section.prop(get_properties(figure.object), "playback_chart")
            section.operator(STRATALIFE_OT_export_census.bl_idname, text="Counts as CSV...")
