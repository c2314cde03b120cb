"""Sidebar properties, made from the schema. They hold nothing themselves."""

from typing import Any

import bpy

from ..errors import StratalifeError
from ..recipe import kinds
from ..recipe.schema import Recipe, Setting, setting
from ..scene.figure import Figure, is_figure

_DRAFT = "stratalife_draft"
_PERCENTAGES = {"run.spontaneous"}
_SOFT_MAXIMA = {"world.size": 64, "run.spontaneous": 2, "run.generations": 1000, "playback.speed": 30}
DRAFT_KEYS = ["world.size", "start.density", "run.spontaneous", "run.seed", "run.generations"]


def draft(figure: Figure) -> dict[str, Any]:
    """World settings that have been edited in the sidebar, and that the figure has not been run with."""
    stored = figure.stored
    edits = {key: setting(key).read(value) for key, value in figure.object.get(_DRAFT, {}).items()}
    return {key: value for key, value in edits.items() if value != stored[key]}


def drafted_recipe(figure: Figure) -> Recipe:
    return figure.stored.updated({**draft(figure), "highlight.cells": []})


def drop_draft(figure: Figure) -> None:
    figure.object.pop(_DRAFT, None)


def property_name(key: str) -> str:
    return key.replace(".", "_")


def schema_property(declared: Setting, **options: Any) -> Any:
    """A Blender property with a setting's label, tooltip, range and default."""
    kind, scale = declared.kind, _scale(declared.key)
    options |= {"name": declared.label, "description": declared.tooltip}
    assert isinstance(kind, kinds.Number | kinds.Whole)
    options |= {"default": declared.default * scale, "min": kind.low * scale, "max": kind.high * scale}
    options["soft_max"] = _SOFT_MAXIMA.get(declared.key, options["max"])
    if isinstance(kind, kinds.Whole):
        return bpy.props.IntProperty(**options)
    subtype: Any = "PERCENTAGE" if scale == 100 else "FACTOR" if kind.high == 1 else "NONE"
    return bpy.props.FloatProperty(subtype=subtype, precision=2, **options)


def _scale(key: str) -> int:
    return 100 if key in _PERCENTAGES else 1


def _draft_property(key: str) -> Any:
    def get(self: Any) -> Any:
        if not is_figure(self.id_data):
            return setting(key).default * _scale(key)
        figure = Figure(self.id_data)
        return draft(figure).get(key, figure.stored[key]) * _scale(key)

    def put(self: Any, value: Any) -> None:
        # Six digits undo single precision, so that typing 0.3 gives the run that 0.3 gives in a recipe.
        exact = float(f"{value / _scale(key):.6g}") if isinstance(value, float) else value
        self.id_data[_DRAFT] = {**self.id_data.get(_DRAFT, {}), key: exact}

    return schema_property(setting(key), get=get, set=put, options=set())


def _get_speed(self: Any) -> float:
    try:
        return Figure(self.id_data).playback.speed
    except StratalifeError:
        return float(setting("playback.speed").default)


def _set_speed(self: Any, speed: float) -> None:
    figure = Figure(self.id_data)
    if not figure.playback.edited:
        figure.set_speed(speed)


class FigureProperties(bpy.types.PropertyGroup):
    __annotations__ = {
        **{property_name(key): _draft_property(key) for key in DRAFT_KEYS},
        "speed": schema_property(setting("playback.speed"), get=_get_speed, set=_set_speed, options=set()),
    }
