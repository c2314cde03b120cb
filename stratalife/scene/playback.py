"""The keyframes that play a figure."""

import math
from typing import Any

from ..errors import StratalifeError
from ..recipe.sections import LAST_FRAME
from . import compat
from .inputs import PRESENT, ModifierInputs

_WRITTEN = "stratalife_playback"


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def check_fits(scene: Any, last: int, speed: float) -> None:
    if scene.frame_start + last * frame_rate(scene) / speed > LAST_FRAME:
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
        """Generations per second, as last set."""
        return float(self._owner[_WRITTEN]["speed"])

    @property
    def edited(self) -> bool:
        """Whether the user has changed the keys since they were written."""
        curve = self._curve()
        return curve is None or len(curve.modifiers) > 0 or _signature(curve) != self._owner[_WRITTEN]["keys"]

    def write(self, scene: Any, last: int, speed: float) -> None:
        """Replace the keys with ones that play up to a generation at a steady speed."""
        check_fits(scene, last, speed)
        self._own_action()
        if self._curve() is not None:
            compat.fcurves(self._owner).remove(self._curve())
        self._key(scene, scene.frame_start, 0)
        self._key(scene, scene.frame_start + last * frame_rate(scene) / speed, last)
        self._owner[_WRITTEN] = {"speed": speed, "keys": _signature(self._curve())}

    def cover(self, scene: Any, last: int) -> None:
        """Make the keys play up to a generation. Keys that the user has edited stay, and one more follows them."""
        if not self.edited:
            self.write(scene, last, self.speed)
            return
        self._own_action()
        curve = self._curve()
        if curve is None or not curve.keyframe_points:
            frame, generation = scene.frame_current, self._inputs[PRESENT]
        else:
            frame, generation = curve.keyframe_points[-1].co
        if curve is None or all(key.co.y < last for key in curve.keyframe_points):
            self._key(scene, frame, generation)
            self._key(scene, frame + (last - generation) * frame_rate(scene) / self.speed, last)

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
        if self._curve() is None:
            self._owner.keyframe_insert(self._inputs.path(PRESENT), frame=frame)
        curve = self._curve()
        key = curve.keyframe_points.insert(frame, generation)
        key.interpolation = "LINEAR"
        curve.update()
        scene.frame_end = max(scene.frame_end, math.ceil(frame - 1e-3))
        self._owner.update_tag(refresh={"DATA", "TIME"})

    def _curve(self) -> Any:
        path = self._inputs.path(PRESENT)
        return next((curve for curve in compat.fcurves(self._owner) if curve.data_path == path), None)

    def _own_action(self) -> None:
        """A duplicate may share its original's action, which must not change with it."""
        animation = self._owner.animation_data
        if animation and animation.action and animation.action.users - animation.action.use_fake_user > 1:
            animation.action = animation.action.copy()


def _signature(curve: Any) -> str:
    keys = [f"{key.co.x:.2f} {key.co.y:.2f} {key.interpolation}" for key in curve.keyframe_points]
    return ", ".join([*keys, curve.extrapolation])
