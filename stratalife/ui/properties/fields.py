"""Blender properties made from the schema. They hold nothing themselves, and show a figure's draft."""

from collections.abc import Callable
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe.schema import value_types
from ...recipe.schema.recipe import Setting
from ...scene.figure.figure import Figure
from .draft import Draft

_PERCENTAGES = {"run.spontaneous"}
_SOFT_MAXIMA = {"run.spontaneous": 2, "run.generations": 1000, "playback.speed": 30, "start.region": 100}


def get_property_name(key: str) -> str:
    return key.replace(".", "_")


def make_setting_property(declared: Setting, **options: Any) -> Any:
    """A Blender property with a setting's label, tooltip, range and default."""
    kind, scale = declared.value_type, get_display_scale(declared.key)
    options |= {"name": declared.label, "description": declared.tooltip}
    if isinstance(kind, value_types.Choice):
        return bpy.props.EnumProperty(items=[(each, each.title(), "") for each in kind.options], **options)
    assert isinstance(kind, value_types.Number | value_types.Integer)
    options |= {"default": declared.default * scale, "min": kind.low * scale, "max": kind.high * scale}
    options["soft_max"] = _SOFT_MAXIMA.get(declared.key, options["max"])
    if isinstance(kind, value_types.Integer):
        return bpy.props.IntProperty(**options)
    subtype: Any = "PERCENTAGE" if scale == 100 else "FACTOR" if kind.high == 1 else "NONE"
    return bpy.props.FloatProperty(subtype=subtype, precision=2, **options)


def get_display_scale(key: str) -> int:
    return 100 if key in _PERCENTAGES else 1


def make_draft_accessors(get: Callable[[Draft], Any], put: Callable[[Draft, Any], None], blank: Any) -> dict[str, Any]:
    """Options that make a property a view of the draft. Objects that are not figures show `blank`."""

    def getter(self: Any) -> Any:
        try:
            return get(Draft(Figure(self.id_data)))
        except StratalifeError:
            return blank

    return {"get": getter, "set": lambda self, value: put(Draft(Figure(self.id_data)), value), "options": set()}
