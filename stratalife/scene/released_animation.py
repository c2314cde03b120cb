"""Reading the animation of a file that was saved before there were ledgers.

Such a file has a summary of the keys in the figure's custom properties, one mark on the film's pivot, and no record of
the frame range. Nothing here writes, so a panel may ask while it draws.
"""

import math
from collections.abc import Iterable

from bpy.types import FCurve, Object, Scene

from .keyframes import is_muted

_PLAYBACK = "stratalife_playback"
_FILM = "stratalife_film"
PIVOT_MARK = "stratalife_pivot"
"""On the pivot: the name of the camera that the scene had before."""
CAMERA_MARK = "stratalife_stage"
"""On the film's camera: an empty text."""


def has_film_summary(figure_object: Object) -> bool:
    return bool(_get_summary(figure_object, _FILM))


def is_playback_unedited(figure_object: Object, curve: FCurve) -> bool:
    return _match_summary([curve], _get_summary(figure_object, _PLAYBACK))


def is_film_unedited(figure_object: Object, curves: Iterable[FCurve]) -> bool:
    """`curves` are the figure's and then the rig's, in the order of their channels."""
    return _match_summary(list(curves), _get_summary(figure_object, _FILM))


def find_film_camera(pivot: Object) -> Object | None:
    return next((child for child in pivot.children if child.type == "CAMERA" and child.get(CAMERA_MARK) == ""), None)


def list_range_ends(scene: Scene) -> set[int]:
    """Return the frames at which the scene's figures would have ended its range."""
    ends: set[int] = set()
    for each in scene.objects:
        if summary := _get_summary(each, _PLAYBACK):
            ends.add(_read_last_frame(summary))
        if summary := _get_summary(each, _FILM):
            # Only a loop has linear keys, and its last one lies a frame past the end.
            ends.add(_read_last_frame(summary) - ("LINEAR" in summary))
    return ends


def _get_summary(figure_object: Object, name: str) -> str:
    return str(figure_object.get(name, {}).get("keys", ""))


def _read_last_frame(summary: str) -> int:
    keys = [key for curve in summary.split("; ") for key in curve.split(", ") if " " in key]
    return max((math.ceil(float(key.split()[0])) for key in keys), default=0)


def _match_summary(curves: list[FCurve], summary: str) -> bool:
    return "; ".join(map(_summarize, curves)) == summary and all(map(_is_plain, curves))


def _summarize(curve: FCurve) -> str:
    keys = [f"{key.co.x:.2f} {key.co.y:.2f} {key.interpolation}" for key in curve.keyframe_points]
    return ", ".join([*keys, curve.extrapolation, *(modifier.type for modifier in curve.modifiers)])


def _is_plain(curve: FCurve) -> bool:
    """Whether what a summary leaves out is as it was always written. Dragging a handle changes its type."""
    handle_types = {side for key in curve.keyframe_points for side in (key.handle_left_type, key.handle_right_type)}
    return handle_types == {"AUTO_CLAMPED"} and not is_muted(curve) and not curve.lock
