"""The keyframes that play a figure."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import NamedTuple

import bpy
from bpy.types import FCurve, NlaStrip, Object, Scene

from ...errors import StratalifeError, warn_user
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...recipe.schema.scene_settings import MAX_FRAME, TIMING_NAMES, PlaybackSettings
from ...recipe.timing import Period, is_steady, plan_timing
from .. import keyframes, released_animation, timeline
from ..keyframes import Key
from ..markers import list_their_markers
from ..ownership import Ledger, is_editable
from ..untyped import has_custom_property
from .inputs import PRESENT, ModifierInputs

_PLAYBACK_PROPERTY = "stratalife_playback"
"""On the figure's object: the timing settings, and the frame rate and the notice of the keys that they gave."""
_KEYS = "playback keys"
"""The entry in the object's ledger."""
RUN_MARGIN = 240
"""The frames that Run needs after the last key, so that playback that drops some does not wrap round."""
_EASINGS = {
    "linear": ("LINEAR", "AUTO"),
    "in": ("QUAD", "EASE_IN"),
    "out": ("QUAD", "EASE_OUT"),
    "in-out": ("SINE", "EASE_IN_OUT"),
}


def get_frame_rate(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def get_tolerance(generation: float) -> float:
    """Return how far keyframes, which have single precision, may land from a whole generation that they stand for."""
    return min(abs(generation) * 3e-7 + 1e-3, 0.25)


def get_timing(owner: Object) -> PlaybackSettings:
    """Return a figure's timing settings, as last set. The other playback settings have their defaults."""
    stored = owner[_PLAYBACK_PROPERTY]
    return PlaybackSettings(**{name: stored[name] for name in TIMING_NAMES if name in stored})


def compute_steady_frame(scene: Scene, generation: int, speed: float) -> float:
    """Return the frame at which playback at this speed, from the scene's first frame, reaches a generation."""
    return scene.frame_start + timeline.time_to_frame(scene, generation * get_frame_rate(scene) / speed)


def compute_last_frame(scene: Scene, generations: range, speed: float) -> int:
    """Return the whole frame at which playback at this speed has gone through these generations."""
    return timeline.round_up_frame(compute_steady_frame(scene, len(generations) - 1, speed))


def check_fits_timeline(scene: Scene, generations: range, speed: float) -> None:
    if compute_last_frame(scene, generations, speed) > MAX_FRAME:
        raise StratalifeError(
            f"At {speed:g} generations a second, generation {generations[-1]:,} lies past Blender's last frame. "
            "Raise playback.speed, or keep fewer generations."
        )


class _PlayingCurve(NamedTuple):
    """The curve that plays Generation, from the active action or from an NLA strip."""

    curve: FCurve
    times: list[float]
    """Sorted times on the curve, between which it has no sharp turns."""
    to_frame: Callable[[float], float]


class Playback:
    """The keys on a figure's Generation input. Steady playback has two: on the first generation and on the last."""

    def __init__(self, owner: Object, inputs: ModifierInputs, find_period: Callable[[], Period | None]) -> None:
        self._owner = owner
        self._inputs = inputs
        self._find_period = find_period

    @property
    def timing(self) -> PlaybackSettings:
        return get_timing(self._owner)

    @property
    def is_timed(self) -> bool:
        """Whether the keys are ours, and do more than play forward at one speed."""
        return not is_steady(self.timing) and not self.is_edited

    @property
    def notice(self) -> str:
        """What the keys do in place of what the timing settings ask for, if anything."""
        return str(self._owner[_PLAYBACK_PROPERTY].get("notice", ""))

    @property
    def speed(self) -> float:
        return self.timing.speed

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed the keys since they were written, or plays Generation by other means."""
        curve = self._find_curve()
        if curve is None or self.is_driven or self._find_strip():
            return True
        if _KEYS in Ledger(self._owner):
            return not keyframes.is_curve_as_recorded(self._owner, _KEYS, curve)
        return not released_animation.is_playback_unedited(self._owner, curve)

    @property
    def is_driven(self) -> bool:
        return keyframes.find_driver(self._owner, self._path) is not None

    @property
    def is_muted(self) -> bool:
        curve = self._find_curve()
        return curve is not None and keyframes.is_muted(curve) and not self.is_driven

    @property
    def obstacle(self) -> str | None:
        """Why the keys cannot be continued to later generations, as the start of a sentence. None if they can."""
        curve = self._find_curve()
        if self.is_driven:
            return "Generation has a driver"
        if strip := self._find_strip():
            return f'The NLA strip "{strip[0].name}" plays Generation'
        if curve is None or not curve.keyframe_points:
            return None
        if not is_editable(curve.id_data):
            return "The keyframes on Generation are linked from another file"
        if self.is_timed:
            return "The figure has its own timing"
        if keyframes.is_muted(curve):
            return "The keyframes on Generation are muted"
        if curve.lock:
            return "The keyframes on Generation are locked"
        if curve.modifiers or curve.extrapolation != "CONSTANT":
            return "The keyframes on Generation have a modifier or extrapolation"
        if any(key.co.y > curve.keyframe_points[-1].co.y for key in curve.keyframe_points):
            return "The keyframes on Generation run backward"
        return None

    def get_last_frame(self, scene: Scene) -> int | None:
        """Return the frame of the last key that plays, if there is one. Our loops end a frame before they repeat."""
        playing = self._find_playing_curve(scene)
        if playing is None:
            return None
        repeats = bool(playing.curve.modifiers) and self.is_timed
        return timeline.round_up_frame(max(map(playing.to_frame, playing.curve.range()[:]))) - repeats

    def store_timing(self, settings: PlaybackSettings) -> None:
        """Keep the timing of these settings, and leave the keys as they are."""
        self._owner[_PLAYBACK_PROPERTY] = {name: getattr(settings, name) for name in TIMING_NAMES}

    def write_keys(self, scene: Scene, generations: range, settings: PlaybackSettings, warn: bool = True) -> None:
        """Replace the keys with ones that play these generations with the timing of these settings."""
        check_fits_timeline(scene, generations, settings.speed)
        start = timeline.frame_to_time(scene, settings.start_frame or scene.frame_start)
        marker_times = {timeline.frame_to_time(scene, marker.frame) - start for marker in list_their_markers(scene)}
        period = self._find_period() if settings.mode == "loop" else None
        fps = get_frame_rate(scene)
        timing = plan_timing(settings, generations, fps, period, sorted(time for time in marker_times if time >= 0))
        if timeline.time_to_frame(scene, start + timing.keys[-1][0]) > MAX_FRAME:
            raise StratalifeError("With this timing, the run would end past Blender's last frame.")

        old_notice = self.notice
        old_end = self.get_last_frame(scene)
        keys = [Key(start + time, generation, *_EASINGS[settings.easing]) for time, generation in timing.keys]
        self._write_curve(keys, timing.repeats)
        self.store_timing(settings)
        self._owner[_PLAYBACK_PROPERTY].update({"fps": fps, "notice": timing.notice})
        self._fit_range(scene, old_end, warn)
        if warn and timing.notice and timing.notice != old_notice:
            warn_user(timing.notice)
        if warn and self.is_driven:
            warn_user("Generation has a driver, which overrides its keyframes.")

    def follow_frame_rate(self, scene: Scene, generations: range) -> None:
        """Write timed keys again if the frame rate has changed, so that holds and beats keep their seconds."""
        fps = get_frame_rate(scene)
        if self._owner[_PLAYBACK_PROPERTY].get("fps", fps) != fps and self.is_timed:
            self.write_keys(scene, generations, self.timing, warn=False)

    def extend_keys(self, scene: Scene, generations: range) -> None:
        """Make the keys play up to the last of these generations, unless there is an `obstacle`.

        Our keys stay on their line, unless that misses the first generation or leaves the timeline. Keys that the user
        has edited stay as they are, and one more follows them. Timed keys are written again.
        """
        if self.is_timed:
            self.write_keys(scene, generations, self.timing)
        if self.obstacle:
            return
        last = generations[-1]
        old_end = self.get_last_frame(scene)
        curve = self._find_curve()
        pace = get_frame_rate(scene) / self.speed
        if curve is None or not curve.keyframe_points:
            time = timeline.frame_to_time(scene, scene.frame_float)
            present = min(self._inputs[PRESENT], last)
            keys = [Key(time, present, "LINEAR"), Key(time + (last - present) * pace, last, "LINEAR")]
            keyframes.replace_keys(self._owner, self._path, keys)
        else:
            start, origin = curve.keyframe_points[0].co[:]
            time, generation = curve.keyframe_points[-1].co[:]
            if self.is_edited:
                if generation < last:
                    keyframes.append_key(self._owner, self._path, time + (last - generation) * pace, last)
            elif generation != last or origin > generations.start:
                # Keys have single precision, so their own pace is used only if the frame rate has changed.
                if generation > origin and not math.isclose(start + (generation - origin) * pace, time, rel_tol=1e-6):
                    pace = (time - start) / (generation - origin)
                fits = timeline.time_to_frame(scene, start + (last - origin) * pace) < MAX_FRAME - RUN_MARGIN
                first = min(int(origin), generations.start) if fits else generations.start
                self._write_line(start, pace, range(first, last + 1))
        self._fit_range(scene, old_end, warn=True)

    def check_can_extend(self, scene: Scene, last: int) -> None:
        """Raise an error if the user's keys would come to a generation only after Blender's last frame."""
        curve = self._find_curve()
        if curve and curve.keyframe_points and self.is_edited:
            time, generation = curve.keyframe_points[-1].co[:]
            time += (last - generation) * get_frame_rate(scene) / self.speed
            if timeline.time_to_frame(scene, time) > MAX_FRAME:
                raise StratalifeError(
                    f"After your keyframes, generation {last:,} lies past Blender's last frame. "
                    "Press Generations per Second to replace them."
                )

    def list_values(self, scene: Scene, frames: Iterable[float]) -> list[float] | None:
        """Return what the keys ask for in each of some frames, or None if no keys play."""
        playing = self._find_playing_curve(scene)
        if playing is None:
            return None
        # `to_frame` is linear, so two points give its inverse.
        offset = playing.to_frame(0)
        scale = playing.to_frame(1) - offset
        times = [(frame - offset) / scale for frame in frames]
        if self._find_strip():
            times = [min(max(time, playing.times[0]), playing.times[-1]) for time in times]
        return list(map(playing.curve.evaluate, times))

    def find_generations_shown(self, scene: Scene, frames: Iterable[float]) -> range | None:
        """Return the generations that the keys ask for in some frames, or None if no keys play."""
        values = self.list_values(scene, frames)
        if values is None:
            return None
        first = math.floor(min(values) + get_tolerance(min(values)))
        last = math.ceil(max(values) - get_tolerance(max(values)))
        return range(min(max(first, 0), MAX_GENERATIONS), min(max(first, last, 0), MAX_GENERATIONS) + 1)

    def reaches(self, scene: Scene, generation: float) -> bool:
        """Whether `show` can put a generation on display with the keys as they are."""
        if self.is_driven:
            return False
        playing = self._find_playing_curve(scene)
        return playing is None or max(map(playing.curve.evaluate, playing.times)) > generation - 1e-3

    def find_frame(self, scene: Scene, generation: float, near: float | None = None) -> float | None:
        """Return the first frame that shows a generation, or the one nearest to `near`. None if no keys play.

        If the keys never get to the generation, the frame is where they come closest.
        """
        playing = self._find_playing_curve(scene)
        if playing is None:
            return None
        curve, samples, to_frame = playing
        times = keyframes.list_times_of_value(curve, generation, samples) or [
            min(samples, key=lambda time: abs(curve.evaluate(time) - generation))
        ]
        time = min(times, key=lambda time: to_frame(time) if near is None else abs(to_frame(time) - near))
        frame = to_frame(time)
        time_of_whole_frame = time + (round(frame) - frame) / (to_frame(time + 1) - frame)
        return round(frame) if abs(curve.evaluate(time_of_whole_frame) - curve.evaluate(time)) < 1e-3 else frame

    def show(self, scene: Scene, generation: float, near: float | None = None) -> None:
        """Move the playhead to the frame that `find_frame` gives. Without keys, set Generation itself."""
        if not isinstance(generation, Real) or not math.isfinite(generation):
            raise StratalifeError(f"A generation must be a finite number, not {generation!r}.")
        if self.is_driven:
            raise StratalifeError(
                f"Generation has a driver, so Stratalife cannot tell which frame shows generation {generation:g}."
            )
        frame = self.find_frame(scene, generation, near)
        if frame is None:
            self._inputs[PRESENT] = generation
        else:
            timeline.move_playhead(scene, frame)

    def show_unless_theirs(self, scene: Scene, generation: float) -> None:
        """Like `show`, but a playhead that is the user's stays where it is."""
        if self.is_driven or (timeline.is_playhead_theirs(scene) and self._find_playing_curve(scene)):
            # Keys that have just been written take effect when the scene is evaluated.
            bpy.context.evaluated_depsgraph_get()
        else:
            self.show(scene, generation)

    def _write_line(self, start: float, pace: float, generations: range) -> None:
        """Write our two keys. `pace` is the time that a generation takes."""
        end = start + (len(generations) - 1) * pace
        self._write_curve([Key(start, generations.start, "LINEAR"), Key(end, generations[-1], "LINEAR")])

    def _write_curve(self, keys: list[Key], repeats: bool = False) -> None:
        curve = keyframes.replace_keys(self._owner, self._path, keys, repeats=repeats)
        keyframes.record_curve(self._owner, _KEYS, curve)

    def _fit_range(self, scene: Scene, old_end: int | None, warn: bool) -> None:
        """Lengthen the frame range to include the keys. If it is the user's, warn when their end has moved."""
        end = self.get_last_frame(scene)
        if end is not None:
            # What is left after a timed run would spoil a loop, or lengthen a hold.
            is_exact = self.is_timed and not any(map(self._is_other_figure, scene.objects))
            timeline.set_end_unless_theirs(scene, end if is_exact else max(scene.frame_end, end))
            if warn and end != old_end:
                timeline.warn_if_past_end(scene, "run", end)

    def _is_other_figure(self, candidate: Object) -> bool:
        return candidate != self._owner and has_custom_property(candidate, _PLAYBACK_PROPERTY)

    @property
    def _path(self) -> str:
        return self._inputs.get_path(PRESENT)

    def _find_curve(self) -> FCurve | None:
        return keyframes.find_fcurve(self._owner, self._path)

    def _find_strip(self) -> tuple[NlaStrip, FCurve] | None:
        return keyframes.find_strip(self._owner, self._path)

    def _find_playing_curve(self, scene: Scene) -> _PlayingCurve | None:
        strip, curve = self._find_strip() or (None, self._find_curve())
        if curve is None or not curve.keyframe_points or keyframes.is_muted(curve) or self.is_driven:
            return None
        times = {key.co.x for key in curve.keyframe_points}
        if strip is None:
            if curve.modifiers or curve.extrapolation != "CONSTANT":
                end = timeline.frame_to_time(scene, max(scene.frame_end, scene.frame_current))
                times |= {timeline.frame_to_time(scene, scene.frame_start), end}
            return _PlayingCurve(curve, sorted(times), lambda time: timeline.time_to_frame(scene, time))

        first = strip.action_frame_start
        last = strip.action_frame_end

        def to_frame(time: float) -> float:
            played = last - time if strip.use_reverse else time - first
            return timeline.time_to_frame(scene, strip.frame_start + played * strip.scale)

        return _PlayingCurve(curve, sorted({first, last} | {time for time in times if first < time < last}), to_frame)
