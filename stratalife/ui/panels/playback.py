"""The main panel's buttons that play a figure."""

from bpy.types import Context, UILayout

from ...recipe.schema.recipe import get_setting
from ...scene.figure.figure import Figure
from ...scene.figure.inputs import PRESENT
from ...scene.film.film import Film
from ...session import SESSION
from ..operators.playback import (
    STRATALIFE_OT_extend_range,
    STRATALIFE_OT_go_to_generation,
    STRATALIFE_OT_pause,
    STRATALIFE_OT_rewind,
    STRATALIFE_OT_set_speed,
    STRATALIFE_OT_step,
)
from ..operators.run import STRATALIFE_OT_run
from ..properties import get_properties
from .widgets import add_tall_row, draw_paragraph


def draw_playback(layout: UILayout, context: Context, figure: Figure) -> None:
    column = layout.column(align=True)
    row = add_tall_row(column, 1.3)
    row.operator(STRATALIFE_OT_rewind.bl_idname, text="", icon="REW")
    if context.screen.is_animation_playing or SESSION.running:
        row.operator(STRATALIFE_OT_pause.bl_idname, icon="PAUSE", depress=True)
    else:
        row.operator(STRATALIFE_OT_run.bl_idname, icon="PLAY")
    row.operator(STRATALIFE_OT_step.bl_idname, icon="FRAME_NEXT")
    column.operator(STRATALIFE_OT_go_to_generation.bl_idname, text="Go To Generation...")
    if figure.playback.is_edited:
        column.prop(*figure.inputs.get_slot(PRESENT), text=PRESENT.label)
        column.operator(STRATALIFE_OT_set_speed.bl_idname, text=f"{get_setting('playback.speed').label}...")
    else:
        column.prop(get_properties(figure.object), "speed")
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
