"""The Run operator, which plays a figure and computes generations ahead of the playhead."""

import time

import bpy
from bpy.types import Context, Event, Scene

from ...errors import StratalifeError
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...recipe.schema.scene_settings import MAX_FRAME
from ...scene import timeline
from ...scene.figure.data import FigureData
from ...scene.figure.figure import Figure, find_figures
from ...scene.figure.playback import RUN_MARGIN, get_frame_rate
from ...scene.figure.travel import compute_batch, compute_jump, count_capacity, fit_range_to_figures, move_span
from ...scene.film.film import Film
from ...session import SESSION
from ...tasks import Task
from ..context import is_playing, pause_playback, stop_animation
from ..preferences import get_memory_budget
from .base import BaseOperator, OperatorResult
from .playback import find_obstacle
from .tasks import advance_task, show_progress

_LOOKAHEAD_SECONDS = 2
_TICK_SECONDS = 0.02
_SLICE_SECONDS = 0.04
_QUIET_SECONDS = 0.5
"""A shorter wait shows no progress bar, which would only flicker."""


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
    bl_description = "Play on from this generation, for as long as you like. Esc pauses"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        if bpy.app.background:
            self.report_warnings("Run needs a window. In a script, use Step")
            return {"CANCELLED"}
        scene = context.scene
        if figure.playback.is_muted:
            raise StratalifeError("The keyframes on Generation are muted, so there is nothing to play.")
        if obstacle := find_obstacle(figure, scene):
            if not (Film(figure, scene).is_keyed or figure.playback.is_timed):
                self.report_warnings(f"{obstacle}, so Run only plays, and computes no more generations")
            if not is_playing(context):
                bpy.ops.screen.animation_play()
            return {"FINISHED"}
        figure.playback.extend_keys(scene, figure.generations)

        # No reference to the object is kept: it may be undone or deleted while this runs.
        self._session_uid = figure.object.session_uid
        self._task: Task[FigureData] | None = None
        self._recipe = figure.stored_recipe
        self._limit_warning: str | None = None
        self._is_waiting = not is_playing(context)
        self._last_frame = scene.frame_current
        self._last_tick = self._last_played = time.monotonic()
        self._least_end = min(scene.frame_end, timeline.FACTORY_END)
        self._token = SESSION.running = object()
        self._timer = context.window_manager.event_timer_add(_TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> OperatorResult:
        if event.type not in ("ESC", "TIMER"):
            return {"PASS_THROUGH"}
        status: OperatorResult = {"FINISHED"}
        try:
            if event.type == "TIMER" and SESSION.running is self._token:
                status = self.call_and_report_errors(self._on_timer, context)
        finally:
            if status != {"PASS_THROUGH"}:
                if SESSION.running is self._token:
                    pause_playback(context)
                self.cancel(context)
        # Never CANCELLED: even after an error, the generations computed before it need an undo step.
        return status if status == {"PASS_THROUGH"} else {"FINISHED"}

    def cancel(self, context: Context) -> None:
        if SESSION.running is self._token:
            SESSION.running = None
        context.window_manager.event_timer_remove(self._timer)
        show_progress(context, None)
        if SESSION.running is None:
            fit_range_to_figures(context.scene, self._least_end)

    def _on_timer(self, context: Context) -> OperatorResult:
        figures = find_figures(obj for obj in context.scene.objects if obj.session_uid == self._session_uid)
        if not figures or context.mode != "OBJECT" or not (self._is_waiting or is_playing(context)):
            return {"FINISHED"}

        figure = figures[0]
        scene = context.scene
        last_frame = figure.playback.find_frame(scene, figure.last_generation)
        if (obstacle := find_obstacle(figure, scene)) or last_frame is None:
            self.report_warnings(f"{obstacle or 'Generation has no keyframes'}, so Run has stopped")
            return {"FINISHED"}
        if self._recipe != figure.stored_recipe:
            # The user has changed the run, so the batch under way is out of date.
            self._recipe = figure.stored_recipe
            self._task = None
            self._limit_warning = None
        if figure.last_generation == MAX_GENERATIONS:
            self._limit_warning = f"Generation {MAX_GENERATIONS:,} is the last that Blender's nodes can count."
        if self._limit_warning and figure.generation >= figure.last_generation - 1:
            pause_playback(context)
            figure.show(figure.last_generation)
            raise StratalifeError(self._limit_warning)

        frames_per_tick = max(scene.frame_current - self._last_frame, 1)
        farthest = self._find_farthest_frame(scene)
        if self._stop_at_end_of_range(context, farthest):
            return {"FINISHED"}
        if self._last_frame <= last_frame + 1 < farthest:
            # Dropped frames have carried the playhead past what is computed.
            timeline.move_playhead(scene, last_frame)
            self._task = self._task or self._make_task(context, figure, 0)
        else:
            self._compute_ahead(context, figure, (last_frame - scene.frame_float) / get_frame_rate(scene))

        has_run_out = figure.missing_generation is not None or last_frame - scene.frame_float <= frames_per_tick
        self._set_waiting(context, self._task is not None and has_run_out)
        if scene.frame_end < (end := min(round(last_frame) + RUN_MARGIN, MAX_FRAME)):
            timeline.set_end_unless_theirs(scene, end)
        self._last_frame = scene.frame_current
        return {"PASS_THROUGH"}

    def _set_waiting(self, context: Context, must_wait: bool) -> None:
        if must_wait:
            stop_animation(context)
        else:
            self._last_played = time.monotonic()
            if SESSION.progress:
                show_progress(context, None)
            if not is_playing(context):
                bpy.ops.screen.animation_play()
        self._is_waiting = must_wait

    def _find_farthest_frame(self, scene: Scene) -> float:
        """Return how far playback has come. Blender may drop frames, so between two ticks it can wrap round."""
        now = time.monotonic()
        reach = self._last_frame + (now - self._last_tick) * get_frame_rate(scene) + 2
        self._last_tick = now
        end = scene.frame_preview_end if scene.use_preview_range else scene.frame_end
        has_wrapped = scene.frame_current < self._last_frame and reach >= end
        return end if has_wrapped else scene.frame_float

    def _stop_at_end_of_range(self, context: Context, farthest: float) -> bool:
        """Pause if playback has come to the end of a range of the user's, where Blender would loop."""
        scene = context.scene
        stop = _find_stop(scene)
        # A batch that playback waits for is finished first, so that there is more run to extend the range to.
        if stop is None or (self._is_waiting and self._task is not None):
            return False
        end, message = stop
        if farthest < end:
            return False
        pause_playback(context)
        timeline.move_playhead(scene, max(scene.frame_current, end))
        self.report_warnings(message)
        return True

    def _compute_ahead(self, context: Context, figure: Figure, seconds_ahead: float) -> None:
        """Begin a batch if one is due, or compute a slice of the one under way, or add a whole one to the figure."""
        if self._task is None:
            self._task = self._make_task(context, figure, seconds_ahead)
            return
        try:
            progress = advance_task(self._task, _SLICE_SECONDS)
        except StopIteration as stop:
            self._task = None
            move_span(figure, context.scene, stop.value)
            self._recipe = figure.stored_recipe
            self._limit_warning = stop.value.warning
        else:
            if time.monotonic() > self._last_played + _QUIET_SECONDS:
                show_progress(context, progress)

    def _make_task(self, context: Context, figure: Figure, seconds_ahead: float) -> Task[FigureData] | None:
        budget = get_memory_budget(context)
        if (missing := figure.missing_generation) is not None:
            return compute_jump(figure, missing, budget)
        if seconds_ahead >= _LOOKAHEAD_SECONDS or self._limit_warning:
            return None
        generation = figure.generation
        if figure.last_generation - generation > count_capacity(figure, budget) // 4:
            return None
        return compute_batch(figure, range(generation, generation + 2), budget)


CLASSES = (STRATALIFE_OT_run,)
