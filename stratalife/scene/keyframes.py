"""Finding, adding, moving and removing F-curves by their data path."""

from collections.abc import Iterable

from bpy.types import ID, FCurve

from . import compat
from .untyped import get_animation_data


def find_fcurve(owner: ID, path: str, index: int = 0) -> FCurve | None:
    curves: Iterable[FCurve] = compat.get_fcurves(owner)
    return next((curve for curve in curves if curve.data_path == path and curve.array_index == index), None)


def add_keys(owner: ID, path: str, keys: Iterable[tuple[float, float]], linear: bool, index: int = -1) -> None:
    """Insert keyframes, given as (frame, value). Unless `linear`, they ease in and out and never overshoot."""
    _make_action_single_user(owner)
    for frame, value in keys:
        if find_fcurve(owner, path, max(index, 0)) is None:
            owner.keyframe_insert(path, index=index, frame=frame)
        curve = find_fcurve(owner, path, max(index, 0))
        key = curve.keyframe_points.insert(frame, value)
        key.interpolation = "LINEAR" if linear else "BEZIER"
        key.handle_left_type = key.handle_right_type = "AUTO_CLAMPED"
        curve.update()
    owner.update_tag(refresh={"DATA", "TIME"} if owner.id_type == "OBJECT" else set())


def remove_keys(owner: ID, path: str) -> None:
    _make_action_single_user(owner)
    for curve in [curve for curve in compat.get_fcurves(owner) if curve.data_path == path]:
        compat.get_fcurves(owner).remove(curve)


def move_fcurves(owner: ID, new_paths: dict[str, str | None]) -> None:
    """Move F-curves and drivers from their old data paths to new ones. Remove those whose new path is None."""
    _make_action_single_user(owner)
    animation = get_animation_data(owner)
    if animation is None:
        return
    for curves in (compat.get_fcurves(owner), animation.drivers):
        for curve in list(curves):
            if curve.data_path not in new_paths:
                continue
            if new_path := new_paths[curve.data_path]:
                curve.data_path = new_path
            else:
                curves.remove(curve)


def summarize_fcurve(curve: FCurve) -> str:
    """Return a text that describes a curve well enough to tell later whether the user has edited it."""
    keys = [f"{key.co.x:.2f} {key.co.y:.2f} {key.interpolation}" for key in curve.keyframe_points]
    return ", ".join([*keys, curve.extrapolation, *(modifier.type for modifier in curve.modifiers)])


def _make_action_single_user(owner: ID) -> None:
    """Copy an action that is shared, so that editing a duplicate's keys does not change the original's."""
    animation = get_animation_data(owner)
    if animation and animation.action and animation.action.users - animation.action.use_fake_user > 1:
        animation.action = animation.action.copy()
