"""Access to the parts of bpy that its type stubs lack, so that other modules can keep Blender's real types."""

from typing import Any, cast

from bpy.types import ID, AnimData


def has_custom_property(block: ID, name: str) -> bool:
    return name in cast(Any, block)


def get_animation_data(block: ID) -> AnimData | None:
    animation: AnimData | None = getattr(block, "animation_data", None)
    return animation
