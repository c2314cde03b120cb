"""The scene's frame range and playhead. They follow a run or a film until the user sets them.

A frame is a place of the playhead, and a time is a place on an F-curve. They differ under Time Stretching.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Scene

from ...errors import warn_user
from .ownership import Ledger, Notes

_FACTORY_START = 1
FACTORY_END = 250
PLAYHEAD_NOTE = "playhead in use"


def frame_to_time(scene: Scene, frame: float) -> float:
    return frame * scene.render.frame_map_old / scene.render.frame_map_new


def time_to_frame(scene: Scene, time: float) -> float:
    return time * scene.render.frame_map_new / scene.render.frame_map_old


def round_up_frame(frame: float) -> int:
    """The tolerance is for keys that land just past a whole frame."""
    return math.ceil(frame - 1e-3)


def is_end_theirs(scene: Scene) -> bool:
    """Whether the user has chosen where the frame range ends."""
    ledger = Ledger(scene)
    if "frame_end" in ledger:
        return not ledger.is_ours("frame_end")
    return (scene.frame_start, scene.frame_end) != (_FACTORY_START, FACTORY_END)


def is_playhead_theirs(scene: Scene) -> bool:
    """Whether the user has set the frame range, or had placed the playhead before a figure came to use it."""
    if is_end_theirs(scene) or scene.frame_start != _FACTORY_START:
        return True
    return not Notes(scene)[PLAYHEAD_NOTE] and scene.frame_current != _FACTORY_START


def set_end(scene: Scene, frame: int) -> None:
    """End the frame range at a frame, whoever set it. From now on it follows the run."""
    Ledger(scene).write("frame_end", max(frame, scene.frame_start))
    if not is_playhead_theirs(scene):
        Notes(scene)[PLAYHEAD_NOTE] = True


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
    Notes(scene)[PLAYHEAD_NOTE] = True
    set_frame(scene, frame)


def move_playhead_unless_theirs(scene: Scene, frame: float) -> None:
    if not is_playhead_theirs(scene):
        move_playhead(scene, frame)


@contextmanager
def visit_frame(scene: Scene, frame: float) -> Iterator[None]:
    """Evaluate the scene at a frame for the length of a block, and then put the playhead back."""
    whole = scene.frame_current
    subframe = scene.frame_subframe
    set_frame(scene, frame)
    try:
        yield
    finally:
        scene.frame_set(whole, subframe=subframe)


def set_frame(scene: Scene, frame: float) -> None:
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def get_frame_rate(scene: Scene) -> float:
    return float(scene.render.fps / scene.render.fps_base)
