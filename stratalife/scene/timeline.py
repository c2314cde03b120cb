"""The scene's frame range and playhead. They follow a run or a film until the user sets them."""

import math

from bpy.types import Scene

from ..errors import warn_user
from .ownership import Ledger

_FACTORY_START = 1
_FACTORY_END = 250


def is_end_theirs(scene: Scene) -> bool:
    """Whether the user has chosen where the frame range ends."""
    if scene.frame_end == scene.frame_start == _FACTORY_START:
        return False
    ledger = Ledger(scene)
    if "frame_end" in ledger:
        return not ledger.is_ours("frame_end")
    return (scene.frame_start, scene.frame_end) != (_FACTORY_START, _FACTORY_END)


def is_playhead_theirs(scene: Scene) -> bool:
    """Whether the user has set the frame range, or had placed the playhead before a figure came to use it."""
    if is_end_theirs(scene) or scene.frame_start != _FACTORY_START:
        return True
    return "frame_current" not in Ledger(scene) and scene.frame_current != _FACTORY_START


def set_end(scene: Scene, frame: int) -> None:
    """End the frame range at a frame, whoever set it. From now on it follows the run."""
    ledger = Ledger(scene)
    ledger.write("frame_end", max(frame, scene.frame_start))
    if not is_playhead_theirs(scene):
        ledger.write("frame_current", scene.frame_current)


def set_end_unless_theirs(scene: Scene, frame: int) -> None:
    if not is_end_theirs(scene):
        set_end(scene, frame)


def warn_if_past_end(scene: Scene, subject: str, frame: int) -> None:
    """Tell the user if the "run" or the "film" outlasts their frame range."""
    if frame > scene.frame_end:
        warn_user(
            f"The {subject} lasts until frame {frame}, but your frame range ends at {scene.frame_end}. "
            "Extend Frame Range, in the sidebar, includes all of it."
        )


def move_playhead(scene: Scene, frame: float) -> None:
    """Go to a frame, whoever placed the playhead. For what the user has asked for."""
    Ledger(scene).write("frame_current", math.floor(frame))
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def move_playhead_unless_theirs(scene: Scene, frame: float) -> None:
    if not is_playhead_theirs(scene):
        move_playhead(scene, frame)
