"""The Run operator, and the key that ends it."""

import bpy
from bpy.types import Context

from ...errors import StratalifeError
from ...scene.editing.span_planning import find_obstacle
from ...scene.film.film import Film
from ..context import is_playing, pause_playback
from ..running import Running
from ..session import SESSION
from .base import BaseOperator, OperatorResult


class STRATALIFE_OT_run(BaseOperator):
    bl_idname = "stratalife.run"
    bl_label = "Run"
    bl_description = "Play on from this generation, for as long as you like. Esc pauses"
    # What ends the run makes the undo step.
    bl_options = set()

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        if bpy.app.background:
            self.report_warnings("Run needs a window. In a script, use Step")
            return {"CANCELLED"}
        if figure.playback.is_muted:
            raise StratalifeError("The keyframes on Generation are muted, so there is nothing to play.")
        if obstacle := find_obstacle(figure, context.scene):
            if not (Film(figure, context.scene).is_keyed or figure.playback.is_timed):
                self.report_warnings(f"{obstacle}, so Run only plays, and computes no more generations")
            if not is_playing(context):
                bpy.ops.screen.animation_play()
        else:
            Running(context, figure)
        return {"FINISHED"}


class STRATALIFE_OT_stop_run(BaseOperator):
    bl_idname = "stratalife.stop_run"
    bl_label = "Stop Run"
    bl_description = "Pause where the run has come to. Blender's own Esc would go back to where it began"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return SESSION.running is not None

    def execute(self, context: Context) -> OperatorResult:
        pause_playback(context)
        return {"FINISHED"}


def register_key() -> None:
    if keyconfig := bpy.context.window_manager.keyconfigs.addon:
        keymap = keyconfig.keymaps.new("Frames")
        item = keymap.keymap_items.new(STRATALIFE_OT_stop_run.bl_idname, "ESC", "PRESS")
        SESSION.cleanup.callback(keymap.keymap_items.remove, item)


CLASSES = (STRATALIFE_OT_run, STRATALIFE_OT_stop_run)
