"""Operators that run, pause and step a figure."""

import math
import time

import bpy
from bpy.types import Context, Event, Scene

from ...errors import StratalifeError
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...scene import timeline
from ...scene.figure.data import FigureData
from ...scene.figure.figure import Figure, find_figures
from ...scene.figure.playback import get_frame_rate
from ...scene.film.film import Film
from ...scene.ownership import is_editable
from ...tasks import Task
from ..context import is_playing, pause_playback, redraw_regions
from ..properties.fields import make_setting_property
from .base import BaseOperator, OperatorResult
from .tasks import TaskOperator, advance_task, show_progress

_LOOKAHEAD_SECONDS = 2
_TICK_SECONDS = 0.05


def _get_batch_end(figure: Figure) -> int:
    """Return the last generation of the next batch to compute.

    A mesh can only be rewritten whole, so batches grow with the history to keep the total cost linear.
    """
    batch = max(20, figure.last_generation // 4, math.ceil(3 * _LOOKAHEAD_SECONDS * figure.playback.speed))
    return min(figure.last_generation + batch, MAX_GENERATIONS)


def _find_obstacle(figure: Figure, scene: Scene) -> str | None:
    """Return why a figure cannot play past the end of its keys, as the start of a sentence. None if it can."""
    if Film(figure, scene).is_keyed:
        return "A film plays Generation"
    if not (is_editable(figure.object) and is_editable(figure.mesh)):
        return f"{figure.object.name} is linked from another file"
    return figure.playback.obstacle


def _find_stop(scene: Scene) -> tuple[int, str] | None:
    """Return the frame at which a range of the user's stops Run, and what to tell them there."""
    if scene.use_preview_range:
        return scene.frame_preview_end, "The preview range ends here. Turn it off in the timeline to run on"
    if timeline.is_end_theirs(scene):
        return scene.frame_end, "Your frame range ends here. Press Extend Frame Range to run on"
    return None


class STRATALIFE_OT_run(BaseOperator):
    """Plays the animation, and on a timer computes generations ahead of it. Playback waits if it catches up."""

    bl_idname = "stratalife.run"
    bl_label = "Run"
    bl_description = "Play on from the present, computing more generations when they are needed. Esc pauses"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        if bpy.app.background:
            self.report_warnings("Run needs a window. In a script, use Step")
            return {"CANCELLED"}
        scene = context.scene
        if figure.playback.is_muted:
            raise StratalifeError("The keyframes on Generation are muted, so there is nothing to play.")
        if obstacle := _find_obstacle(figure, scene):
            if not Film(figure, scene).is_keyed:
                self.report_warnings(f"{obstacle}, so Run only plays, and computes no more generations")
            if not is_playing(context):
                bpy.ops.screen.animation_play()
            return {"FINISHED"}
        figure.playback.extend_keys(scene, figure.last_generation)

        # No reference to the object is kept: it may be undone or deleted while this runs.
        self._session_uid = figure.object.session_uid
        self._task: Task[FigureData] | None = None
        self._recipe = figure.stored_recipe
        self._limit_warning: str | None = None
        self._is_waiting = not is_playing(context)
        self._last_frame = scene.frame_current
        self._last_tick = time.monotonic()
        self._timer = context.window_manager.event_timer_add(_TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> OperatorResult:
        if event.type not in ("ESC", "TIMER"):
            return {"PASS_THROUGH"}
        status: OperatorResult = {"FINISHED"}
        try:
            if event.type == "TIMER":
                status = self.call_and_report_errors(self._on_timer, context)
        finally:
            if status != {"PASS_THROUGH"}:
                pause_playback(context)
                self.cancel(context)
        # Never CANCELLED: even after an error, the generations computed before it need an undo step.
        return status if status == {"PASS_THROUGH"} else {"FINISHED"}

    def cancel(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        show_progress(context, None)

    def _on_timer(self, context: Context) -> OperatorResult:
        figures = find_figures(obj for obj in context.scene.objects if obj.session_uid == self._session_uid)
        if not figures or context.mode != "OBJECT" or not (self._is_waiting or is_playing(context)):
            return {"FINISHED"}

        figure = figures[0]
        scene = context.scene
        last_frame = figure.playback.find_frame(scene, figure.last_generation)
        if (obstacle := _find_obstacle(figure, scene)) or last_frame is None:
            self.report_warnings(f"{obstacle or 'Generation has no keyframes'}, so Run has stopped")
            return {"FINISHED"}

        seconds_ahead = (last_frame - scene.frame_float) / get_frame_rate(scene)
        if self._recipe != figure.stored_recipe:
            # The user has changed the run, so the batch under way is out of date.
            self._recipe = figure.stored_recipe
            self._task = None
            self._limit_warning = None
        if self._limit_warning and figure.generation >= figure.last_generation - 1:
            pause_playback(context)
            figure.show(figure.last_generation)
            raise StratalifeError(self._limit_warning)
        if seconds_ahead < _LOOKAHEAD_SECONDS and figure.last_generation < MAX_GENERATIONS and not self._limit_warning:
            self._compute_ahead(context, figure)
        else:
            self._task = None

        if self._stop_at_end_of_range(context):
            return {"FINISHED"}
        # Playback would wrap round to the first frame if it reached the end before the task does.
        must_wait = self._task is not None and seconds_ahead < _LOOKAHEAD_SECONDS / 2
        if must_wait:
            pause_playback(context)
        elif self._is_waiting:
            show_progress(context, None)
            figure.playback.extend_keys(context.scene, figure.last_generation)
            if not is_playing(context):
                bpy.ops.screen.animation_play()
        self._is_waiting = must_wait
        return {"PASS_THROUGH"}

    def _stop_at_end_of_range(self, context: Context) -> bool:
        """Pause if playback has come to the end of a range of the user's, where Blender would loop."""
        scene = context.scene
        frame = scene.frame_current
        now = time.monotonic()
        # Blender may drop frames, so between two ticks the playhead can pass the end and start again.
        reach = self._last_frame + (now - self._last_tick) * get_frame_rate(scene) + 2
        has_gone_back = frame < self._last_frame
        self._last_frame = frame
        self._last_tick = now
        stop = _find_stop(scene)
        # A batch that playback waits for is finished first, so that there is more run to extend the range to.
        if stop is None or (self._is_waiting and self._task is not None):
            return False
        end, message = stop
        if frame < end and not (has_gone_back and reach >= end):
            return False
        pause_playback(context)
        timeline.move_playhead(scene, max(frame, end))
        self.report_warnings(message)
        return True

    def _compute_ahead(self, context: Context, figure: Figure) -> None:
        """Compute a slice of the next batch, and add the batch to the figure when it is complete."""
        if self._task is None:
            self._task = figure.compute_extension(_get_batch_end(figure))
        try:
            progress = advance_task(self._task, 4 * _TICK_SECONDS if self._is_waiting else _TICK_SECONDS / 2)
        except StopIteration as stop:
            figure.replace_history(stop.value)
            self._recipe = figure.stored_recipe
            self._task = None
            self._limit_warning = stop.value.warning
            figure.playback.extend_keys(context.scene, figure.last_generation)
        else:
            if self._is_waiting:
                show_progress(context, progress)


class STRATALIFE_OT_pause(BaseOperator):
    bl_idname = "stratalife.pause"
    bl_label = "Pause"
    bl_description = "Stop on the nearest whole generation"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        pause_playback(context)
        is_between_generations = abs(figure.present - round(figure.present)) > 1e-3
        if is_between_generations and not figure.playback.is_driven:
            figure.playback.show(context.scene, round(figure.present), near=context.scene.frame_float)
        return {"FINISHED"}


class STRATALIFE_OT_step(TaskOperator):
    bl_idname = "stratalife.step"
    bl_label = "Step"
    bl_description = "Go on one generation, computing it if need be"

    def make_task(self, context: Context) -> Task[FigureData | None]:
        pause_playback(context)
        figure = self.get_figure(context)
        generation = figure.generation + 1
        obstacle = _find_obstacle(figure, context.scene)
        if obstacle and not figure.playback.reaches(context.scene, generation):
            raise StratalifeError(f"{obstacle}, so Step cannot go on to generation {generation:,}.")
        if generation <= figure.last_generation:
            return None
        return (yield from figure.compute_extension(max(_get_batch_end(figure), figure.last_generation + 1)))

    def apply_result(self, context: Context, result: FigureData | None) -> None:
        figure = self.get_figure(context)
        generation = figure.generation + 1
        if result:
            figure.replace_history(result)
        scene = context.scene
        playback = figure.playback
        if not playback.reaches(scene, generation):
            playback.extend_keys(scene, figure.last_generation)
        playback.show(scene, min(generation, figure.last_generation), near=scene.frame_float)
        if figure.generation < min(generation, figure.last_generation):
            self.report_warnings(f"Your animation of Generation keeps Step from showing generation {generation:,}")
        redraw_regions(context)


class STRATALIFE_OT_rewind(BaseOperator):
    bl_idname = "stratalife.rewind"
    bl_label = "Rewind"
    bl_description = "Go back to generation 0"

    def execute(self, context: Context) -> OperatorResult:
        self.get_figure(context).show(0)
        return {"FINISHED"}


class STRATALIFE_OT_set_speed(BaseOperator):
    bl_idname = "stratalife.set_speed"
    bl_label = "Generations per Second"
    bl_description = (
        "Play at a steady speed. This replaces the keyframes on Generation, and asks first if you edited them"
    )

    speed: make_setting_property(get_setting("playback.speed"), options={"SKIP_SAVE"})  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        playback = self.get_figure(context).playback
        if not self.properties.is_property_set("speed"):
            self.speed = playback.speed
        if not playback.is_edited:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(
            self, width=360, title="Replace Your Keyframes on Generation?", confirm_text="Replace"
        )

    def execute(self, context: Context) -> OperatorResult:
        self.get_figure(context).set_speed(self.speed)
        return {"FINISHED"}


class STRATALIFE_OT_extend_range(BaseOperator):
    bl_idname = "stratalife.extend_range"
    bl_label = "Extend Frame Range"
    bl_description = (
        "End the scene's frame range where the run or the film ends. It then follows them, until you set it again"
    )

    def execute(self, context: Context) -> OperatorResult:
        scene = context.scene
        last_frame = Film(self.get_figure(context), scene).last_frame
        if last_frame is None or last_frame <= scene.frame_end:
            self.report({"INFO"}, "The frame range is long enough already")
            return {"CANCELLED"}
        timeline.set_end(scene, last_frame)
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_run,
    STRATALIFE_OT_pause,
    STRATALIFE_OT_step,
    STRATALIFE_OT_rewind,
    STRATALIFE_OT_set_speed,
    STRATALIFE_OT_extend_range,
)
