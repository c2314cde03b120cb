"""The main panel's buttons that play a figure."""

from bpy.types import Context, UILayout

from ...recipe.schema.recipe import get_setting
from ...scene.figure.figure import Figure
from ...scene.figure.inputs import PRESENT
from ..operators.playback import (
    STRATALIFE_OT_pause,
    STRATALIFE_OT_rewind,
    STRATALIFE_OT_run,
    STRATALIFE_OT_set_speed,
    STRATALIFE_OT_step,
)
from ..properties import get_properties
from .widgets import add_tall_row


def draw_playback(layout: UILayout, context: Context, figure: Figure) -> None:
    column = layout.column(align=True)
    row = add_tall_row(column, 1.3)
    row.operator(STRATALIFE_OT_rewind.bl_idname, text="", icon="REW")
    if context.screen.is_animation_playing:
        row.operator(STRATALIFE_OT_pause.bl_idname, icon="PAUSE", depress=True)
    else:
        row.operator(STRATALIFE_OT_run.bl_idname, icon="PLAY")
    row.operator(STRATALIFE_OT_step.bl_idname, icon="FRAME_NEXT")
    if figure.playback.is_edited:
        column.prop(*figure.inputs.get_slot(PRESENT), text=PRESENT.label)
        column.operator(STRATALIFE_OT_set_speed.bl_idname, text=f"{get_setting('playback.speed').label}...")
    else:
        column.prop(get_properties(figure.object), "speed")
