"""Python functions as node groups and materials, built once for each file."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, ParamSpec, get_args

import bpy

from ... import compat
from .layout import arrange_nodes
from .sockets import Socket, borrowed, build_in, connect, current_tree, get_socket_type, node

# Raise this with any change to a tree or material, so that new figures do not reuse older ones.
VERSION = 2
_MARK = "stratalife_part"

Bool = Annotated[Socket, "NodeSocketBool"]
Color = Annotated[Socket, "NodeSocketColor"]
Float = Annotated[Socket, "NodeSocketFloat"]
Geometry = Annotated[Socket, "NodeSocketGeometry"]
Int = Annotated[Socket, "NodeSocketInt"]
Material = Annotated[Socket, "NodeSocketMaterial"]
String = Annotated[Socket, "NodeSocketString"]
Vector = Annotated[Socket, "NodeSocketVector"]

_P = ParamSpec("_P")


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
        tree = ensure_node_group(_title(formula.__name__), tree_type, build, _get_full_name(formula))
        values = signature.bind(*ordered, **named).arguments.values()
        return node(tree_type.replace("Tree", "Group"), *values, node_tree=tree)

    return call


def in_own_group(step: Callable[_P, Socket]) -> Callable[_P, Socket]:
    """Put the nodes that one call makes in a group of their own. The outer sockets that it uses become its inputs.

    Blender goes over a whole tree at every change to it, so a large one is slow to build, as well as hard to read.
    """

    @functools.wraps(step)
    def call(*ordered: _P.args, **named: _P.kwargs) -> Socket:
        tree = bpy.data.node_groups.new(f"Stratalife {_title(step.__name__)}", "GeometryNodeTree")
        with build_in(tree):
            set_outputs({"Result": step(*ordered, **named)})
        arrange_nodes(tree)
        return node("GeometryNodeGroup", *map(Socket, borrowed.pop(tree, {})), node_tree=tree)

    return call


def material(**properties: Any) -> Callable[[Callable[[], Socket]], Callable[[], Any]]:
    """Make a function that returns a shader into one that returns a material with these properties."""

    def decorate(shader: Callable[[], Socket]) -> Callable[[], Any]:
        def build(made: Any) -> None:
            compat.ensure_node_tree(made).nodes.clear()
            with build_in(made.node_tree):
                node("ShaderNodeOutputMaterial", shader())
            arrange_nodes(made.node_tree)
            for name, value in properties.items():
                setattr(made, name, value)
            if hasattr(made, "cycles"):
                # Otherwise Cycles treats every glowing face as a lamp: eight times the time on large figures.
                made.cycles.emission_sampling = "NONE"

        return lambda: _once(bpy.data.materials, _get_full_name(shader), _title(shader.__name__), build)

    return decorate


def ensure_node_group(name: str, tree_type: str, fill: Callable[[Any], None], key: str = "") -> Any:
    def build(tree: Any) -> None:
        with build_in(tree):
            fill(tree)
        arrange_nodes(tree)

    return _once(bpy.data.node_groups, key or name, name, build, tree_type)


def set_outputs(outputs: dict[str, Socket]) -> None:
    tree = current_tree()
    for name, socket in outputs.items():
        tree.interface.new_socket(name, in_out="OUTPUT", socket_type=get_socket_type(socket.output))
    targets = tree.nodes.new("NodeGroupOutput").inputs
    for name, socket in outputs.items():
        connect(targets[name], socket)


def is_ours(data: Any) -> bool:
    return data is not None and _MARK in data


def is_outdated(data: Any) -> bool:
    return int(data[_MARK].rpartition(" ")[2]) < VERSION


def has_missing_parts(tree: Any) -> bool:
    """Whether a group or a material that it used has been deleted."""
    groups = {each.node_tree for each in tree.nodes if each.type == "GROUP"}
    painted = [each.inputs["Material"] for each in tree.nodes if each.bl_idname == "GeometryNodeSetMaterial"]
    unpainted = any(not (socket.is_linked or socket.default_value) for socket in painted)
    return unpainted or None in groups or any(map(has_missing_parts, groups))


def mark_all_outdated() -> None:
    """What has been built stays for those that use it, but counts as an earlier version's."""
    for data in [*bpy.data.node_groups, *bpy.data.materials]:
        if is_ours(data) and data.library is None:
            data[_MARK] = f"{data[_MARK].rpartition(' ')[0]} 0"


def _once(collection: Any, key: str, name: str, build: Callable[[Any], None], *arguments: str) -> Any:
    # Found by a mark and not by name: users rename things, and names clash when files are appended.
    mark = " ".join([key, *arguments, str(VERSION)])
    for data in collection:
        if data.get(_MARK) == mark and data.library is None:
            return data
    data = collection.new(f"Stratalife {name}", *arguments)
    build(data)
    data[_MARK] = mark
    return data


def _title(name: str) -> str:
    return name.strip("_").replace("_", " ").title()


def _get_full_name(function: Callable[..., object]) -> str:
    """Return its module and name, without the package's own name, which depends on how Stratalife is installed."""
    return f"{function.__module__.rpartition('stratalife.')[2]}.{function.__qualname__}"
