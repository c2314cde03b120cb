"""Objects that are in the scene only while something is worked out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import bpy
from bpy.types import ID, Curves, Mesh, NodesModifier, Object
from mathutils import Matrix

from .builder.groups import set_outputs
from .builder.sockets import Socket, build_in, node


@contextmanager
def add_temporary(name: str, data: ID | None, matrix: Matrix | None = None) -> Iterator[Object]:
    """Add an object to the scene for the length of a block. Its data and its keys go with it."""
    owner = bpy.data.objects.new(name, data)
    try:
        owner.matrix_world = matrix or Matrix.Identity(4)
        bpy.context.scene.collection.objects.link(owner)
        yield owner
    finally:
        animation = owner.animation_data
        bpy.data.batch_remove([owner, *filter(None, [data, animation and animation.action])])


@contextmanager
def add_node_object(name: str, data: Mesh | Curves, build: Callable[[Socket], Socket]) -> Iterator[Object]:
    """Add a temporary object whose nodes are what `build` makes of its own geometry."""
    tree: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    try:
        tree.interface.new_socket("Geometry", socket_type="NodeSocketGeometry")
        with build_in(tree):
            set_outputs({"Geometry": build(node("NodeGroupInput"))})
        with add_temporary(name, data) as owner:
            cast(NodesModifier, owner.modifiers.new(name, "NODES")).node_group = tree
            yield owner
    finally:
        bpy.data.node_groups.remove(tree)


def evaluate(owner: Object) -> Object:
    return owner.evaluated_get(bpy.context.evaluated_depsgraph_get())
