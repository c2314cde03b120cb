"""The properties that edit a film's shots."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy

from ...recipe.schema import value_types
from ...recipe.schema.scene_settings import MAX_SHOTS, SHOT_FIELDS
from ...scene.film.poses import Framing
from ...scene.film.shots import get_shot_seconds
from . import get_properties
from .draft import Draft
from .fields import apply_settings, make_draft_accessors

_OPEN_SHOT_FIELDS: dict[str, tuple[str, str, Any]] = {
    "caption": ("Caption", "This shot's text. {generation}, {alive}, {lives} and {on_line} stand for counts", ""),
    "play": ("Life Plays On", "Go on through the generations during this shot, computing more if need be", False),
    "keep_camera": ("Keep My Camera", "Cut to the camera that the scene had before the film", False),
    "lens": ("Lens", "The focal length in millimetres. The camera moves to keep the subject's size", Framing().lens),
    "around": ("Around", "Degrees to the right of the shot's usual view", 0.0),
    "up": ("Up", "Degrees above the shot's usual view", 0.0),
    "distance": ("Distance", "At 1 the camera is at its usual distance, and at 0.5 half as far", 1.0),
}
"""The label, tooltip and default of each field that the sidebar shows for one shot at a time."""


def get_open_shot_index(shots: Sequence[dict[str, Any]]) -> int:
    """Return the place in the list of the shot whose details the sidebar shows."""
    return min(int(get_properties(bpy.context.window_manager).shot_index), len(shots) - 1)


def _make_shots_property(field: str, label: str, tooltip: str, read_field: Callable[[dict[str, Any]], float]) -> Any:
    """Return an array property that holds one field of every shot, padded with zeros to `MAX_SHOTS`."""

    def read(draft: Draft) -> list[float]:
        values = [read_field(shot) for shot in draft.figure.object_settings["film.shots"]]
        return values + [0.0] * (MAX_SHOTS - len(values))

    def write(draft: Draft, values: Sequence[float]) -> None:
        shots = []
        for shot, value in zip(draft.figure.object_settings["film.shots"], values, strict=False):
            rounded = round(value, 2)
            # Blender passes the whole array. A shot that was not edited must not have its default written into it.
            shots.append(shot if rounded == read_field(shot) else shot | {field: rounded})
        apply_settings(draft, {"film.shots": shots})

    value_type = SHOT_FIELDS[field]
    assert isinstance(value_type, value_types.Number)
    return bpy.props.FloatVectorProperty(
        name=label,
        description=tooltip,
        size=MAX_SHOTS,
        min=value_type.low,
        max=value_type.high,
        soft_max=30,
        step=50,
        precision=1,
        **make_draft_accessors(read, write, fallback=[0.0] * MAX_SHOTS),
    )


def _make_open_shot_property(field: str, label: str, tooltip: str, default: Any) -> Any:
    def read(draft: Draft) -> Any:
        shots = draft.figure.object_settings["film.shots"]
        return shots[get_open_shot_index(shots)].get(field, default) if shots else default

    def write(draft: Draft, value: Any) -> None:
        if shots := [dict(shot) for shot in draft.figure.object_settings["film.shots"]]:
            shot = shots[get_open_shot_index(shots)]
            shot[field] = round(value, 3) if isinstance(value, float) else value
            if shot[field] == default:
                del shot[field]
            apply_settings(draft, {"film.shots": shots})

    options = {"name": label, "description": tooltip, "default": default, **make_draft_accessors(read, write, default)}
    value_type = SHOT_FIELDS[field]
    if isinstance(value_type, value_types.Number):
        return bpy.props.FloatProperty(min=value_type.low, max=value_type.high, **options)
    return bpy.props.StringProperty(**options) if isinstance(default, str) else bpy.props.BoolProperty(**options)


SHOT_PROPERTIES = {
    "shot_seconds": _make_shots_property("seconds", "Seconds", "How long the shot lasts", get_shot_seconds),
    "shot_holds": _make_shots_property(
        "hold", "Hold", "For how many seconds its last picture stays", lambda shot: shot.get("hold", 0)
    ),
    **{f"shot_{field}": _make_open_shot_property(field, *facts) for field, facts in _OPEN_SHOT_FIELDS.items()},
}
