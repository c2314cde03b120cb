"""Animation curves, by the path of what they animate."""

from collections.abc import Iterable
from typing import Any

from . import compat


def find_fcurve(owner: Any, path: str, index: int = 0) -> Any:
    return next(
        (each for each in compat.get_fcurves(owner) if (each.data_path, each.array_index) == (path, index)), None
    )


def add_keys(owner: Any, path: str, keys: Iterable[tuple[float, float]], linear: bool, index: int = -1) -> None:
    """Keys are pairs of frame and value. Unless linear, they ease in and out and never overshoot."""
    _own_action(owner)
    for frame, value in keys:
        if find_fcurve(owner, path, max(index, 0)) is None:
            owner.keyframe_insert(path, index=index, frame=frame)
        curve = find_fcurve(owner, path, max(index, 0))
        key = curve.keyframe_points.insert(frame, value)
        key.interpolation = "LINEAR" if linear else "BEZIER"
        key.handle_left_type = key.handle_right_type = "AUTO_CLAMPED"
        curve.update()
    owner.update_tag(refresh={"DATA", "TIME"} if owner.id_type == "OBJECT" else set())


def remove_keys(owner: Any, path: str) -> None:
    _own_action(owner)
    for curve in [each for each in compat.get_fcurves(owner) if each.data_path == path]:
        compat.get_fcurves(owner).remove(curve)


def move_fcurves(owner: Any, paths: dict[str, str | None]) -> None:
    """Move curves and drivers to other paths, or remove those that have none."""
    _own_action(owner)
    for curves in (compat.get_fcurves(owner), owner.animation_data.drivers) if owner.animation_data else ():
        for curve in [each for each in curves if each.data_path in paths]:
            if path := paths[curve.data_path]:
                curve.data_path = path
            else:
                curves.remove(curve)


def summarize_fcurve(curve: Any) -> str:
    """Enough of a curve to tell whether the user has edited it."""
    keys = [f"{key.co.x:.2f} {key.co.y:.2f} {key.interpolation}" for key in curve.keyframe_points]
    return ", ".join([*keys, curve.extrapolation, *(each.type for each in curve.modifiers)])


def _own_action(owner: Any) -> None:
    """A duplicate may share its original's action, which must not change with it."""
    animation = owner.animation_data
    if animation and animation.action and animation.action.users - animation.action.use_fake_user > 1:
        animation.action = animation.action.copy()
