"""The sidebar's choices that belong to no figure. They last only while Blender is open."""

import bpy

from ..operators.render import quality_property, video_format_property
from ..previews.patterns import list_pattern_items
from ..previews.presets import list_preset_items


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
        name="Preset", description="Click to see all presets", items=lambda self, context: list_preset_items()
    )
    masks: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Search Neighbourhoods Too", description="Let Find Rules change which neighbours count"
    )
    quality: quality_property()  # type: ignore[valid-type]
    video_format: video_format_property()  # type: ignore[valid-type]
    shot_index: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Shot", description="Show this shot's camera and caption", min=0
    )
