"""A figure's properties in the sidebar."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import bpy

from ...errors import StratalifeError
from ...formats.colors import hex_to_linear, linear_to_hex
from ...recipe.schema import value_types
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.scene_settings import MAX_SHOTS, PIXELS, SHOT_FIELDS
from ...recipe.worlds.registry import WORLD_TYPES
from ...recipe.worlds.world_type import Side
from ...scene.figure.inputs import CAPTION_KEYS
from ...scene.film.shots import get_shot_seconds
from ...scene.presets import adjust_settings
from ...scene.stage.render_settings import apply_render_settings, read_render_settings
from .draft import Draft
from .fields import get_display_scale, get_property_name, make_draft_accessors, make_setting_property
from .rule import RULE_FIELDS

MAX_PALETTE_COLORS = 12
_PLAIN_KEYS = [
    *("world.edges", "start.kind", "start.density", "start.region", "start.fill"),
    *("run.spontaneous", "run.lower_limit", "run.upper_limit", "run.autospawn", "run.seed", "run.generations"),
]


def _plain(key: str) -> Any:
    kind = get_setting(key).value_type

    def get(draft: Draft) -> Any:
        return (
            kind.options.index(draft[key])
            if isinstance(kind, value_types.Choice)
            else draft[key] * get_display_scale(key)
        )

    def put(draft: Draft, value: Any) -> None:
        if isinstance(kind, value_types.Choice):
            value = kind.options[value]
        # Six digits undo single precision, so that typing 0.3 gives the run that 0.3 gives in a recipe.
        draft[key] = float(f"{value / get_display_scale(key):.6g}") if isinstance(value, float) else value

    return make_setting_property(get_setting(key), **make_draft_accessors(get, put, 0))


def _side(axis: int, side: Side) -> Any:
    _, label, low, high = side

    def put(draft: Draft, value: int) -> None:
        draft["world.size"] = [value if at == axis else side for at, side in enumerate(draft["world.size"])]

    view = make_draft_accessors(lambda draft: (*draft["world.size"], 1, 1)[axis], put, low)
    tooltip = get_setting("world.size").tooltip
    return bpy.props.IntProperty(name=label, description=tooltip, min=low, max=high, soft_max=128, **view)


def _set_speed(draft: Draft, speed: float) -> None:
    if not draft.figure.playback.edited:
        # A field cannot report, so a speed too slow for Blender's timeline just does not take.
        with suppress(StratalifeError):
            draft.figure.set_speed(max(speed, 0.01))


def _adjust(draft: Draft, values: dict[str, Any]) -> None:
    # A field cannot report, so what cannot be done, as to a linked figure, just does not take.
    with suppress(StratalifeError):
        adjust_settings(draft.figure, bpy.context.scene, values)


def _staged(key: str) -> Any:
    """A setting that acts at once, and that the mesh or the scene has to follow."""
    declared = get_setting(key)
    kind = declared.value_type
    names: dict[str, Any] = {"name": declared.label, "description": declared.tooltip}

    def view(shown: Callable[[Any], Any], stored: Callable[[Any], Any]) -> dict[str, Any]:
        return make_draft_accessors(
            lambda draft: shown(draft.figure.get_setting(key)),
            lambda draft, value: _adjust(draft, {key: stored(value)}),
            shown(declared.default),
        )

    if isinstance(kind, value_types.Choice):
        return make_setting_property(declared, **view(kind.options.index, kind.options.__getitem__))
    if isinstance(kind, value_types.Color):
        return bpy.props.FloatVectorProperty(
            subtype="COLOR", min=0, max=1, **names, **view(hex_to_linear, linear_to_hex)
        )
    return bpy.props.BoolProperty(**names, **view(bool, bool))


def _of_shots(field: str, label: str, tooltip: str, read: Callable[[dict[str, Any]], float]) -> Any:
    """One number for each place in the list of shots."""

    def get(draft: Draft) -> list[float]:
        return [*map(read, draft.figure.object_settings["film.shots"]), *[0.0] * MAX_SHOTS][:MAX_SHOTS]

    def put(draft: Draft, values: list[float]) -> None:
        pairs = zip(draft.figure.object_settings["film.shots"], values, strict=False)
        shots = [shot if round(value, 2) == read(shot) else shot | {field: round(value, 2)} for shot, value in pairs]
        _adjust(draft, {"film.shots": shots})

    kind: Any = SHOT_FIELDS[field]
    limits = {"min": kind.low, "max": kind.high, "soft_max": 30, "step": 50, "precision": 1}
    view = make_draft_accessors(get, put, [0.0] * MAX_SHOTS)
    return bpy.props.FloatVectorProperty(name=label, description=tooltip, size=MAX_SHOTS, **limits, **view)


def _of_palette(index: int) -> Any:
    def put(draft: Draft, color: Any) -> None:
        palette = draft.figure.stored_recipe.family.palette
        _adjust(draft, {"family.palette": [*palette[:index], linear_to_hex(color), *palette[index + 1 :]]})

    view = make_draft_accessors(
        lambda draft: hex_to_linear((*draft.figure.stored_recipe.family.palette[index:], "000000")[0]), put, (0, 0, 0)
    )
    about = get_setting("family.palette").tooltip
    return bpy.props.FloatVectorProperty(name="Founder Color", description=about, subtype="COLOR", min=0, max=1, **view)


def _of_scene(key: str, make: Callable[..., Any], **options: Any) -> Any:
    """A render setting, which the staged camera or the ground has to follow."""
    declared = get_setting(key)
    view = make_draft_accessors(
        lambda draft: read_render_settings(bpy.context.scene)[declared.name],
        lambda draft, value: apply_render_settings(bpy.context.scene, **{declared.name: value}),
        declared.default,
    )
    return make(name=declared.label, description=declared.tooltip, **options, **view)


STAGED_KEYS = [
    "look.finish",
    "look.background",
    *CAPTION_KEYS,
    "highlight.mode",
    "family.source",
    "family.mixing",
    "playback.chart",
]


class FigureProperties(bpy.types.PropertyGroup):
    __annotations__ = {
        **{get_property_name(key): _plain(key) for key in _PLAIN_KEYS},
        **{get_property_name(key): _staged(key) for key in STAGED_KEYS},
        "shot_seconds": _of_shots("seconds", "Seconds", "How long the shot lasts", get_shot_seconds),
        "shot_holds": _of_shots(
            "hold", "Hold", "For how many seconds its last picture stays", lambda shot: shot.get("hold", 0)
        ),
        "resolution": _of_scene(
            "render.resolution", bpy.props.IntVectorProperty, size=2, min=PIXELS.low, max=PIXELS.high
        ),
        "transparent": _of_scene("render.transparent", bpy.props.BoolProperty),
        **{f"palette_{index}": _of_palette(index) for index in range(MAX_PALETTE_COLORS)},
        **{side.name: _side(axis, side) for each in WORLD_TYPES.values() for axis, side in enumerate(each.sides)},
        "speed": make_setting_property(
            get_setting("playback.speed"),
            **make_draft_accessors(lambda draft: draft.figure.playback.speed, _set_speed, 6),
        ),
        **RULE_FIELDS,
    }
