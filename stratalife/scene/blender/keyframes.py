"""Finding, writing, moving and removing F-curves by their data path, and telling whether the user has edited them."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from bpy.types import ID, FCurve, NlaStrip

from . import compat
from .ownership import Ledger
from .untyped import get_animation_data

_VALUE_TOLERANCE = 1e-4


class Key(NamedTuple):
    """A keyframe. By default the curve eases in and out of it, and never overshoots."""

    time: float
    value: float
    interpolation: Any = "BEZIER"
    easing: Any = "AUTO"


def find_fcurve(owner: ID, path: str, index: int = 0) -> FCurve | None:
    return _find_in(compat.get_fcurves(owner), path, index)


def find_driver(owner: ID, path: str) -> FCurve | None:
    """Return the driver of a property, unless it is muted."""
    animation = get_animation_data(owner)
    driver = _find_in(animation.drivers, path) if animation else None
    return driver if driver and not driver.mute else None


def find_strip(owner: ID, path: str) -> tuple[NlaStrip, FCurve] | None:
    """Return the topmost NLA strip that plays a property and its curve, unless the active action overrides it."""
    animation = get_animation_data(owner)
    if not (animation and animation.use_nla) or (find_fcurve(owner, path) and not animation.use_tweak_mode):
        return None
    for track in reversed(animation.nla_tracks[:]):
        for strip in track.strips:
            if not (track.mute or strip.mute) and (curve := _find_in(compat.get_action_fcurves(strip), path)):
                return strip, curve
    return None


def is_muted(curve: FCurve) -> bool:
    return curve.mute or (curve.group is not None and curve.group.mute)


def list_times_of_value(curve: FCurve, value: float, samples: Sequence[float]) -> list[float]:
    """Return the times at which a curve has a value, looking at and between the sorted `samples`.

    Where the curve jumps over the value, the time is that of the higher side.
    """
    times = [time for time in samples if abs(curve.evaluate(time) - value) < _VALUE_TOLERANCE]
    for pair in pairwise(samples):
        low, high = sorted(pair, key=curve.evaluate)
        if curve.evaluate(low) + _VALUE_TOLERANCE <= value <= curve.evaluate(high) - _VALUE_TOLERANCE:
            for _ in range(40):
                middle = (low + high) / 2
                if curve.evaluate(middle) >= value:
                    high = middle
                else:
                    low = middle
            times.append(high)
    return sorted(times)


def replace_keys(owner: ID, path: str, keys: Sequence[Key], index: int = -1, repeats: bool = False) -> FCurve:
    """Make a curve play just these keys, once or over and over. Of keys that have the same time, the last counts."""
    _make_action_single_user(owner)
    if find_fcurve(owner, path, max(index, 0)) is None:
        owner.keyframe_insert(path, index=index, frame=keys[0][0])
    curve = find_fcurve(owner, path, max(index, 0))
    curve.keyframe_points.clear()
    for modifier in curve.modifiers[:]:
        curve.modifiers.remove(modifier)
    curve.mute = curve.lock = False
    curve.extrapolation = "CONSTANT"
    _insert_keys(curve, keys)
    if repeats:
        cycles: Any = curve.modifiers.new("CYCLES")
        cycles.mode_before = "NONE"
    _tag_changed(owner)
    return curve


def stretch_curve(owner: ID, curve: FCurve, start: float, factor: float) -> FCurve:
    """Make a curve that `replace_keys` wrote last `factor` times as long, from the time `start` on."""
    keys = [
        Key(start + (key.co.x - start) * factor, key.co.y, key.interpolation, key.easing)
        for key in curve.keyframe_points
    ]
    is_array = hasattr(owner.path_resolve(curve.data_path), "__len__")
    return replace_keys(owner, curve.data_path, keys, curve.array_index if is_array else -1)


def append_key(owner: ID, path: str, time: float, value: float) -> None:
    """Continue a curve in a straight line to a later key. Up to its last key, it keeps its shape."""
    _make_action_single_user(owner)
    curve = find_fcurve(owner, path)
    last = curve.keyframe_points[-1]
    # An automatic handle would turn toward the new key.
    last.handle_left_type = last.handle_right_type = "FREE"
    last.interpolation = "LINEAR"
    _insert_keys(curve, [Key(time, value, "LINEAR")])
    _tag_changed(owner)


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
    strips = [strip for track in animation.nla_tracks for strip in track.strips if strip.action != animation.action]
    # An action that others use too must keep their paths.
    strip_curves = [
        compat.get_action_fcurves(strip) for strip in strips if strip.action and _count_users(strip.action) == 1
    ]
    for curves in (compat.get_fcurves(owner), animation.drivers, *strip_curves):
        for curve in list(curves):
            if curve.data_path not in new_paths:
                continue
            if new_path := new_paths[curve.data_path]:
                curve.data_path = new_path
            else:
                curves.remove(curve)


def record_curve(owner: ID, name: str, curve: FCurve) -> None:
    """Note in the owner's ledger that a curve is ours. `name` outlasts the data path, which Rebuild can change."""
    Ledger(owner).record(name, _compute_fingerprint(curve))


def is_curve_as_recorded(owner: ID, name: str, curve: FCurve | None) -> bool:
    """Whether a curve is as we wrote it, or is missing and we wrote none."""
    return Ledger(owner).get_fingerprint(name) == (_compute_fingerprint(curve) if curve else None)


def _compute_fingerprint(curve: FCurve) -> str:
    """Return a text that changes with all that affects how a curve plays. Files store it, so its form must stay."""
    keys = [
        (
            [f"{number:.5g}" for point in (key.handle_left, key.handle_right) for number in point[:]],
            (key.co[:], key.interpolation, key.handle_left_type, key.handle_right_type, key.type),
        )
        for key in curve.keyframe_points
    ]
    settings = (is_muted(curve), curve.lock, curve.extrapolation, curve.auto_smoothing, len(curve.modifiers))
    easings = [key.easing for key in curve.keyframe_points if key.easing != "AUTO"]
    modifiers = [
        [getattr(modifier, name, None) for name in ("type", "mute", "mode_before", "mode_after", "cycles_after")]
        for modifier in curve.modifiers
    ]
    return hashlib.sha256(repr((keys, settings, *easings, *modifiers)).encode()).hexdigest()[:16]


def _find_in(curves: Iterable[FCurve], path: str, index: int = 0) -> FCurve | None:
    return next((curve for curve in curves if curve.data_path == path and curve.array_index == index), None)


def _insert_keys(curve: FCurve, keys: Iterable[Key]) -> None:
    for key in keys:
        point = curve.keyframe_points.insert(key.time, key.value, options={"FAST"})
        point.interpolation = key.interpolation
        point.easing = key.easing
        point.handle_left_type = point.handle_right_type = "AUTO_CLAMPED"
    curve.update()


def _tag_changed(owner: ID) -> None:
    owner.update_tag(refresh={"DATA", "TIME"} if owner.id_type == "OBJECT" else set())


def _count_users(data: ID) -> int:
    return data.users - data.use_fake_user


def _make_action_single_user(owner: ID) -> None:
    """Copy an action that is shared, so that editing a duplicate's keys does not change the original's."""
    animation = get_animation_data(owner)
    if animation and animation.action and not animation.use_tweak_mode and _count_users(animation.action) > 1:
        animation.action = animation.action.copy()
