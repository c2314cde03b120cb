"""The keyframes that play a figure."""

import math
from typing import Any

from ...errors import StratalifeError
from ...recipe.schema.scene_settings import MAX_FRAME
from ..keyframes import add_keys, find_fcurve, remove_keys, summarize_fcurve
from .inputs import PRESENT, ModifierInputs

_WRITTEN = "stratalife_playback"


def get_frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def get_speed(owner: Any) -> float:
    """A figure's generations per second, as last set."""
    return float(owner[_WRITTEN]["speed"])


def compute_last_frame(scene: Any, last: int, speed: float) -> int:
    return int(scene.frame_start) + math.ceil(last * get_frame_rate(scene) / speed - 1e-3)


def check_fits_timeline(scene: Any, last: int, speed: float) -> None:
    if compute_last_frame(scene, last, speed) > MAX_FRAME:
        raise StratalifeError(
            f"At {speed:g} generations a second, generation {last:,} lies past Blender's last frame. "
            "Raise playback.speed."
        )


class Playback:
    """The keys on a figure's Generation input. Ours are two: the first generation and the last."""

    def __init__(self, owner: Any, inputs: ModifierInputs) -> None:
        self._owner = owner
        self._inputs = inputs

    @property
    def speed(self) -> float:
        return get_speed(self._owner)

    @property
    def edited(self) -> bool:
        """Whether the user has changed the keys since they were written."""
        curve = self._curve()
        return curve is None or summarize_fcurve(curve) != self._owner[_WRITTEN]["keys"]

    def write_keys(self, scene: Any, last: int, speed: float) -> None:
        """Replace the keys with ones that play up to a generation at a steady speed."""
        check_fits_timeline(scene, last, speed)
        remove_keys(self._owner, self._inputs.path(PRESENT))
        self._key(scene, scene.frame_start, 0)
        self._key(scene, scene.frame_start + last * get_frame_rate(scene) / speed, last)
        self._owner[_WRITTEN] = {"speed": speed, "keys": summarize_fcurve(self._curve())}

    def extend_keys(self, scene: Any, last: int) -> None:
        """Make the keys play up to a generation. Keys that the user has edited stay, and one more follows them."""
        if not self.edited:
            self.write_keys(scene, last, self.speed)
            return
        curve = self._curve()
        if curve is None or not curve.keyframe_points:
            frame, generation = scene.frame_current, self._inputs[PRESENT]
        else:
            frame, generation = curve.keyframe_points[-1].co
        if curve is None or all(key.co.y < last for key in curve.keyframe_points):
            self._key(scene, frame, generation)
            self._key(scene, frame + (last - generation) * get_frame_rate(scene) / self.speed, last)

    def show(self, scene: Any, generation: float) -> None:
        """Go to the first moment at which a generation is on display."""
        curve = self._curve()
        if curve is None or not curve.keyframe_points or curve.mute:
            self._inputs[PRESENT] = generation
            return
        early, late = curve.range()
        if curve.evaluate(early) >= generation:
            late = early
        # Whatever shape the user has given the keys, find the first key that gets there, then bisect.
        late = next((key.co.x for key in curve.keyframe_points if key.co.y >= generation), late)
        for _ in range(40):
            middle = (early + late) / 2
            early, late = (early, middle) if curve.evaluate(middle) >= generation else (middle, late)
        whole = round(late)
        frame = whole if abs(curve.evaluate(whole) - generation) < 1e-3 else late
        scene.frame_set(math.floor(frame), subframe=frame % 1)

    def _key(self, scene: Any, frame: float, generation: float) -> None:
        add_keys(self._owner, self._inputs.path(PRESENT), [(frame, generation)], linear=True)
        scene.frame_end = max(scene.frame_end, math.ceil(frame - 1e-3))

    def _curve(self) -> Any:
        return find_fcurve(self._owner, self._inputs.path(PRESENT))
