"""Keys, a film's rig and the frame range.

A figure has a summary of its keys in its custom properties, and a pivot has one mark. The frame range has no record.
"""

import math

import bpy
from bpy.types import FCurve, Object, Scene

from ...blender import keyframes
from ...blender.keyframes import is_muted
from ...blender.ownership import Ledger, Notes, claim, is_editable
from ...blender.timeline import PLAYHEAD_NOTE
from ...figure.figure import Figure
from ...figure.playback import KEYS_ENTRY, PLAYBACK_PROPERTY
from ...film.film import STATE_PROPERTY, Film
from ...film.rig import FILM_CAMERA_ROLE, OWN_CAMERA, PIVOT_ROLE, REST_LENS, STILL_CAMERA_NAME, Rig
from ...stage.camera import LENS

_PIVOT_MARK = "stratalife_pivot"
"""On the pivot: the name of the camera that the scene had before."""
_CAMERA_MARK = "stratalife_stage"
"""On the film's camera: an empty text."""


def has_summary(owner: Object) -> bool:
    return any(_get_summary(owner, name) for name in (PLAYBACK_PROPERTY, STATE_PROPERTY))


def adopt_frame_range(scene: Scene) -> None:
    """Take the range as ours if it ends where one of the scene's figures would have ended it."""
    ends = set()
    for each in scene.objects:
        if summary := _get_summary(each, PLAYBACK_PROPERTY):
            ends.add(_read_last_frame(summary))
        if summary := _get_summary(each, STATE_PROPERTY):
            # Only a loop has linear keys, and its last one lies a frame past the end.
            ends.add(_read_last_frame(summary) - ("LINEAR" in summary))
    if ends:
        Notes(scene)[PLAYHEAD_NOTE] = True
    if scene.frame_end in ends and "frame_end" not in Ledger(scene):
        Ledger(scene).adopt("frame_end")


def adopt_rigs() -> None:
    """Replace the marks with roles, and take the rigs' keys as ours."""
    for pivot in bpy.data.objects:
        if pivot.get(_PIVOT_MARK) is None or not is_editable(pivot):
            continue
        Notes(claim(pivot, PIVOT_ROLE))[STILL_CAMERA_NAME] = pivot.pop(_PIVOT_MARK) or None
        if camera := next(
            (each for each in pivot.children if each.type == "CAMERA" and each.get(_CAMERA_MARK) == ""), None
        ):
            del claim(camera, FILM_CAMERA_ROLE)[_CAMERA_MARK]
            pivot[OWN_CAMERA] = camera.data
            for path in ("sensor_width", "sensor_height", "sensor_fit", "clip_start", "clip_end"):
                Ledger(camera.data).adopt(path)
        for channel, target in Rig(pivot).list_targets().items():
            if curve := target.find_curve():
                keyframes.record_curve(target.owner, f"{channel} keys", curve)
                if channel == "lens" and len(curve.keyframe_points) > 1:
                    pivot[REST_LENS] = LENS


def adopt_keys(figure: Figure) -> None:
    """Enter the curves that agree with their summary in the ledger. The others are the user's. Rigs come first."""
    owner = figure.object
    if summary := _get_summary(owner, PLAYBACK_PROPERTY):
        curve = figure.playback.curve
        if curve and KEYS_ENTRY not in Ledger(owner) and _match_summary([curve], summary):
            keyframes.record_curve(owner, KEYS_ENTRY, curve)
        del owner[PLAYBACK_PROPERTY]["keys"]
    if summary := _get_summary(owner, STATE_PROPERTY):
        film = Film(figure, next(iter(owner.users_scene), bpy.context.scene))
        # The summary has the figure's curves and then the rig's, in the order of their channels.
        for channel, curve in film.find_figure_curves().items() if _match_summary(film.list_curves(), summary) else ():
            if curve:
                keyframes.record_curve(owner, f"film {channel}", curve)
        del owner[STATE_PROPERTY]["keys"]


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
