"""The keyframes that play a figure."""

import math

from bpy.types import FCurve, Object, Scene

from ...errors import StratalifeError
from ...recipe.schema.scene_settings import MAX_FRAME
from ..keyframes import add_keys, find_fcurve, remove_keys, summarize_fcurve
from ..timeline import is_playhead_theirs, move_playhead, set_end_unless_theirs
from .inputs import PRESENT, ModifierInputs

_PLAYBACK_PROPERTY = "stratalife_playback"
"""On the figure's object: the speed, and a summary of the keys as they were written."""


def get_frame_rate(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)


def get_speed(owner: Object) -> float:
    """Return a figure's generations per second, as last set."""
    return float(owner[_PLAYBACK_PROPERTY]["speed"])


def compute_last_frame(scene: Scene, last: int, speed: float) -> int:
    """Return the frame at which playback at this speed reaches generation `last`."""
    return int(scene.frame_start) + math.ceil(last * get_frame_rate(scene) / speed - 1e-3)


def check_fits_timeline(scene: Scene, last: int, speed: float) -> None:
    if compute_last_frame(scene, last, speed) > MAX_FRAME:
        raise StratalifeError(
            f"At {speed:g} generations a second, generation {last:,} lies past Blender's last frame. "
            "Raise playback.speed."
        )


class Playback:
    """The keys on a figure's Generation input. Stratalife writes two: on the first generation and on the last."""

    def __init__(self, owner: Object, inputs: ModifierInputs) -> None:
        self._owner = owner
        self._inputs = inputs

    @property
    def speed(self) -> float:
        return get_speed(self._owner)

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed the keys since they were written."""
        curve = self._find_curve()
        return curve is None or summarize_fcurve(curve) != self._owner[_PLAYBACK_PROPERTY]["keys"]

    def write_keys(self, scene: Scene, last: int, speed: float) -> None:
        """Replace the keys with ones that play up to a generation at a steady speed."""
        check_fits_timeline(scene, last, speed)
        remove_keys(self._owner, self._inputs.get_path(PRESENT))
        self._add_key(scene, scene.frame_start, 0)
        self._add_key(scene, scene.frame_start + last * get_frame_rate(scene) / speed, last)
        self._owner[_PLAYBACK_PROPERTY] = {"speed": speed, "keys": summarize_fcurve(self._find_curve())}

    def extend_keys(self, scene: Scene, last: int) -> None:
        """Make the keys play up to a generation. Keys that the user has edited stay, and one more follows them."""
        if not self.is_edited:
            self.write_keys(scene, last, self.speed)
            return
        curve = self._find_curve()
        if curve is None or not curve.keyframe_points:
            frame: float = scene.frame_current
            generation = self._inputs[PRESENT]
        else:
            frame, generation = curve.keyframe_points[-1].co[:]
        if curve is None or all(key.co.y < last for key in curve.keyframe_points):
            self._add_key(scene, frame, generation)
            self._add_key(scene, frame + (last - generation) * get_frame_rate(scene) / self.speed, last)

    def show(self, scene: Scene, generation: float) -> None:
        """Move the scene to the first moment at which a generation is on display."""
        curve = self._find_curve()
        if curve is None or not curve.keyframe_points or curve.mute:
            self._inputs[PRESENT] = generation
            return

        early, late = curve.range()[:]
        if curve.evaluate(early) >= generation:
            late = early
        # Whatever shape the user has given the keys, find the first key that gets there, then bisect.
        late = next((key.co.x for key in curve.keyframe_points if key.co.y >= generation), late)
        for _ in range(40):
            middle = (early + late) / 2
            if curve.evaluate(middle) >= generation:
                late = middle
            else:
                early = middle

        whole_frame = round(late)
        frame = whole_frame if abs(curve.evaluate(whole_frame) - generation) < 1e-3 else late
        move_playhead(scene, frame)

    def show_unless_theirs(self, scene: Scene, generation: float) -> None:
        """Like `show`, but a playhead that is the user's stays where it is."""
        if not is_playhead_theirs(scene):
            self.show(scene, generation)

    def _add_key(self, scene: Scene, frame: float, generation: float) -> None:
        """Add a key, and lengthen the frame range to include it."""
        add_keys(self._owner, self._inputs.get_path(PRESENT), [(frame, generation)], linear=True)
        set_end_unless_theirs(scene, max(scene.frame_end, math.ceil(frame - 1e-3)))

    def _find_curve(self) -> FCurve | None:
        return find_fcurve(self._owner, self._inputs.get_path(PRESENT))
