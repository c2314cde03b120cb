"""Sidebar properties, made from the schema. They hold nothing themselves, and show the figure's draft."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy

from ..engine.rule import BLOCK, MOST_STATES, Rule
from ..errors import StratalifeError
from ..formats.bounds import LONGEST_SIDE, split_bounds
from ..formats.colors import hex_code, linear
from ..formats.rules import write_rule
from ..recipe import kinds
from ..recipe.schema import Setting, setting
from ..recipe.sections import MOST_SHOTS, SHOT_FIELDS
from ..recipe.worlds import SPHERE_SIZES
from ..scene.figure import Figure
from ..scene.inputs import CAPTIONS
from ..scene.presetting import adjust
from ..scene.quality import quality_of, set_quality
from ..scene.shots import seconds_of
from .drafts import Draft

_PERCENTAGES = {"run.spontaneous"}
_SOFT_MAXIMA = {"run.spontaneous": 2, "run.generations": 1000, "playback.speed": 30, "start.region": 100}
SHOWN_COLORS = 12
_COUNTS = range(len(BLOCK) + 1)
_PLAIN_KEYS = [
    *("world.edges", "start.kind", "start.density", "start.region", "start.fill"),
    *("run.spontaneous", "run.lower_limit", "run.upper_limit", "run.autospawn", "run.seed", "run.generations"),
]


def property_name(key: str) -> str:
    return key.replace(".", "_")


def schema_property(declared: Setting, **options: Any) -> Any:
    """A Blender property with a setting's label, tooltip, range and default."""
    kind, scale = declared.kind, _scale(declared.key)
    options |= {"name": declared.label, "description": declared.tooltip}
    if isinstance(kind, kinds.Choice):
        return bpy.props.EnumProperty(items=[(each, each.title(), "") for each in kind.options], **options)
    assert isinstance(kind, kinds.Number | kinds.Whole)
    options |= {"default": declared.default * scale, "min": kind.low * scale, "max": kind.high * scale}
    options["soft_max"] = _SOFT_MAXIMA.get(declared.key, options["max"])
    if isinstance(kind, kinds.Whole):
        return bpy.props.IntProperty(**options)
    subtype: Any = "PERCENTAGE" if scale == 100 else "FACTOR" if kind.high == 1 else "NONE"
    return bpy.props.FloatProperty(subtype=subtype, precision=2, **options)


def _scale(key: str) -> int:
    return 100 if key in _PERCENTAGES else 1


def _view(get: Callable[[Draft], Any], put: Callable[[Draft, Any], None], blank: Any) -> dict[str, Any]:
    """Options that make a property a view of the draft. Objects that are not figures show `blank`."""

    def getter(self: Any) -> Any:
        try:
            return get(Draft(Figure(self.id_data)))
        except StratalifeError:
            return blank

    return {"get": getter, "set": lambda self, value: put(Draft(Figure(self.id_data)), value), "options": set()}


def _plain(key: str) -> Any:
    kind = setting(key).kind

    def get(draft: Draft) -> Any:
        return kind.options.index(draft[key]) if isinstance(kind, kinds.Choice) else draft[key] * _scale(key)

    def put(draft: Draft, value: Any) -> None:
        if isinstance(kind, kinds.Choice):
            value = kind.options[value]
        # Six digits undo single precision, so that typing 0.3 gives the run that 0.3 gives in a recipe.
        draft[key] = float(f"{value / _scale(key):.6g}") if isinstance(value, float) else value

    return schema_property(setting(key), **_view(get, put, 0))


def _side(axis: int, label: str, low: int = 1, high: int = LONGEST_SIDE) -> Any:
    def put(draft: Draft, value: int) -> None:
        draft["world.size"] = [value if at == axis else side for at, side in enumerate(draft["world.size"])]

    view = _view(lambda draft: (*draft["world.size"], 1, 1)[axis], put, low)
    tooltip = setting("world.size").tooltip
    return bpy.props.IntProperty(name=label, description=tooltip, min=low, max=high, soft_max=128, **view)


def _set_speed(draft: Draft, speed: float) -> None:
    if not draft.figure.playback.edited:
        # A field cannot report, so a speed too slow for Blender's timeline just does not take.
        with suppress(StratalifeError):
            draft.figure.set_speed(max(speed, 0.01))


def _rule_text(draft: Draft) -> str:
    return str(draft["run.rule"]) if draft.rule_fault else write_rule(draft.rule, draft.figure.world.dimensions)


def _set_rule_text(draft: Draft, text: str) -> None:
    """Bounds in a pasted rule go to the World settings, which is where they are kept."""
    try:
        rule, bounds = split_bounds(text)
    except StratalifeError:
        rule, bounds = text, None
    if bounds and draft.figure.kind == "plane":
        draft["world.size"], draft["world.edges"] = bounds.size, "wrapped" if bounds.wrapped else "dead"
        text = rule
    draft["run.rule"] = text


def _of_rule(get: Callable[[Rule], Any], changed: Callable[[Any], dict[str, Any]], blank: Any) -> dict[str, Any]:
    def put(draft: Draft, value: Any) -> None:
        rule = replace(draft.rule, **changed(value))
        possible = frozenset(range(len(rule.neighbourhood) + 1))
        rule = replace(rule, birth=rule.birth & possible, survival=rule.survival & possible)
        draft["run.rule"] = write_rule(rule, draft.figure.world.dimensions)

    return _view(lambda draft: get(draft.rule), put, blank)


def _switches(label: str, tooltip: str, field: str, members: Any, inverted: bool = False) -> Any:
    """One switch for each possible member of a rule's set."""
    view = _of_rule(
        lambda rule: [(member in getattr(rule, field)) != inverted for member in members],
        lambda values: {field: frozenset(m for m, on in zip(members, values, strict=True) if on != inverted)},
        [False] * len(members),
    )
    return bpy.props.BoolVectorProperty(name=label, description=tooltip, size=len(members), **view)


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
        return _view(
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
    view = _view(get, put, [0.0] * MOST_SHOTS)
    return bpy.props.FloatVectorProperty(name=label, description=tooltip, size=MOST_SHOTS, **limits, **view)


def _of_palette(index: int) -> Any:
    def put(draft: Draft, color: Any) -> None:
        palette = draft.figure.stored.family.palette
        _adjust(draft, {"family.palette": [*palette[:index], hex_code(color), *palette[index + 1 :]]})

    view = _view(lambda draft: linear((*draft.figure.stored.family.palette[index:], "000000")[0]), put, (0, 0, 0))
    about = setting("family.palette").tooltip
    return bpy.props.FloatVectorProperty(name="Founder Color", description=about, subtype="COLOR", min=0, max=1, **view)


def _of_scene(key: str, make: Callable[..., Any], **options: Any) -> Any:
    """A render setting, which the staged camera or the ground has to follow."""
    declared = setting(key)
    view = _view(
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
        "resolution": _of_scene("render.resolution", bpy.props.IntVectorProperty, size=2, min=4, max=16384),
        "transparent": _of_scene("render.transparent", bpy.props.BoolProperty),
        **{f"palette_{index}": _of_palette(index) for index in range(SHOWN_COLORS)},
        "cells_along": _side(0, "Cells Along an Edge", *SPHERE_SIZES),
        "width": _side(0, "Width"),
        "depth": _side(1, "Depth"),
        "height": _side(2, "Height"),
        "speed": schema_property(
            setting("playback.speed"), **_view(lambda draft: draft.figure.playback.speed, _set_speed, 6)
        ),
        "rule": bpy.props.StringProperty(
            name="Rule",
            description="The rule as text, to copy, paste and share",
            **_view(_rule_text, _set_rule_text, ""),
        ),
        "neighbourhood": _switches("Neighbour", "Count the cell at this place", "neighbourhood", BLOCK),
        "birth": _switches("Birth", "An empty cell with this many living neighbours comes alive", "birth", _COUNTS),
        "death": _switches("Death", "A living cell with this many living neighbours dies", "survival", _COUNTS, True),
        "decay": bpy.props.IntProperty(
            name="Decay States",
            description="For this many generations a cell that has died fades, and nothing can be born in its place",
            min=0,
            max=MOST_STATES - 2,
            **_of_rule(lambda rule: rule.states - 2, lambda value: {"states": value + 2}, 0),
        ),
    }
