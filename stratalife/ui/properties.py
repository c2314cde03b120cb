"""A figure's properties in the sidebar."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import bpy

from ..errors import StratalifeError
from ..formats.bounds import LONGEST_SIDE
from ..formats.colors import hex_code, linear
from ..recipe import kinds
from ..recipe.schema import setting
from ..recipe.sections.scene import MOST_SHOTS, PIXELS, SHOT_FIELDS
from ..recipe.worlds import SPHERE_SIZES
from ..scene.inputs import CAPTIONS
from ..scene.presetting import adjust
from ..scene.quality import quality_of, set_quality
from ..scene.shots import seconds_of
from .drafts import Draft
from .fields import draft_view, property_name, schema_property, shown_scale
from .rule_fields import RULE_FIELDS

SHOWN_COLORS = 12
_PLAIN_KEYS = [
    *("world.edges", "start.kind", "start.density", "start.region", "start.fill"),
    *("run.spontaneous", "run.lower_limit", "run.upper_limit", "run.autospawn", "run.seed", "run.generations"),
]


def _plain(key: str) -> Any:
    kind = setting(key).kind

    def get(draft: Draft) -> Any:
        return kind.options.index(draft[key]) if isinstance(kind, kinds.Choice) else draft[key] * shown_scale(key)

    def put(draft: Draft, value: Any) -> None:
        if isinstance(kind, kinds.Choice):
            value = kind.options[value]
        # Six digits undo single precision, so that typing 0.3 gives the run that 0.3 gives in a recipe.
        draft[key] = float(f"{value / shown_scale(key):.6g}") if isinstance(value, float) else value

    return schema_property(setting(key), **draft_view(get, put, 0))


def _side(axis: int, label: str, low: int = 1, high: int = LONGEST_SIDE) -> Any:
    def put(draft: Draft, value: int) -> None:
        draft["world.size"] = [value if at == axis else side for at, side in enumerate(draft["world.size"])]

    view = draft_view(lambda draft: (*draft["world.size"], 1, 1)[axis], put, low)
    tooltip = setting("world.size").tooltip
    return bpy.props.IntProperty(name=label, description=tooltip, min=low, max=high, soft_max=128, **view)


def _set_speed(draft: Draft, speed: float) -> None:
    if not draft.figure.playback.edited:
        # A field cannot report, so a speed too slow for Blender's timeline just does not take.
        with suppress(StratalifeError):
            draft.figure.set_speed(max(speed, 0.01))


def _adjust(draft: Draft, values: dict[str, Any]) -> None:
    # A field cannot report, so what cannot be done, as to a linked figure, just does not take.
    with suppress(StratalifeError):
        adjust(draft.figure, bpy.context.scene, values)


def _staged(key: str) -> Any:
    """A setting that acts at once, and that the mesh or the scene has to follow."""
    declared = setting(key)
    kind = declared.kind
    names: dict[str, Any] = {"name": declared.label, "description": declared.tooltip}

    def view(shown: Callable[[Any], Any], stored: Callable[[Any], Any]) -> dict[str, Any]:
        return draft_view(
            lambda draft: shown(draft.figure.setting(key)),
            lambda draft, value: _adjust(draft, {key: stored(value)}),
            shown(declared.default),
        )

    if isinstance(kind, kinds.Choice):
        return schema_property(declared, **view(kind.options.index, kind.options.__getitem__))
    if isinstance(kind, kinds.Color):
        return bpy.props.FloatVectorProperty(subtype="COLOR", min=0, max=1, **names, **view(linear, hex_code))
    return bpy.props.BoolProperty(**names, **view(bool, bool))


def _of_shots(field: str, label: str, tooltip: str, read: Callable[[dict[str, Any]], float]) -> Any:
    """One number for each place in the list of shots."""

    def get(draft: Draft) -> list[float]:
        return [*map(read, draft.figure.notes["film.shots"]), *[0.0] * MOST_SHOTS][:MOST_SHOTS]

    def put(draft: Draft, values: list[float]) -> None:
        pairs = zip(draft.figure.notes["film.shots"], values, strict=False)
        shots = [shot if round(value, 2) == read(shot) else shot | {field: round(value, 2)} for shot, value in pairs]
        _adjust(draft, {"film.shots": shots})

    kind: Any = SHOT_FIELDS[field]
    limits = {"min": kind.low, "max": kind.high, "soft_max": 30, "step": 50, "precision": 1}
    view = draft_view(get, put, [0.0] * MOST_SHOTS)
    return bpy.props.FloatVectorProperty(name=label, description=tooltip, size=MOST_SHOTS, **limits, **view)


def _of_palette(index: int) -> Any:
    def put(draft: Draft, color: Any) -> None:
        palette = draft.figure.stored.family.palette
        _adjust(draft, {"family.palette": [*palette[:index], hex_code(color), *palette[index + 1 :]]})

    view = draft_view(lambda draft: linear((*draft.figure.stored.family.palette[index:], "000000")[0]), put, (0, 0, 0))
    about = setting("family.palette").tooltip
    return bpy.props.FloatVectorProperty(name="Founder Color", description=about, subtype="COLOR", min=0, max=1, **view)


def _of_scene(key: str, make: Callable[..., Any], **options: Any) -> Any:
    """A render setting, which the staged camera or the ground has to follow."""
    declared = setting(key)
    view = draft_view(
        lambda draft: quality_of(bpy.context.scene)[declared.name],
        lambda draft, value: set_quality(bpy.context.scene, **{declared.name: value}),
        declared.default,
    )
    return make(name=declared.label, description=declared.tooltip, **options, **view)


STAGED_KEYS = [
    "look.finish",
    "look.background",
    *CAPTIONS,
    "highlight.mode",
    "family.source",
    "family.mixing",
    "playback.chart",
]


class FigureProperties(bpy.types.PropertyGroup):
    __annotations__ = {
        **{property_name(key): _plain(key) for key in _PLAIN_KEYS},
        **{property_name(key): _staged(key) for key in STAGED_KEYS},
        "shot_seconds": _of_shots("seconds", "Seconds", "How long the shot lasts", seconds_of),
        "shot_holds": _of_shots(
            "hold", "Hold", "For how many seconds its last picture stays", lambda shot: shot.get("hold", 0)
        ),
        "resolution": _of_scene(
            "render.resolution", bpy.props.IntVectorProperty, size=2, min=PIXELS.low, max=PIXELS.high
        ),
        "transparent": _of_scene("render.transparent", bpy.props.BoolProperty),
        **{f"palette_{index}": _of_palette(index) for index in range(SHOWN_COLORS)},
        "cells_along": _side(0, "Cells Along an Edge", *SPHERE_SIZES),
        "width": _side(0, "Width"),
        "depth": _side(1, "Depth"),
        "height": _side(2, "Height"),
        "speed": schema_property(
            setting("playback.speed"), **draft_view(lambda draft: draft.figure.playback.speed, _set_speed, 6)
        ),
        **RULE_FIELDS,
    }
