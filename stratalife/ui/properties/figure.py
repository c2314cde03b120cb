"""A figure's properties in the sidebar."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe.presets.catalog import load_recipe
from ...recipe.schema import value_types
from ...recipe.schema.export_settings import EXPORT_KEYS
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.run_settings import OWN_MESH
from ...recipe.schema.scene_settings import RESOLUTION_RANGE, TIMING_NAMES
from ...recipe.worlds.registry import WORLD_TYPES, get_sides
from ...recipe.worlds.surface import SHAPE_PRESETS
from ...recipe.worlds.world_type import Side
from ...scene.blender.colors import hex_to_working_color, working_color_to_hex
from ...scene.editing.change import change_figure
from ...scene.stage.render_settings import apply_render_settings, read_render_settings
from ...scene.storage.inputs import CAPTION_KEYS
from .draft import Draft
from .fields import apply_settings, get_display_scale, get_property_name, make_draft_accessors, make_setting_property
from .rule import RULE_PROPERTIES
from .shots import SHOT_PROPERTIES
from .slots import SLOT_PROPERTIES

MAX_PALETTE_COLORS = 12

# Edits to these settings wait in the draft until the figure is restarted, or they are committed.
_DRAFT_KEYS = [
    "world.edges",
    "world.axis",
    "world.shift",
    "start.kind",
    "start.density",
    "start.region",
    "start.fill",
    "run.spontaneous",
    "run.lower_limit",
    "run.upper_limit",
    "run.autospawn",
    "run.seed",
    "run.generations",
    "run.keep",
    *(f"spread.{name}" for name in ("chance", "irregularity", "scale", "recovery", "coverage")),
]
TIMING_KEYS = [f"playback.{name}" for name in TIMING_NAMES if name != "speed"]
# Edits to these settings apply at once, through `adjust_settings`, which updates the mesh or the scene to match.
IMMEDIATE_KEYS = [
    "look.finish",
    "look.background",
    "look.links",
    "view.resolve",
    *CAPTION_KEYS,
    "mask.reveal",
    "highlight.mode",
    "family.source",
    "family.mixing",
    "playback.chart",
    *TIMING_KEYS,
    "film.fade",
    "film.font",
    *(key for key in EXPORT_KEYS if not key.startswith("view.")),
]


def _make_draft_property(key: str) -> Any:
    """Return the property for one of `_DRAFT_KEYS`."""
    setting = get_setting(key)
    value_type = setting.value_type
    scale = get_display_scale(key)

    def read(draft: Draft) -> Any:
        if isinstance(value_type, value_types.Choice):
            return value_type.options.index(draft[key])
        return draft[key] * scale

    def write(draft: Draft, value: Any) -> None:
        if isinstance(value_type, value_types.Choice):
            draft[key] = value_type.options[value]
        elif isinstance(value, float):
            # Rounding to six digits undoes single precision, so that typing 0.3 gives the same run as 0.3 in a recipe.
            draft[key] = float(f"{value / scale:.6g}")
        else:
            draft[key] = value

    return make_setting_property(setting, **make_draft_accessors(read, write, fallback=0))


def _make_side_property(axis: int, side: Side) -> Any:
    """Return the property for one of the numbers in `world.size`."""

    def read(draft: Draft) -> int:
        size = draft["world.size"]
        return int(size[axis]) if axis < len(size) else 1

    def write(draft: Draft, value: int) -> None:
        draft["world.size"] = [value if index == axis else length for index, length in enumerate(draft["world.size"])]

    return bpy.props.IntProperty(
        name=side.label,
        description=get_setting("world.size").tooltip,
        min=side.minimum,
        max=side.maximum,
        soft_max=128,
        **make_draft_accessors(read, write, fallback=side.minimum),
    )


def _make_shape_property() -> Any:
    """Return the property for `world.shape`. A built-in shape brings the size of its preset."""
    setting = get_setting("world.shape")
    assert isinstance(setting.value_type, value_types.Choice)
    shapes = setting.value_type.options

    def write(draft: Draft, index: int) -> None:
        draft["world.shape"] = shapes[index]
        if shapes[index] == draft.figure.stored_recipe.world.shape:
            draft.discard(["world.size"])
        elif shapes[index] != OWN_MESH:
            draft["world.size"] = get_sides(load_recipe(SHAPE_PRESETS[shapes[index]]))

    accessors = make_draft_accessors(lambda draft: shapes.index(draft["world.shape"]), write, fallback=0)
    return make_setting_property(setting, **accessors)


def _make_speed_property() -> Any:
    def write(draft: Draft, speed: float) -> None:
        if not draft.figure.playback.is_edited:
            # A property cannot report an error, so a speed that is too slow for Blender's timeline is ignored.
            with suppress(StratalifeError):
                change_figure(draft.figure, {"playback.speed": max(speed, 0.01)})

    accessors = make_draft_accessors(lambda draft: draft.figure.playback.speed, write, fallback=6)
    return make_setting_property(get_setting("playback.speed"), **accessors)


def _make_immediate_property(key: str) -> Any:
    """Return the property for one of `IMMEDIATE_KEYS`."""
    setting = get_setting(key)
    value_type = setting.value_type

    def make_accessors(to_blender: Callable[[Any], Any], from_blender: Callable[[Any], Any]) -> dict[str, Any]:
        return make_draft_accessors(
            lambda draft: to_blender(draft.figure.get_setting(key)),
            lambda draft, value: apply_settings(draft, {key: from_blender(value)}),
            fallback=to_blender(setting.default),
        )

    if isinstance(value_type, value_types.Choice):
        options = value_type.options
        return make_setting_property(setting, **make_accessors(options.index, lambda index: options[index]))
    if isinstance(value_type, value_types.Color):
        return _make_color_property(
            setting.label, setting.tooltip, make_accessors(hex_to_working_color, working_color_to_hex)
        )
    if isinstance(value_type, value_types.Number):
        return make_setting_property(setting, **make_accessors(float, lambda value: round(value, 4)))
    if isinstance(value_type, value_types.Integer):
        return make_setting_property(setting, **make_accessors(int, int))
    if isinstance(value_type, value_types.Text):
        subtype: Any = "FILE_PATH" if key == "film.font" else "NONE"
        accessors = make_accessors(str, str)
        return bpy.props.StringProperty(name=setting.label, description=setting.tooltip, subtype=subtype, **accessors)
    return bpy.props.BoolProperty(name=setting.label, description=setting.tooltip, **make_accessors(bool, bool))


def _make_color_property(label: str, tooltip: str, accessors: dict[str, Any]) -> Any:
    return bpy.props.FloatVectorProperty(name=label, description=tooltip, subtype="COLOR", min=0, max=1, **accessors)


def _make_palette_property(index: int) -> Any:
    """Return the property for one colour of the founders' palette. Past the palette's end it reads as black."""

    def read(draft: Draft) -> Sequence[float]:
        palette = draft.figure.stored_recipe.family.palette
        return hex_to_working_color(palette[index]) if index < len(palette) else (0, 0, 0)

    def write(draft: Draft, color: Sequence[float]) -> None:
        palette = draft.figure.stored_recipe.family.palette
        apply_settings(
            draft, {"family.palette": [*palette[:index], working_color_to_hex(color), *palette[index + 1 :]]}
        )

    accessors = make_draft_accessors(read, write, fallback=(0, 0, 0))
    return _make_color_property("Palette Color", get_setting("family.palette").tooltip, accessors)


def _make_render_property(key: str, property_type: Callable[..., Any], **options: Any) -> Any:
    """Return the property for a render setting. Unlike Blender's own, it updates the staged camera and the ground."""
    setting = get_setting(key)
    accessors = make_draft_accessors(
        lambda draft: read_render_settings(bpy.context.scene)[setting.name],
        lambda draft, value: apply_render_settings(bpy.context.scene, **{setting.name: value}),
        fallback=setting.default,
    )
    return property_type(name=setting.label, description=setting.tooltip, **options, **accessors)


class FigureProperties(bpy.types.PropertyGroup):
    """`Object.stratalife`. Its properties store nothing: they read and write the figure, its draft or the scene."""

    __annotations__ = {
        **{get_property_name(key): _make_draft_property(key) for key in _DRAFT_KEYS},
        **{get_property_name(key): _make_immediate_property(key) for key in IMMEDIATE_KEYS},
        **SHOT_PROPERTIES,
        **SLOT_PROPERTIES,
        "resolution": _make_render_property(
            "render.resolution",
            bpy.props.IntVectorProperty,
            size=2,
            min=RESOLUTION_RANGE.low,
            max=RESOLUTION_RANGE.high,
        ),
        "transparent": _make_render_property("render.transparent", bpy.props.BoolProperty),
        **{f"palette_{index}": _make_palette_property(index) for index in range(MAX_PALETTE_COLORS)},
        **{
            side.name: _make_side_property(axis, side)
            for world_type in WORLD_TYPES.values()
            for axis, side in enumerate(world_type.sides)
        },
        "world_shape": _make_shape_property(),
        "speed": _make_speed_property(),
        **RULE_PROPERTIES,
    }
