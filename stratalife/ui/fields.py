"""Blender properties made from the schema. They hold nothing themselves, and show a figure's draft."""

from collections.abc import Callable
from typing import Any

import bpy

from ..errors import StratalifeError
from ..recipe import kinds
from ..recipe.schema import Setting
from ..scene.figure import Figure
from .drafts import Draft

_PERCENTAGES = {"run.spontaneous"}
_SOFT_MAXIMA = {"run.spontaneous": 2, "run.generations": 1000, "playback.speed": 30, "start.region": 100}


def property_name(key: str) -> str:
    return key.replace(".", "_")


def schema_property(declared: Setting, **options: Any) -> Any:
    """A Blender property with a setting's label, tooltip, range and default."""
    kind, scale = declared.kind, shown_scale(declared.key)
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


def shown_scale(key: str) -> int:
    return 100 if key in _PERCENTAGES else 1


def draft_view(get: Callable[[Draft], Any], put: Callable[[Draft, Any], None], blank: Any) -> dict[str, Any]:
    """Options that make a property a view of the draft. Objects that are not figures show `blank`."""

    def getter(self: Any) -> Any:
        try:
            return get(Draft(Figure(self.id_data)))
        except StratalifeError:
            return blank

    return {"get": getter, "set": lambda self, value: put(Draft(Figure(self.id_data)), value), "options": set()}
