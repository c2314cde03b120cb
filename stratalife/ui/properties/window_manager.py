"""The sidebar's choices that belong to no figure. They last only while Blender is open."""

from collections.abc import Sequence
from typing import Any

import bpy

from ..operators.overgrow import growth_property
from ..operators.render import quality_property, video_format_property
from ..operators.surfaces import keep_object_property
from ..previews.patterns import list_pattern_items
from ..previews.presets import get_chosen_preset, list_group_items, list_items_in_group, list_preset_items


def _get_number(items: Sequence[tuple[Any, ...]], name: str) -> int:
    return next(int(item[-1]) for item in items if item[0] == name)


class WindowManagerProperties(bpy.types.PropertyGroup):
    pattern: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Pattern",
        description="The pattern to place or start from",
        items=lambda self, context: list_pattern_items(),
    )
    turns: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Quarter Turns", description="Turn the pattern clockwise before placing it", min=0, max=3
    )
    preset: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Preset", description="The chosen preset", items=lambda self, context: list_preset_items()
    )
    preset_group: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Group",
        description="The kind of presets to choose from",
        items=lambda self, context: list_group_items(),
        get=lambda self: _get_number(list_group_items(), get_chosen_preset(bpy.context).group),
        set=lambda self, number: setattr(self, "preset", list_items_in_group(list_group_items()[number][0])[0][0]),
    )
    preset_in_group: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Preset",
        description="Click to see all presets of this group",
        items=lambda self, context: list_items_in_group(get_chosen_preset(bpy.context).group),
        get=lambda self: _get_number(list_preset_items(), get_chosen_preset(bpy.context).name),
        set=lambda self, number: setattr(self, "preset", next(x[0] for x in list_preset_items() if x[-1] == number)),
    )
    masks: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Vary Neighbours Too", description="Let Find Rules change which neighbours count"
    )
    keep_object: keep_object_property()  # type: ignore[valid-type]
    growth: growth_property()  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]
    video_format: video_format_property(with_sequences=True)  # type: ignore[valid-type]
    shot_index: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Shot", description="Show this shot's camera and caption", min=0
    )
