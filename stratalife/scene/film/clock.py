"""Where a film's seconds fall on the timeline."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Scene

from ..blender import timeline
from ..blender.timeline import get_frame_rate
from .shots import list_shot_starts


def is_loop(shots: Sequence[dict[str, Any]]) -> bool:
    return [entry["shot"] for entry in shots] == ["turntable"] and not shots[0].get("hold")


class Clock:
    def __init__(self, scene: Scene, shots: Sequence[dict[str, Any]]) -> None:
        self.start = timeline.frame_to_time(scene, scene.frame_start)
        self._seconds = list_shot_starts(shots)[-1]
        frame_count = max(round(self._seconds * get_frame_rate(scene)), 2)
        # A loop's last pose is the same as its first, so it lies one frame past the end.
        self.length = frame_count if is_loop(shots) else frame_count - 1
        """The time from the first key to the last."""

    def to_time(self, second: float) -> float:
        return self.start + round(second * self.length / self._seconds)
