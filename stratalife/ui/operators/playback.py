"""Operators that run, pause and step a figure."""

import math
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...scene.figure.data import FigureData
from ...scene.figure.figure import Figure, find_figures
from ...scene.film.film import Film
from ...tasks import Task
from ..context import is_playing, pause_on_generation, pause_playback, redraw_regions
from ..properties.fields import make_setting_property
from .base import BaseOperator
from .tasks import TaskOperator, advance_task, show_progress

_LOOKAHEAD_SECONDS = 2
_TICK = 0.05


def _batch_end(figure: Figure) -> int:
    """A mesh can only be rewritten whole, so batches grow with the history to keep the total cost linear."""
    batch = max(20, figure.last // 4, math.ceil(3 * _LOOKAHEAD_SECONDS * figure.playback.speed))
    return min(figure.last + batch, MAX_GENERATIONS)


class STRATALIFE_OT_run(BaseOperator):
    bl_idname = "stratalife.run"
    bl_label = "Run"
    bl_description = "Play on from the present, computing more generations when they are needed. Esc pauses"

    def act(self, context: Any) -> Any:
        figure = self.figure(context)
        if bpy.app.background:
            self.warn("Run needs a window. In a script, use Step")
            return {"CANCELLED"}
        if Film(figure, context.scene).keyed:
            # Computing on would add keys to the film, and make it longer.
            return None if is_playing(context) else bpy.ops.screen.animation_play()
        # No reference to the object is kept: it may be undone or deleted while this runs.
        self._uid = figure.object.session_uid
        self._work: Task[FigureData] | None = None
        self._continues = figure.stored_recipe
        self._limit: str | None = None
        self._waiting = not is_playing(context)
        self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        if event.type not in ("ESC", "TIMER"):
            return {"PASS_THROUGH"}
        outcome = {"FINISHED"}
        try:
            if event.type == "TIMER":
                outcome = self.reporting(self._tick, context)
        finally:
            if outcome != {"PASS_THROUGH"}:
                pause_playback(context)
                self.cancel(context)
        # Even after an error, what was computed before it is there to be undone.
        return outcome if outcome == {"PASS_THROUGH"} else {"FINISHED"}

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        show_progress(context, None)

    def _tick(self, context: Any) -> Any:
        found = find_figures(each for each in context.scene.objects if each.session_uid == self._uid)
        if not found or context.mode != "OBJECT" or not (self._waiting or is_playing(context)):
            return {"FINISHED"}
        figure = found[0]
        ahead = (figure.last - figure.present) / figure.playback.speed
        if self._continues != figure.stored_recipe:
            self._continues, self._work, self._limit = figure.stored_recipe, None, None
        if self._limit and figure.generation >= figure.last - 1:
            pause_playback(context)
            figure.show(figure.last)
            raise StratalifeError(self._limit)
        if ahead < _LOOKAHEAD_SECONDS and figure.last < MAX_GENERATIONS and not self._limit:
            self._compute(context, figure)
        else:
            self._work = None
        # Playback would wrap round to the first frame if it reached the end before the work does.
        must_wait = self._work is not None and ahead < _LOOKAHEAD_SECONDS / 2
        if must_wait:
            pause_playback(context)
        elif self._waiting:
            show_progress(context, None)
            figure.playback.extend_keys(context.scene, figure.last)
            if not is_playing(context):
                bpy.ops.screen.animation_play()
        self._waiting = must_wait
        return {"PASS_THROUGH"}

    def _compute(self, context: Any, figure: Figure) -> None:
        if self._work is None:
            self._work = figure.compute_extension(_batch_end(figure))
        try:
            progress = advance_task(self._work, 4 * _TICK if self._waiting else _TICK / 2)
        except StopIteration as stop:
            figure.replace_history(stop.value)
            self._continues, self._work, self._limit = figure.stored_recipe, None, stop.value.warning
            figure.playback.extend_keys(context.scene, figure.last)
        else:
            if self._waiting:
                show_progress(context, progress)


class STRATALIFE_OT_pause(BaseOperator):
    bl_idname = "stratalife.pause"
    bl_label = "Pause"
    bl_description = "Stop on the nearest whole generation"

    def act(self, context: Any) -> None:
        pause_on_generation(context, self.figure(context))


class STRATALIFE_OT_step(TaskOperator):
    bl_idname = "stratalife.step"
    bl_label = "Step"
    bl_description = "Go on one generation, computing it if need be"

    def work(self, context: Any) -> Task[FigureData | None]:
        pause_playback(context)
        figure = self.figure(context)
        if figure.generation < figure.last:
            return None
        return (yield from figure.compute_extension(max(_batch_end(figure), figure.last + 1)))

    def conclude(self, context: Any, result: FigureData | None) -> None:
        figure = self.figure(context)
        generation = figure.generation + 1
        if result:
            figure.replace_history(result)
        figure.playback.extend_keys(context.scene, figure.last)
        figure.show(generation)
        redraw_regions(context)


class STRATALIFE_OT_rewind(BaseOperator):
    bl_idname = "stratalife.rewind"
    bl_label = "Rewind"
    bl_description = "Go back to generation 0"

    def act(self, context: Any) -> None:
        self.figure(context).show(0)


class STRATALIFE_OT_set_speed(BaseOperator):
    bl_idname = "stratalife.set_speed"
    bl_label = "Generations per Second"
    bl_description = (
        "Play at a steady speed. This replaces the keyframes on Generation, and asks first if you edited them"
    )

    speed: make_setting_property(get_setting("playback.speed"), options={"SKIP_SAVE"})  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        playback = self.figure(context).playback
        if not self.properties.is_property_set("speed"):
            self.speed = playback.speed
        if not playback.edited:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(
            self, width=360, title="Replace Your Keyframes on Generation?", confirm_text="Replace"
        )

    def act(self, context: Any) -> None:
        self.figure(context).set_speed(self.speed)
