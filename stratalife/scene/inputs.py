"""View and look settings as the inputs of a figure's modifier."""

import math
from typing import Any

import bpy
import numpy as np

from ..errors import StratalifeError
from ..formats.colors import hex_code, linear
from ..recipe import kinds
from ..recipe.schema import Recipe, Setting, setting, settings_in
from ..recipe.sections.run import MOST_GENERATIONS
from . import compat
from .nodes.groups import is_outdated

PRESENT = Setting(
    "figure", "present", 0.0, kinds.Number(0, MOST_GENERATIONS), "Generation", "The generation on display"
)
# Facts about the history that the tree needs, and could not find quickly or in an empty mesh.
FACTS = [
    Setting("figure", label.lower(), 1, kinds.Whole(0, 2**24), label, "")
    for label in (
        "Last Generation",
        "Longest Decay",
        "First Picked",
        "Last Picked",
        "Forward",
        "Size X",
        "Size Y",
        "Size Z",
    )
]
LAST, LONGEST_DECAY, FIRST_PICKED, LAST_PICKED, FORWARD, *SIDES = FACTS

CAPTIONS = ["view.caption_generation", "view.caption_counts", "view.caption_legend"]

BAKING = Setting("figure", "baking", False, kinds.Switch(), "Baking", "Put out one coloured mesh, for export")

CAMERA_FACTS = {
    path: Setting("figure", path, default, kinds.Number(0, 1e6), label, "")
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


def input_settings(world: str) -> list[Setting]:
    return [declared for declared in settings_in(world, "view", "look") if declared.key != "look.name"]


class ModifierInputs:
    """A modifier's inputs, in a recipe's units."""

    def __init__(self, modifier: Any) -> None:
        self.modifier = modifier
        items = modifier.node_group.interface.items_tree
        self.identifiers = {item.name: item.identifier for item in items if getattr(item, "in_out", "") == "INPUT"}

    def __contains__(self, key: str | Setting) -> bool:
        return as_setting(key).label in self.identifiers

    def __getitem__(self, key: str | Setting) -> Any:
        """An earlier version's tree lacks some inputs, and looks as their defaults do."""
        declared = as_setting(key)
        if declared not in self and is_outdated(self.modifier.node_group):
            return declared.default
        value, kind = compat.get_input(self.modifier, self._identifier(declared)), declared.kind
        match kind:
            case kinds.Number():
                return min(max(_shortest(math.degrees(value) if kind.degrees else value), kind.low), kind.high)
            case kinds.Choice():
                return kind.options[value]
            case kinds.Color():
                return hex_code(list(value))
            case kinds.Direction():
                return tuple(map(_shortest, value))
            case kinds.DataName():
                return value.name if value else ""
        return value

    def __setitem__(self, key: str | Setting, value: Any) -> None:
        declared = as_setting(key)
        compat.set_input(self.modifier, self._identifier(declared), socket_value(declared, declared.read(value)))

    @staticmethod
    def keyed_value(key: str | Setting, value: float) -> float:
        """A value as a keyframe holds it."""
        return float(socket_value(as_setting(key), value))

    def slot(self, key: str | Setting) -> tuple[Any, str]:
        """The owner and property name, as `layout.prop` and `keyframe_insert` take them."""
        return compat.input_slot(self.modifier, self._identifier(as_setting(key)))

    def path(self, key: str | Setting) -> str:
        return compat.input_path(self.modifier, self._identifier(as_setting(key)))

    def _identifier(self, declared: Setting) -> str:
        if declared.label not in self.identifiers:
            raise StratalifeError(f"The figure's node group has no {declared.label} input. Press Rebuild.")
        identifier: str = self.identifiers[declared.label]
        return identifier


def check_names(recipe: Recipe) -> None:
    """Refuse a recipe that names an object or a material that this file lacks."""
    for declared in input_settings(recipe.world.kind):
        socket_value(declared, recipe[declared.key])


def data_named_by(kind: kinds.DataName) -> str:
    """The collection in `bpy.data`."""
    return f"{kind.of}s"


def _find_data(declared: Setting, name: str) -> Any:
    assert isinstance(declared.kind, kinds.DataName)
    found = getattr(bpy.data, data_named_by(declared.kind)).get(name)
    if name and found is None:
        raise StratalifeError(f"{declared.key} names {name!r}, but this file has no such {declared.kind.of}.")
    return found


def as_setting(key: str | Setting) -> Setting:
    return setting(key) if isinstance(key, str) else key


def socket_value(declared: Setting, value: Any) -> Any:
    match kind := declared.kind:
        case kinds.Number():
            return math.radians(value) if kind.degrees else float(value)
        case kinds.Choice():
            return kind.options.index(value)
        case kinds.Color():
            return (*linear(value), 1.0)
        case kinds.DataName():
            return _find_data(declared, value)
    return value


def _shortest(value: float) -> float:
    """0.35, and not the 0.3499999940395355 that single precision makes of it."""
    return float(np.format_float_positional(np.float32(value), precision=7, fractional=False))
