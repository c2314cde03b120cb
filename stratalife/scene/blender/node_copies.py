"""Copying a material's nodes into a group. Blender has an operator for it, which needs a node editor."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Node, NodeTree

_NESTED = ("color_ramp", "mapping", "texture_mapping", "color_mapping", "image_user")
"""The settings of a node that are structs of their own."""


def copy_nodes(source: NodeTree, target: NodeTree) -> dict[Node, Node]:
    """Add copies of a tree's nodes and links to another, without frames and outputs. Return each node's copy."""
    originals: list[Any] = [each for each in source.nodes if each.outputs]
    copies: dict[Any, Any] = {each: target.nodes.new(each.bl_idname) for each in originals}
    for original, copy in copies.items():
        _copy_properties(original, copy, {*bpy.types.Node.bl_rna.properties.keys()} - {"location", "label", "mute"})
        if hasattr(original, "paired_output") and original.paired_output:
            copy.pair_with_output(copies[original.paired_output])
        for side in ("inputs", "outputs"):
            for old, new in zip(getattr(original, side), getattr(copy, side), strict=False):
                if hasattr(old, "default_value") and old.type == new.type:
                    new.default_value = old.default_value
    for link in source.links:
        if link.to_node in copies and not link.is_muted:
            start = copies[link.from_node].outputs[link.from_node.outputs[:].index(link.from_socket)]
            target.links.new(start, copies[link.to_node].inputs[link.to_node.inputs[:].index(link.to_socket)])
    return copies


def describe_settings(struct: Any) -> list[object]:
    """Return a node's images, ramps and curves as plain values."""
    values: list[object] = []
    for name, definition in struct.bl_rna.properties.items():
        value = getattr(struct, name) if name != "parent" else None
        if isinstance(value, bpy.types.ID):
            values.append(value.name)
        elif name in _NESTED and definition.type == "POINTER":
            values.append(describe_settings(value))
        elif name in ("elements", "curves", "points") and definition.type == "COLLECTION":
            values += map(describe_settings, value)
        elif definition.type in ("FLOAT", "ENUM") and not isinstance(struct, Node):
            values.append(value[:] if getattr(definition, "is_array", False) else value)
    return values


def _copy_properties(source: Any, target: Any, skipped: set[str]) -> None:
    for name, definition in source.bl_rna.properties.items():
        if name in skipped:
            continue
        value = getattr(source, name)
        if name in _NESTED and definition.type == "POINTER":
            _copy_properties(value, getattr(target, name), {"rna_type"})
        elif name in ("elements", "curves", "points") and definition.type == "COLLECTION":
            _copy_items(value, getattr(target, name))
        elif not definition.is_readonly and definition.type != "COLLECTION":
            # An option may be one that the node offers only once another is set, or not in this Blender.
            with suppress(TypeError):
                setattr(target, name, value)
    if isinstance(target, bpy.types.CurveMapping):
        target.update()


def _copy_items(source: Any, target: Any) -> None:
    """Copy a ramp's stops, a mapping's curves or a curve's points."""
    while len(target) > len(source):
        target.remove(target[-1])
    while len(target) < len(source):
        target.new(*(1.0, 1.0)[: len(target.bl_rna.functions["new"].parameters) - 1])
    # Stops sort themselves as they are moved, so those that are still to be set wait at the far end.
    if isinstance(target[0], bpy.types.ColorRampElement):
        target.foreach_set("position", [1.0] * len(target))
    for index, item in enumerate(source):
        _copy_properties(item, target[index], {"rna_type"})
