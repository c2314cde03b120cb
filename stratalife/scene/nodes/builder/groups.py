"""Python functions as node groups and materials, built once for each .blend file."""

import functools
import inspect
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args

import bpy
from bpy.types import ID, NodeTree

from ...blender import compat
from ...blender.ownership import Ledger, is_editable
from ...storage.marks import MARK, VERSION
from .layout import arrange_nodes
from .parts import FONT, Fingerprints
from .sockets import Socket, build_in, connect, get_current_tree, get_socket_type, node
from .solid_colors import follow_setting

_fingerprints: ContextVar[Fingerprints | None] = ContextVar("fingerprints", default=None)
"""Shared by the parts of one build, which would otherwise each go over all the groups that they use."""

# The annotations for the parameters of a `group` function. Each names the type of the group's input.
Bool = Annotated[Socket, "NodeSocketBool"]
Color = Annotated[Socket, "NodeSocketColor"]
Float = Annotated[Socket, "NodeSocketFloat"]
Geometry = Annotated[Socket, "NodeSocketGeometry"]
Int = Annotated[Socket, "NodeSocketInt"]
Material = Annotated[Socket, "NodeSocketMaterial"]
String = Annotated[Socket, "NodeSocketString"]
Vector = Annotated[Socket, "NodeSocketVector"]

Outputs = Socket | dict[str, Socket]

_P = ParamSpec("_P")
_Data = TypeVar("_Data", bound=ID)


def group(formula: Callable[..., Outputs]) -> Callable[..., Socket]:
    """Make a function into a node group, whose inputs are its parameters. Calling it adds a group node.

    The function returns one socket, or several by name. Users see its name, its parameters and those keys in the
    node editor, and the first line of its docstring as the group's tooltip.
    """
    signature = inspect.signature(formula)

    def fill(tree: NodeTree) -> None:
        tree.description = (formula.__doc__ or "").partition("\n")[0].replace("`", "")
        for name, parameter in signature.parameters.items():
            tree.interface.new_socket(_to_title(name), socket_type=get_args(parameter.annotation)[1])
        inputs = tree.nodes.new("NodeGroupInput").outputs
        result = formula(*(Socket(inputs[_to_title(name)]) for name in signature.parameters))
        set_outputs(result if isinstance(result, dict) else {"Result": result})

    @functools.wraps(formula)
    def add_group_node(*args: Any, **kwargs: Any) -> Socket:
        tree_type = get_current_tree().bl_idname
        tree = ensure_node_group(_to_title(formula.__name__), tree_type, fill)
        values = signature.bind(*args, **kwargs).arguments.values()
        return node(tree_type.replace("Tree", "Group"), *values, node_tree=tree)

    return add_group_node


def in_own_group(name: str) -> Callable[[Callable[_P, Socket]], Callable[_P, Socket]]:
    """Put the nodes that each call makes in a new group of this name. Outer sockets that they use become its inputs.

    Blender goes over a whole tree at every change to it, so a large one is slow to build, as well as hard to read.
    """

    def decorate(add_nodes: Callable[_P, Socket]) -> Callable[_P, Socket]:
        @functools.wraps(add_nodes)
        def add_group_node(*args: _P.args, **kwargs: _P.kwargs) -> Socket:
            tree = bpy.data.node_groups.new(to_data_name(name), "GeometryNodeTree")
            with build_in(tree) as build:
                set_outputs({"Result": add_nodes(*args, **kwargs)})
            arrange_nodes(tree)
            return node("GeometryNodeGroup", *map(Socket, build.inputs_by_outer_socket), node_tree=tree)

        return add_group_node

    return decorate


def material(
    shared: dict[str, Any] | None = None, is_lamp: bool = False, suffix: str = "", **properties: Any
) -> Callable[[Callable[[], Outputs]], Callable[[], bpy.types.Material]]:
    """Make a function that returns a shader into one that returns a material with these properties.

    The material is named after the function and the suffix, and is built the first time that it is asked for.
    Cycles samples the front of its faces as a light only if it `is_lamp`. A function whose shader depends on the
    render engine returns one for "CYCLES" and one for "EEVEE". `follows` is the setting whose colour it takes in Solid
    shading; a material with a `diffuse_color` of its own does not get the shared one.
    """

    def decorate(add_shader: Callable[[], Outputs]) -> Callable[[], bpy.types.Material]:
        def build(new_material: bpy.types.Material) -> None:
            tree = compat.ensure_node_tree(new_material)
            tree.nodes.clear()
            with build_in(tree):
                shaders = add_shader()
                for target, shader in (shaders if isinstance(shaders, dict) else {"ALL": shaders}).items():
                    node("ShaderNodeOutputMaterial", shader, target=target)
            arrange_nodes(tree)
            values = (shared or {}) | ({"follows": None} if "diffuse_color" in properties else {}) | properties
            key = values.pop("follows", None)
            for name, value in values.items():
                setattr(new_material, name, value)
            if key:
                follow_setting(new_material, key)
            if hasattr(new_material, "cycles"):
                # By default Cycles treats every glowing face as a lamp: eight times the time on large figures.
                new_material.cycles.emission_sampling = "FRONT" if is_lamp else "NONE"

        def ensure_material() -> bpy.types.Material:
            name = _to_title(add_shader.__name__) + suffix
            return _find_or_build(bpy.data.materials, name, build)

        return ensure_material

    return decorate


def ensure_node_group(name: str, tree_type: str, fill: Callable[[NodeTree], None]) -> NodeTree:
    """Return the file's group that was built under this name. If there is none, `fill` builds it."""

    def build(tree: NodeTree) -> None:
        with build_in(tree):
            fill(tree)
        arrange_nodes(tree)

    return _find_or_build(bpy.data.node_groups, name, build, tree_type)


def find_geometry_group(name: str, fingerprints: Fingerprints) -> NodeTree | None:
    """Return the file's unedited group that was built under this name, if it has one."""
    return _find_unedited(bpy.data.node_groups, _make_mark(name, "GeometryNodeTree"), fingerprints)


def to_data_name(name: str) -> str:
    return f"Stratalife {name}"


def set_outputs(outputs: dict[str, Socket]) -> None:
    """Give the current tree these outputs, by name."""
    tree = get_current_tree()
    for name, socket in outputs.items():
        tree.interface.new_socket(name, in_out="OUTPUT", socket_type=get_socket_type(socket.output))
    targets = tree.nodes.new("NodeGroupOutput").inputs
    for name, socket in outputs.items():
        connect(targets[name], socket)


def is_current(tree: NodeTree, name: str) -> bool:
    """Return whether this VERSION built a group under this name. It may have been copied or edited since."""
    return bool(tree.get(MARK) == _make_mark(name, tree.bl_idname))


def has_missing_parts(tree: NodeTree) -> bool:
    """Return whether a group or a material that the tree used has been deleted."""
    nodes = cast(Any, tree.nodes)
    groups = {node.node_tree for node in nodes if node.type == "GROUP"}
    material_inputs = [node.inputs["Material"] for node in nodes if node.bl_idname == "GeometryNodeSetMaterial"]
    lacks_material = any(not (socket.is_linked or socket.default_value) for socket in material_inputs)
    return lacks_material or None in groups or any(map(has_missing_parts, groups))


def _find_or_build(collection: Any, name: str, build: Callable[[_Data], None], *new_args: str) -> _Data:
    """Return our unedited data-block that is marked with this name, or else make, build and mark one."""
    mark = _make_mark(name, *new_args)
    fingerprints = _fingerprints.get() or Fingerprints()
    data: _Data | None = _find_unedited(collection, mark, fingerprints)
    if data:
        return data

    data = cast(_Data, collection.new(to_data_name(name), *new_args))
    token = _fingerprints.set(fingerprints)
    try:
        build(data)
    finally:
        _fingerprints.reset(token)
    data[MARK] = mark
    Ledger(data).write("name", data.name)
    fingerprints.record(data)
    return data


def _find_unedited(collection: Iterable[_Data], mark: str, fingerprints: Fingerprints) -> _Data | None:
    # Found by a mark and not by name: users rename things, and names clash when files are appended.
    marked = [data for data in collection if data.get(MARK) == mark and is_editable(data) and data.get(FONT) is None]
    # A copy has the mark too, but not the name that its original was given.
    originals = [data for data in marked if Ledger(data).is_ours("name")] or marked
    return next(filter(fingerprints.is_unedited, sorted(originals, key=lambda data: data.session_uid)), None)


def _make_mark(name: str, *tree_type: str) -> str:
    return " ".join([name, *tree_type, str(VERSION)])


def _to_title(name: str) -> str:
    return name.strip("_").replace("_", " ").title()
