"""Python functions as node groups and materials, built once for each file."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import bpy

from .. import compat
from .layout import lay_out
from .sockets import Socket, building, current_tree, feed, node

# Raise this with any change to a tree or material, so that new figures do not reuse older ones.
VERSION = 1
_MARK = "stratalife_part"

Bool = Annotated[Socket, "NodeSocketBool"]
Color = Annotated[Socket, "NodeSocketColor"]
Float = Annotated[Socket, "NodeSocketFloat"]
Geometry = Annotated[Socket, "NodeSocketGeometry"]
Int = Annotated[Socket, "NodeSocketInt"]
Vector = Annotated[Socket, "NodeSocketVector"]

_OUTPUT_TYPES = {"VALUE": "Float", "BOOLEAN": "Bool", "RGBA": "Color"}


def group(formula: Callable[..., Socket | dict[str, Socket]]) -> Callable[..., Socket]:
    """Make a function into a node group, whose inputs are its parameters. Calling it adds a group node.

    The function returns one socket, or several by name.
    """
    signature = inspect.signature(formula)

    def build(tree: Any) -> None:
        tree.description = (formula.__doc__ or "").partition("\n")[0]
        for name, parameter in signature.parameters.items():
            tree.interface.new_socket(_title(name), socket_type=get_args(parameter.annotation)[1])
        inputs = tree.nodes.new("NodeGroupInput").outputs
        result = formula(*(Socket(inputs[_title(name)]) for name in signature.parameters))
        set_outputs(result if isinstance(result, dict) else {"Result": result})

    @functools.wraps(formula)
    def call(*ordered: Any, **named: Any) -> Socket:
        tree_type = current_tree().bl_idname
        tree = node_tree(_title(formula.__name__), tree_type, build)
        values = signature.bind(*ordered, **named).arguments.values()
        return node(tree_type.replace("Tree", "Group"), *values, node_tree=tree)

    return call


def material(**properties: Any) -> Callable[[Callable[[], Socket]], Callable[[], Any]]:
    """Make a function that returns a shader into one that returns a material with these properties."""

    def decorate(shader: Callable[[], Socket]) -> Callable[[], Any]:
        def build(made: Any) -> None:
            compat.with_nodes(made).nodes.clear()
            with building(made.node_tree):
                node("ShaderNodeOutputMaterial", shader())
            lay_out(made.node_tree)
            for name, value in properties.items():
                setattr(made, name, value)
            if hasattr(made, "cycles"):
                # Otherwise Cycles treats every glowing face as a lamp: eight times the time on large figures.
                made.cycles.emission_sampling = "NONE"

        return lambda: _once(bpy.data.materials, _title(shader.__name__), build)

    return decorate


def node_tree(name: str, tree_type: str, fill: Callable[[Any], None]) -> Any:
    def build(tree: Any) -> None:
        with building(tree):
            fill(tree)
        lay_out(tree)

    return _once(bpy.data.node_groups, name, build, tree_type)


def set_outputs(outputs: dict[str, Socket]) -> None:
    tree = current_tree()
    for name, socket in outputs.items():
        kind = _OUTPUT_TYPES.get(socket.output.type, socket.output.type.title())
        tree.interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
    targets = tree.nodes.new("NodeGroupOutput").inputs
    for name, socket in outputs.items():
        feed(targets[name], socket)


def is_ours(data: Any) -> bool:
    return data is not None and _MARK in data


def _once(collection: Any, name: str, build: Callable[[Any], None], *arguments: str) -> Any:
    # Found by a mark and not by name: users rename things, and names clash when files are appended.
    mark = " ".join([name, *arguments, str(VERSION)])
    for data in collection:
        if data.get(_MARK) == mark and data.library is None:
            return data
    data = collection.new(f"Stratalife {name}", *arguments)
    build(data)
    data[_MARK] = mark
    return data


def _title(name: str) -> str:
    return name.strip("_").replace("_", " ").title()
