"""The Play panel: the next step, playback, the five counts and the tools."""

import bpy
from bpy.types import Context, UILayout

from ...recipe.schema.recipe import get_setting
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
    STRATALIFE_OT_pause,
    STRATALIFE_OT_rewind,
    STRATALIFE_OT_set_speed,
    STRATALIFE_OT_step,
)
from ..operators.run import STRATALIFE_OT_run
from ..operators.view import STRATALIFE_OT_show_look
from ..properties import get_properties
from ..session import SESSION
from ..tools import DrawTool, TraceTool
from .next_step import describe_next_step, shows_look
from .widgets import TAB_NAME, FigurePanel, add_tall_row, draw_paragraph, draw_table, draw_tool_button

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
        box = layout.box()
        draw_paragraph(box, context, f"{describe_next_step(context, figure)}.")
        if not shows_look(context):
            box.operator(STRATALIFE_OT_show_look.bl_idname, icon="SHADING_TEXTURE")
        _draw_playback(layout, context, figure)

        row = layout.split(factor=0.66, align=True)
        tracing = row.row(align=True)
        draw_tool_button(tracing, context, TraceTool.bl_idname, "EYEDROPPER", TraceTool.bl_label)
        if figure.stored_recipe.highlight.cells:
            tracing.operator(STRATALIFE_OT_clear_highlight.bl_idname, text="", icon="X")
        draw_tool_button(row, context, DrawTool.bl_idname, "GREASEPENCIL", "Draw")
        _draw_counts(layout.box(), context, figure)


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


def _draw_playback(layout: UILayout, context: Context, figure: Figure) -> None:
    column = layout.column(align=True)
    row = add_tall_row(column, 1.3)
    row.operator(STRATALIFE_OT_rewind.bl_idname, text="", icon="REW")
    if context.screen.is_animation_playing or SESSION.running:
        row.operator(STRATALIFE_OT_pause.bl_idname, icon="PAUSE", depress=True)
    else:
        row.operator(STRATALIFE_OT_run.bl_idname, icon="PLAY")
    row.operator(STRATALIFE_OT_step.bl_idname, icon="FRAME_NEXT")
    row.operator(STRATALIFE_OT_go_to_generation.bl_idname, text="", icon="FF")
    if figure.playback.is_edited:
        column.prop(*figure.inputs.get_slot(PRESENT), text=PRESENT.label)
        column.operator(STRATALIFE_OT_set_speed.bl_idname, text=f"{get_setting('playback.speed').label}...")
    else:
        column.prop(get_properties(figure.object), "speed")
    if SESSION.run_message:
        draw_paragraph(layout.box(), context, f"{SESSION.run_message.rstrip('.')}.")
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
