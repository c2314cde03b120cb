"""View and look settings as the inputs of a figure's modifier."""

import math
from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, NodesModifier, Object

from ...errors import StratalifeError, warn_user
from ...formats.writing_systems import normalize_text
from ...recipe.schema import value_types
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe, Setting, get_setting, list_settings
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...recipe.schema.toml import FORMAT_1_DEFAULTS
from ..blender import compat, keyframes
from ..blender.colors import hex_to_working_color, working_color_to_hex
from .marks import is_ours, is_outdated

IDENTIFIERS = "stratalife_inputs"
"""On a figure's tree: the identifier of each setting's input, by its key. So labels are free to change."""
PRESENT = Setting(
    "figure", "present", 0.0, value_types.Number(0, MAX_GENERATIONS), "Generation", "The generation on display"
)
# These inputs tell the tree facts about the history that it could not find quickly, or at all in an empty mesh.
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
FIRST_GENERATION = Setting("figure", "first_generation", 0, value_types.Integer(0, 2**24), "First Generation", "")
KEEP = Setting("figure", "keep", 0, value_types.Integer(0, 2**24), "Keep Last", "")
HISTORY_INPUTS += [FIRST_GENERATION, KEEP]

CAPTION_KEYS = [f"view.caption_{name}" for name in ("generation", "counts", "legend", "chart", "text")]
# Text takes no keyframes, so a film joins its shots' captions and keys which letters to show.
SHOT_INPUTS = [
    Setting("figure", "shot_texts", "", value_types.Text(), "Shot Captions", ""),
    Setting("figure", "shot_text_start", 0.0, value_types.Number(0, 2**24), "Shot Caption Start", ""),
    Setting("figure", "shot_text_length", 0.0, value_types.Number(0, 2**24), "Shot Caption Length", ""),
    Setting("figure", "text_fade", 1.0, value_types.Number(0, 1), "Text Fade", ""),
]
SHOT_TEXTS, SHOT_TEXT_START, SHOT_TEXT_LENGTH, TEXT_FADE = SHOT_INPUTS

CUE_INPUTS = [
    Setting("figure", name, default, value_types.Number(low, high), name.title(), tooltip)
    for name, default, low, high, tooltip in [
        ("pace", 6.0, -1e9, 1e9, "Generations per second, below 0 while they play backward"),
        ("absence", 0.0, -1, 1, "From -1 before the figure has appeared, through 0, to 1 when it has vanished"),
        ("resolved", 0.0, 0, 1, "How far the cells have turned into the text or the image"),
        ("sweep", 1.0, 0, 1, "How much of the stagger applies"),
    ]
]
"""One for each of `recipe.timing.Cues`."""
PACE, ABSENCE, RESOLVED, SWEEP = CUE_INPUTS
BAKING = Setting("figure", "baking", False, value_types.Boolean(), "Baking", "Put out one coloured mesh, for export")

BAKED_LINKS = Setting(
    "figure", "baked_links", "tubes", value_types.Choice(("tubes", "curves", "none", "balls")), "Baked Links", ""
)
BAKED_SCENERY = Setting("figure", "baked_scenery", True, value_types.Boolean(), "Baked Scenery", "")

ALL_SIDES = Setting("figure", "all_sides", False, value_types.Boolean(), "From All Sides", "")
PAINTED = Setting("figure", "painted", False, value_types.Boolean(), "Painted", "Draw for the scene camera alone")
PAINTED_BACKGROUND = Setting(
    "figure", "painted_background", False, value_types.Boolean(), "Painted Background", "Draw it behind the halo too"
)

SKIN_OBJECT = Setting("figure", "skin", "", value_types.DataName("object"), "Skin", "Holds the faces", Feature.FACES)
BINDING_OBJECT = Setting(
    "figure", "binding", "", value_types.DataName("object"), "Binding", "Ties it to what it follows", Feature.FACES
)
VEINS_OBJECT = Setting("figure", "veins", "", value_types.DataName("object"), "Veins", "Holds them", Feature.STACKED)
ARTWORK_OBJECT = Setting(
    "figure", "artwork", "", value_types.DataName("object"), "Artwork", "What the cells resolve into", Feature.BOARD
)
OBJECT_INPUTS = [SKIN_OBJECT, BINDING_OBJECT, VEINS_OBJECT, ARTWORK_OBJECT]
"""The hidden objects that a tree reads."""
INPUT_SECTIONS = ("view", "look", "mask")
_NOT_INPUTS = ("look.name", "mask.on")
NO_FOCUS_OBJECT = 1e6
CAMERA_INPUTS = {
    path: Setting("figure", path, default, value_types.Number(-1e6, 1e6), label, "")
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
        ("render.pixel_aspect_x", "Pixel Width", 1.0),
        ("render.pixel_aspect_y", "Pixel Height", 1.0),
        ("camera.data.shift_x", "Shift X", 0.0),
        ("camera.data.shift_y", "Shift Y", 0.0),
        ("camera.data.dof.use_dof", "Depth of Field", 0.0),
        ("camera.data.dof.focus_distance", "Focus Distance", 10.0),
        *(
            (f"camera.data.dof.focus_object.matrix_world[3][{axis}]", f"Focus {name}", NO_FOCUS_OBJECT)
            for axis, name in enumerate("XYZ")
        ),
    ]
}
"""The inputs that captions need, by their data path from the scene. Blender 4.2's nodes cannot read these values."""
HIDDEN_INPUTS = [*HISTORY_INPUTS, BAKING, BAKED_LINKS, BAKED_SCENERY, *CAMERA_INPUTS.values(), *SHOT_INPUTS]
HIDDEN_INPUTS += [*CUE_INPUTS, ALL_SIDES, PAINTED, PAINTED_BACKGROUND]


def list_input_settings(world: str) -> list[Setting]:
    """Return the settings that are inputs of this world's modifier."""
    return [setting for setting in list_settings(world, *INPUT_SECTIONS) if setting.key not in _NOT_INPUTS]


class ModifierInputs:
    """Reads and writes a modifier's inputs by setting or by key, in a recipe's units."""

    def __init__(self, modifier: NodesModifier) -> None:
        self.modifier = modifier
        self.identifiers = read_input_identifiers(modifier.node_group)

    def __contains__(self, key: str | Setting) -> bool:
        return as_setting(key).key in self.identifiers

    def __getitem__(self, key: str | Setting) -> Any:
        """Return an input's value. An input that an outdated tree lacks has the value that gives its look."""
        setting = as_setting(key)
        if setting not in self and is_outdated(self.modifier.node_group):
            return FORMAT_1_DEFAULTS.get(setting.key, setting.default)
        value = compat.get_input(self.modifier, self._get_identifier(setting))
        value_type = setting.value_type
        match value_type:
            case value_types.Number():
                return min(
                    max(round_to_single(math.degrees(value) if value_type.degrees else value), value_type.low),
                    value_type.high,
                )
            case value_types.Choice():
                return value_type.options[value]
            case value_types.Color():
                return working_color_to_hex(list(value))
            case value_types.Direction():
                return tuple(map(round_to_single, value))
            case value_types.DataName():
                return value.name if value else ""
        return value

    def __setitem__(self, key: str | Setting, value: Any) -> None:
        setting = as_setting(key)
        compat.set_input(self.modifier, self._get_identifier(setting), to_socket_value(setting, setting.read(value)))

    def get_object(self, key: str | Setting) -> Object | None:
        """Return an input's object itself, since a name can belong to a linked one and a local one."""
        found: Object | None = compat.get_input(self.modifier, self._get_identifier(as_setting(key)))
        return found

    def set_object(self, key: str | Setting, value: Object | None) -> None:
        compat.set_input(self.modifier, self._get_identifier(as_setting(key)), value)

    def is_animated(self, key: str | Setting) -> bool:
        """Return whether an input has keyframes or a driver."""
        owner = self.modifier.id_data
        path = self.get_path(key)
        return any(find(owner, path) for find in (keyframes.find_fcurve, keyframes.find_strip, keyframes.find_driver))

    @staticmethod
    def to_keyframe_value(key: str | Setting, value: float) -> float:
        """Convert a recipe's value to the number that a keyframe holds."""
        return float(to_socket_value(as_setting(key), value))

    def get_slot(self, key: str | Setting) -> tuple[Any, str]:
        """Return the input's owner and property name, as `layout.prop` and `keyframe_insert` take them."""
        return compat.get_input_slot(self.modifier, self._get_identifier(as_setting(key)))

    def get_path(self, key: str | Setting) -> str:
        """Return the input's data path from the object."""
        return compat.get_input_path(self.modifier, self._get_identifier(as_setting(key)))

    def _get_identifier(self, setting: Setting) -> str:
        if setting.key not in self.identifiers:
            raise StratalifeError(f"The figure's node group has no {setting.label} input. Press Rebuild.")
        return self.identifiers[setting.key]


def check_data_names(recipe: Recipe) -> None:
    """Raise an error if a recipe names an object or a material that this file lacks."""
    for setting in list_input_settings(recipe.world.kind):
        to_socket_value(setting, recipe[setting.key])


def clear_missing_data_names(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings, by key, with no object or material where they name one that this file lacks. Warn of each."""
    cleared = dict(values)
    for key, name in values.items():
        setting = get_setting(key)
        if not isinstance(setting.value_type, value_types.DataName):
            continue
        try:
            _find_data_block(setting, name)
        except StratalifeError as error:
            warn_user(f"{error} The other settings are applied.")
            cleared[key] = setting.default
            # Without their object, the cells would not be drawn at all.
            if key == "look.cell_object" and values.get("look.cells") == "object":
                cleared["look.cells"] = get_setting("look.cells").default
    return cleared


def get_data_collection_name(value_type: value_types.DataName) -> str:
    """Return the name of the collection in `bpy.data` that holds such data-blocks."""
    return f"{value_type.of}s"


def _find_data_block(setting: Setting, name: str) -> ID | None:
    assert isinstance(setting.value_type, value_types.DataName)
    block: ID | None = getattr(bpy.data, get_data_collection_name(setting.value_type)).get(name)
    if name and block is None:
        raise StratalifeError(f"{setting.key} names {name!r}, but this file has no such {setting.value_type.of}.")
    return block


def as_setting(key: str | Setting) -> Setting:
    """Return the setting that has this key. A setting is returned as it is."""
    return get_setting(key) if isinstance(key, str) else key


def to_socket_value(setting: Setting, value: Any) -> Any:
    """Convert a recipe's value to the value that a node socket holds."""
    match value_type := setting.value_type:
        case value_types.Number():
            return math.radians(value) if value_type.degrees else float(value)
        case value_types.Choice():
            return value_type.options.index(value)
        case value_types.Color():
            return (*hex_to_working_color(value), 1.0)
        case value_types.DataName():
            return _find_data_block(setting, value)
        case value_types.Text():
            return normalize_text(value)
    return value


def round_to_single(value: float) -> float:
    """Round to single precision's digits, to give 0.35 and not 0.3499999940395355. A late generation needs all."""
    if abs(value) > 10_000:
        return value
    return float(np.format_float_positional(np.float32(value), precision=7, fractional=False))


def find_modifier(owner: Object) -> NodesModifier | None:
    """Return the object's Stratalife modifier, whatever it is named."""
    for modifier in owner.modifiers:
        if isinstance(modifier, NodesModifier) and is_ours(modifier.node_group):
            return modifier
    return None


def write_input_identifiers(tree: bpy.types.NodeTree, identifiers: dict[str, str]) -> None:
    tree[IDENTIFIERS] = identifiers


def read_input_identifiers(tree: bpy.types.NodeTree) -> dict[str, str]:
    """Return the identifier of each input that the tree still has, by its setting's key."""
    items: Any = tree.interface.items_tree
    present = {item.identifier for item in items if getattr(item, "in_out", "") == "INPUT"}
    return {key: identifier for key, identifier in tree.get(IDENTIFIERS, {}).items() if identifier in present}
