"""The keyframes that play a figure."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bpy.types import FCurve, NlaStrip, Object, Scene

from ...errors import StratalifeError
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...recipe.schema.scene_settings import MAX_FRAME, TIMING_NAMES, PlaybackSettings
from ...recipe.timing import is_steady
from ..blender import keyframes, timeline
from ..blender.ownership import is_editable
from ..blender.timeline import get_frame_rate
from ..storage.inputs import PRESENT, ModifierInputs

PLAYBACK_PROPERTY = "stratalife_playback"
"""On the figure's object: the timing settings, and the frame rate and the notice of the keys that they gave."""
KEYS_ENTRY = "playback keys"
"""The entry in the object's ledger."""


def get_tolerance(generation: float) -> float:
    """Return how far keyframes, which have single precision, may land from a whole generation that they stand for."""
    return min(abs(generation) * 3e-7 + 1e-3, 0.25)


def get_timing(owner: Object) -> PlaybackSettings:
    """Return a figure's timing settings, as last set. The other playback settings have their defaults."""
    stored = owner.get(PLAYBACK_PROPERTY, {})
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

    def __init__(self, owner: Object, inputs: ModifierInputs) -> None:
        self._owner = owner
        self._inputs = inputs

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
        return str(self._owner.get(PLAYBACK_PROPERTY, {}).get("notice", ""))

    @property
    def frame_rate(self) -> float | None:
        """The frame rate that the keys were written for."""
        rate: float | None = self._owner.get(PLAYBACK_PROPERTY, {}).get("fps")
        return rate

    @property
    def speed(self) -> float:
        return self.timing.speed

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed the keys since they were written, or plays Generation by other means."""
        curve = self.curve
        if curve is None or self.is_driven or self._find_strip():
            return True
        return not keyframes.is_curve_as_recorded(self._owner, KEYS_ENTRY, curve)

    @property
    def is_driven(self) -> bool:
        return keyframes.find_driver(self._owner, self.path) is not None

    @property
    def is_muted(self) -> bool:
        curve = self.curve
        return curve is not None and keyframes.is_muted(curve) and not self.is_driven

    @property
    def obstacle(self) -> str | None:
        """Why the keys cannot be continued to later generations, as the start of a sentence. None if they can."""
        curve = self.curve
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

    def check_can_extend(self, scene: Scene, last: int) -> None:
        """Raise an error if the user's keys would come to a generation only after Blender's last frame."""
        curve = self.curve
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
        """Whether the keys as they are can put a generation on display."""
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

    @property
    def path(self) -> str:
        return self._inputs.get_path(PRESENT)

    @property
    def curve(self) -> FCurve | None:
        return keyframes.find_fcurve(self._owner, self.path)

    def _find_strip(self) -> tuple[NlaStrip, FCurve] | None:
        return keyframes.find_strip(self._owner, self.path)

    def _find_playing_curve(self, scene: Scene) -> _PlayingCurve | None:
        strip, curve = self._find_strip() or (None, self.curve)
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
