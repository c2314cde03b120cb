"""Access to the parts of bpy that its type stubs lack, so that other modules can keep Blender's real types."""

from typing import Any, cast

from bpy.types import ID, AnimData, Attribute


def has_custom_property(block: ID, name: str) -> bool:
    return name in cast(Any, block)


def get_animation_data(block: ID) -> AnimData | None:
    animation: AnimData | None = cast(Any, block).animation_data
    return animation


def get_attribute_data(attribute: Attribute) -> Any:
    """Return the collection of an attribute's values, whose type depends on the attribute's data type."""
    return cast(Any, attribute).data
