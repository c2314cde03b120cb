"""View and look settings as the inputs of a figure's modifier."""

import math
from typing import Any

import bpy
import numpy as np

from ...errors import StratalifeError
from ...formats.colors import hex_to_linear, linear_to_hex
from ...recipe.schema import value_types
from ...recipe.schema.recipe import Recipe, Setting, get_setting, list_settings
from ...recipe.schema.run_settings import MAX_GENERATIONS
from .. import compat
from ..nodes.builder.groups import is_outdated
from .input_keys import read_input_identifiers

PRESENT = Setting(
    "figure", "present", 0.0, value_types.Number(0, MAX_GENERATIONS), "Generation", "The generation on display"
)
# Facts about the history that the tree needs, and could not find quickly or in an empty mesh.
HISTORY_INPUTS = [
    Setting("figure", name, 1, value_types.Integer(0, 2**24), label, "")
    for name, label in {
        "last_generation": "Last Generation",
        "longest_decay": "Longest Decay",
        "first_picked": "First Picked",
        "last_picked": "Last Picked",
        "forward": "Forward",
        "size_x": "Size X",
        "size_y": "Size Y",
        "size_z": "Size Z",
    }.items()
]
LAST_GENERATION, LONGEST_DECAY, FIRST_PICKED, LAST_PICKED, FORWARD, *SIDES = HISTORY_INPUTS

CAPTION_KEYS = ["view.caption_generation", "view.caption_counts", "view.caption_legend"]

BAKING = Setting("figure", "baking", False, value_types.Boolean(), "Baking", "Put out one coloured mesh, for export")

CAMERA_INPUTS = {
    path: Setting("figure", path, default, value_types.Number(0, 1e6), label, "")
    for path, label, default in [
        ("camera.data.type", "Camera Type", 0.0),
        ("camera.data.lens", "Camera Lens", 70.0),
        ("camera.data.ortho_scale", "Camera Scale", 6.0),
        ("camera.data.sensor_fit", "Sensor Fit", 2.0),
        ("camera.data.sensor_width", "Sensor Width", 27.0),
        ("camera.data.sensor_height", "Sensor Height", 27.0),
        ("camera.data.clip_start", "Clip Start", 0.1),
        ("render.resolution_x", "Picture Width", 4.0),
        ("render.resolution_y", "Picture Height", 3.0),
    ]
}
"""What captions need to know, and Blender 4.2's nodes cannot ask, by its path from the scene."""


def list_input_settings(world: str) -> list[Setting]:
    return [declared for declared in list_settings(world, "view", "look") if declared.key != "look.name"]


class ModifierInputs:
    """A modifier's inputs, in a recipe's units."""

    def __init__(self, modifier: Any) -> None:
        self.modifier = modifier
        self.identifiers = read_input_identifiers(modifier.node_group)

    def __contains__(self, key: str | Setting) -> bool:
        return as_setting(key).key in self.identifiers

    def __getitem__(self, key: str | Setting) -> Any:
        """An earlier version's tree lacks some inputs, and looks as their defaults do."""
        declared = as_setting(key)
        if declared not in self and is_outdated(self.modifier.node_group):
            return declared.default
        value, kind = compat.get_input(self.modifier, self._identifier(declared)), declared.value_type
        match kind:
            case value_types.Number():
                return min(max(_shortest(math.degrees(value) if kind.degrees else value), kind.low), kind.high)
            case value_types.Choice():
                return kind.options[value]
            case value_types.Color():
                return linear_to_hex(list(value))
            case value_types.Direction():
                return tuple(map(_shortest, value))
            case value_types.DataName():
                return value.name if value else ""
        return value

    def __setitem__(self, key: str | Setting, value: Any) -> None:
        declared = as_setting(key)
        compat.set_input(self.modifier, self._identifier(declared), to_socket_value(declared, declared.read(value)))

    @staticmethod
    def keyed_value(key: str | Setting, value: float) -> float:
        """A value as a keyframe holds it."""
        return float(to_socket_value(as_setting(key), value))

    def slot(self, key: str | Setting) -> tuple[Any, str]:
        """The owner and property name, as `layout.prop` and `keyframe_insert` take them."""
        return compat.get_input_slot(self.modifier, self._identifier(as_setting(key)))

    def path(self, key: str | Setting) -> str:
        return compat.get_input_path(self.modifier, self._identifier(as_setting(key)))

    def _identifier(self, declared: Setting) -> str:
        if declared.key not in self.identifiers:
            raise StratalifeError(f"The figure's node group has no {declared.label} input. Press Rebuild.")
        return self.identifiers[declared.key]


def check_data_names(recipe: Recipe) -> None:
    """Refuse a recipe that names an object or a material that this file lacks."""
    for declared in list_input_settings(recipe.world.kind):
        to_socket_value(declared, recipe[declared.key])


def get_data_collection_name(kind: value_types.DataName) -> str:
    """The collection in `bpy.data`."""
    return f"{kind.of}s"


def _find_data(declared: Setting, name: str) -> Any:
    assert isinstance(declared.value_type, value_types.DataName)
    found = getattr(bpy.data, get_data_collection_name(declared.value_type)).get(name)
    if name and found is None:
        raise StratalifeError(f"{declared.key} names {name!r}, but this file has no such {declared.value_type.of}.")
    return found


def as_setting(key: str | Setting) -> Setting:
    return get_setting(key) if isinstance(key, str) else key


def to_socket_value(declared: Setting, value: Any) -> Any:
    match kind := declared.value_type:
        case value_types.Number():
            return math.radians(value) if kind.degrees else float(value)
        case value_types.Choice():
            return kind.options.index(value)
        case value_types.Color():
            return (*hex_to_linear(value), 1.0)
        case value_types.DataName():
            return _find_data(declared, value)
    return value


def _shortest(value: float) -> float:
    """0.35, and not the 0.3499999940395355 that single precision makes of it."""
    return float(np.format_float_positional(np.float32(value), precision=7, fractional=False))
