"""Playing a figure while its generations are computed ahead of the playhead."""

import time
from contextlib import suppress

import bpy
from bpy.types import Context, Scene

from ..errors import StratalifeError, send_warnings_to, warn_user
from ..recipe.schema.run_settings import MAX_GENERATIONS
from ..recipe.schema.scene_settings import MAX_FRAME
from ..scene.blender import timeline
from ..scene.blender.timeline import get_frame_rate
from ..scene.editing.data import FigureData
from ..scene.editing.frame_range import fit_frame_range
from ..scene.editing.playback_keys import RUN_MARGIN
from ..scene.editing.playhead import show_generation
from ..scene.editing.span_planning import compute_batch, compute_jump, count_capacity, find_obstacle, move_span
from ..scene.figure.figure import Figure, find_figures
from ..tasks import Task
from .context import is_playing, pause_playback, redraw_regions, stop_animation
from .operators.tasks import advance_task, show_progress
from .preferences import get_memory_budget
from .session import SESSION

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


class Running:
    """Plays the animation, and on a timer computes generations ahead of it. Playback waits if it catches up.

    It is no modal operator, since Blender does not autosave while one of those runs.
    """

    def __init__(self, context: Context, figure: Figure) -> None:
        if SESSION.running:
            SESSION.running.stop(context)
        move_span(figure, None, is_running=True)
        # No reference to the object is kept: it may be undone or deleted while this runs.
        self._session_uid = figure.object.session_uid
        self._window = context.window
        self._task: Task[FigureData] | None = None
        self._recipe = self._first_recipe = figure.stored_recipe
        self._limit_warning: str | None = None
        self._is_waiting = not is_playing(context)
        self._last_frame = context.scene.frame_current
        self._last_tick = self._last_played = time.monotonic()
        SESSION.running = self
        SESSION.run_message = ""
        # It outlives the file, to tidy up when another is opened.
        bpy.app.timers.register(self._tick, persistent=True)

    def stop(self, context: Context) -> None:
        """End, and key the generations that are held from the start of the frame range."""
        SESSION.running = None
        show_progress(context, None)
        figure = self._find_figure(context)
        with suppress(StratalifeError):
            if figure and not find_obstacle(figure, context.scene):
                present = figure.present
                move_span(figure, None)
                if abs(figure.playback.list_values(context.scene, [context.scene.frame_float])[0] - present) > 0.01:
                    show_generation(figure, present)
        fit_frame_range(context.scene)

    def _tick(self) -> float | None:
        if SESSION.running is not self:
            return None
        if self._window not in bpy.context.window_manager.windows[:]:
            SESSION.running = SESSION.progress = None
            return None
        with bpy.context.temp_override(window=self._window), send_warnings_to(_show_message):
            goes_on = False
            try:
                goes_on = self._on_timer(bpy.context)
            except StratalifeError as error:
                _show_message(str(error))
            finally:
                if not goes_on:
                    pause_playback(bpy.context)
                    if self._recipe != self._first_recipe:
                        bpy.ops.ed.undo_push(message="Run")
        return _TICK_SECONDS if goes_on else None

    def _find_figure(self, context: Context) -> Figure | None:
        return next(
            iter(find_figures(each for each in context.scene.objects if each.session_uid == self._session_uid)), None
        )

    def _on_timer(self, context: Context) -> bool:
        """Return whether to go on."""
        figure = self._find_figure(context)
        if figure is None or context.mode != "OBJECT" or not (self._is_waiting or is_playing(context)):
            return False

        scene = context.scene
        last_frame = figure.playback.find_frame(scene, figure.last_generation)
        if (obstacle := find_obstacle(figure, scene)) or last_frame is None:
            warn_user(f"{obstacle or 'Generation has no keyframes'}, so Run has stopped")
            return False
        if self._recipe != figure.stored_recipe:
            # The user has changed the run, so the batch under way is out of date.
            self._recipe = figure.stored_recipe
            self._task = None
            self._limit_warning = None
        if figure.last_generation == MAX_GENERATIONS:
            self._limit_warning = f"Generation {MAX_GENERATIONS:,} is the last that Blender's nodes can count."
        if self._limit_warning and figure.generation >= figure.last_generation - 1:
            stop_animation(context)
            show_generation(figure, figure.last_generation)
            raise StratalifeError(self._limit_warning)

        frames_per_tick = max(scene.frame_current - self._last_frame, 1)
        farthest = self._find_farthest_frame(scene)
        if self._stop_at_end_of_range(context, farthest):
            return False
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
        return True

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
        stop_animation(context)
        timeline.move_playhead(scene, max(scene.frame_current, end))
        warn_user(message)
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
            move_span(figure, stop.value, is_running=True)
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


def _show_message(message: str) -> None:
    """A timer cannot report, so the Play panel shows what it has to say."""
    SESSION.run_message = message
    redraw_regions(bpy.context, "UI")
