"""The Play panel: the speed, the tools and the five counts."""

import bpy
from bpy.types import Context, UILayout

from ...recipe.schema.recipe import get_setting
from ...recipe.spreads import is_spread
from ...recipe.worlds.world_type import describe_counted_span
from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ...scene.storage.inputs import PRESENT
from ..context import get_active_figure
from ..operators.explanation import STRATALIFE_OT_explain
from ..operators.highlight import STRATALIFE_OT_clear_highlight
from ..operators.playback import (
    STRATALIFE_OT_extend_range,
    STRATALIFE_OT_go_to_generation,
    STRATALIFE_OT_set_speed,
)
from ..properties import get_properties
from ..tools import DrawTool, TraceTool
from .title import is_title
from .widgets import TAB_NAME, FigurePanel, add_folded_section, draw_paragraph, draw_table, draw_tool_button

_COUNT_MEANINGS = [
    "How many steps Life has taken since the start",
    "All the places where a cell can live, whether one does or not",
    "The cells that live in this generation",
    "Every cell that has come alive up to now, counted once however long it lived",
    "Those lives that go on now, or are ancestors of one that does. The rest are dead ends",
]


class STRATALIFE_PT_play(FigurePanel):
    bl_idname = "STRATALIFE_PT_play"
    bl_label = "Play"

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        _draw_speed(layout, context, figure)
        row = layout.split(factor=0.66, align=True)
        tracing = row.row(align=True)
        draw_tool_button(tracing, context, TraceTool.bl_idname, "EYEDROPPER", TraceTool.bl_label)
        if figure.stored_recipe.highlight.cells:
            tracing.operator(STRATALIFE_OT_clear_highlight.bl_idname, text="", icon="X")
        draw_tool_button(row, context, DrawTool.bl_idname, "GREASEPENCIL", "Draw")
        # Those jobs have more controls of their own, and less use for the counts.
        is_folded = is_title(figure) or is_spread(figure.stored_recipe)
        if section := add_folded_section(layout, "Counts") if is_folded else layout.box():
            _draw_counts(section, context, figure)


def _draw_counts(box: UILayout, context: Context, figure: Figure) -> None:
    first = figure.first_generation
    if (missing := figure.missing_generation) is not None:
        draw_paragraph(box, context, f"Generation {missing:,} is no longer in memory.")
        box.operator(STRATALIFE_OT_go_to_generation.bl_idname, text="Compute It Again").generation = missing
    else:
        column = box.column(align=True)
        column.scale_y = 0.85
        for (label, value), meaning in zip(
            figure.world_type.label_census(figure.census()), _COUNT_MEANINGS, strict=True
        ):
            row = column.row()
            left, right = row.row(), row.row()
            left.alignment = "LEFT"
            right.alignment = "RIGHT"
            left.operator(STRATALIFE_OT_explain.bl_idname, text=label, emboss=False).text = meaning
            right.label(text=value)
        since = f"{describe_counted_span(first)}. " if first else ""
        draw_paragraph(box, context, f"{since}{figure.fate}.")
    if first:
        draw_table(box, [("In memory", f"{first:,} to {figure.last_generation:,}")])


def _draw_speed(layout: UILayout, context: Context, figure: Figure) -> None:
    timing = figure.playback.timing
    if figure.playback.is_edited:
        column = layout.column(align=True)
        column.prop(*figure.inputs.get_slot(PRESENT), text=PRESENT.label)
        column.operator(STRATALIFE_OT_set_speed.bl_idname, text=f"{get_setting('playback.speed').label}...")
    elif not (timing.end_frame or timing.duration or timing.beat != "none" or timing.mode == "in-and-out"):
        layout.prop(get_properties(figure.object), "speed")
    draw_range_offer(layout, context, Film(figure, context.scene))


def draw_range_offer(layout: UILayout, context: Context, film: Film) -> None:
    """If the run or the film outlasts the frame range, say so and offer to extend it."""
    last_frame = film.last_frame
    end = context.scene.frame_end
    if last_frame is not None and last_frame > end:
        column = layout.column()
        subject = "film" if film.is_keyed else "run"
        draw_paragraph(column, context, f"The {subject} lasts until frame {last_frame}. Your range ends at {end}.")
        column.operator(STRATALIFE_OT_extend_range.bl_idname, icon="TIME")


def redraw_sidebar_during_playback() -> None:
    """Redraw the sidebar during playback, which Blender does not do. This is a draw handler of the 3D viewport."""
    context = bpy.context
    if context.screen.is_animation_playing and get_active_figure(context):
        for region in context.area.regions:
            if region.type == "UI" and region.active_panel_category == TAB_NAME:
                region.tag_redraw()
