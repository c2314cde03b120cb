"""What all masks of one figure share: two tables, and the groups that read them.

The groups follow the figure through drivers that only copy numbers. They never read its geometry, since a figure that
follows an object depends on that object's.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import bpy
from bpy.types import ID, Image, NodeTree, Object

from ...engine.arrays import Floats
from ...recipe.schema.recipe import Recipe
from ...recipe.spans import Span
from ...recipe.timelines import make_timelines
from ...recipe.worlds.registry import make_world
from ...tasks import run_task
from ..blender import compat
from ..blender.ownership import Notes, claim, find_claimed, get_role
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure
from ..nodes.builder.groups import has_missing_parts, set_outputs, to_data_name
from ..nodes.builder.layout import arrange_nodes
from ..nodes.builder.sockets import Socket, build_in, connect, node
from ..nodes.builder.tables import list_named_values, make_table
from ..worlds.mask_layout import MaskLayout
from ..worlds.registry import get_display
from .groups import ReadState, shade_mask, store_mask
from .states import lay_out_states, read_state

ATTRIBUTES_ROLE = "mask attributes"
SHADER_ROLE = "mask shader"
REVEAL_ROLE = "mask reveal"
_PART_ROLE = "mask part"
_SHADER_INPUTS = {
    "Softness": "From the cells' own outlines to round blobs",
    "Noise": "How ragged the outlines are",
    "Fade": "For how many more generations Reached rises",
}


class States(NamedTuple):
    rows: Floats
    values: dict[str, float]


def get_mask_layout(recipe: Recipe) -> MaskLayout:
    layout_type = get_display(recipe.world.kind).mask_layout
    assert layout_type
    return layout_type(recipe, make_world(recipe))


def compute_states(recipe: Recipe, span: Span) -> States:
    """It is an error if the span is too large for a mask."""
    timelines = make_timelines(recipe, span)
    numbering = get_mask_layout(recipe).number_cells(timelines.cells)
    return States(lay_out_states(timelines, numbering), numbering.values)


def get_driving_object(tree: NodeTree) -> Object | None:
    """Return the figure that one of these groups follows."""
    animation = get_animation_data(tree)
    variables = [variable for curve in (animation.drivers if animation else ()) for variable in curve.driver.variables]
    owner: Any = variables[0].targets[0].id if variables else None
    return owner if isinstance(owner, Object) else None


def find_group(figure: Figure, role: str) -> NodeTree | None:
    return next(
        (each for each in find_claimed(bpy.data.node_groups, role) if get_driving_object(each) == figure.object), None
    )


def fill_group(tree: NodeTree, inputs: Mapping[str, str], build: Callable[..., dict[str, Socket]]) -> None:
    """Give a group new nodes. Its sockets stay if it has any, so that the links to them do too."""
    tree.animation_data_clear()
    tree.nodes.clear()
    is_new = not tree.interface.items_tree
    for name, socket_type in inputs.items() if is_new else ():
        tree.interface.new_socket(name, socket_type=f"NodeSocket{socket_type}")
    with build_in(tree):
        outputs = build(*map(Socket, tree.nodes.new("NodeGroupInput").outputs[: len(inputs)]))
        if is_new:
            set_outputs(outputs)
        else:
            node("NodeGroupOutput", **outputs)
    arrange_nodes(tree)


def new_group(name: str, tree_type: str, role: str = _PART_ROLE) -> NodeTree:
    return claim(bpy.data.node_groups.new(to_data_name(name), f"{tree_type}NodeTree"), role)  # type: ignore[arg-type]


def drive_values(tree: NodeTree, figure: Figure, values: Mapping[str, float]) -> None:
    """Set a group's named values, and make those that name something of the figure's follow it."""
    inputs = figure.inputs
    animation = get_animation_data(tree) or tree.animation_data_create()
    for name, socket in list_named_values(tree):
        key, suffix = re.fullmatch(r"([^[]*)(.*)", name).groups()
        if name in values:
            connect(socket, float(values[name]))
        elif key in inputs.identifiers or key == "matrix_world":
            path = (
                name
                if key == "matrix_world"
                else compat.get_input_path(inputs.modifier, inputs.identifiers[key]) + suffix
            )
            curve: Any = animation.drivers.find(socket.path_from_id("default_value")) or socket.driver_add(
                "default_value"
            )
            driver = curve.driver
            target = (driver.variables[0] if driver.variables else driver.variables.new()).targets[0]
            if (target.id, target.data_path) != (figure.object, path) or not driver.is_valid:
                driver.type = "SUM"
                target.id = figure.object
                target.data_path = path
                driver.is_valid = True


def update_parts(figure: Figure, states: States | None = None) -> NodeTree:
    """Bring a figure's parts up to date, with new states if given, and return the group that stores the attributes."""
    layout = get_mask_layout(figure.stored_recipe)
    attributes, shader = (find_group(figure, role) for role in (ATTRIBUTES_ROLE, SHADER_ROLE))
    tables = {get_role(image): image for group in (attributes, shader) if group for image in _list_tables(group)}
    is_whole = (
        attributes
        and shader
        and Notes(attributes)["world"] == figure.kind
        and not any(map(_has_lost_parts, (attributes, shader)))
    )

    states_table = tables.get("mask states")
    if states or not (states_table and is_whole):
        states = states or compute_states(figure.stored_recipe, figure.read_span())
        states_table = _replace_table(states_table, "states", *states)
    map_table = tables.get("mask map")
    if not (map_table and Notes(map_table)["key"] == layout.map_key) and (made := run_task(layout.make_map())):
        map_table = _replace_table(map_table, "map", *made)
        Notes(map_table)["key"] = layout.map_key

    if not (attributes and shader and is_whole):
        attributes = _build_attributes(
            attributes or new_group("Life Attributes", "Geometry", ATTRIBUTES_ROLE), layout, states_table
        )
        Notes(attributes)["world"] = figure.kind
        shader = _build_shader(shader or new_group("Mask", "Shader", SHADER_ROLE), layout, states_table, map_table)
    # It is there to be added to a material later.
    shader.use_fake_user = True
    values = {
        name: value for table in (states_table, map_table) if table for name, value in Notes(table)["values"].items()
    }
    for tree in (attributes, shader):
        drive_values(tree, figure, values)
    return attributes


def remove_unused_parts() -> None:
    """Delete the groups, materials and tables of masks that nothing uses any more."""
    data: Any = bpy.data
    used = {get_driving_object(each) for each in find_claimed(data.node_groups, ATTRIBUTES_ROLE) if each.users}
    for shader in find_claimed(data.node_groups, SHADER_ROLE):
        shader.use_fake_user = get_driving_object(shader) in used - {None}
    candidates: list[ID] = [*data.node_groups, *data.materials, *data.images]
    if unused := [each for each in candidates if (get_role(each) or "").startswith("mask") and not each.users]:
        data.batch_remove(unused)
        remove_unused_parts()


def _replace_table(old: Image | None, name: str, rows: Floats, values: Mapping[str, float]) -> Image:
    table = claim(make_table(f".Stratalife {name.title()}", rows), f"mask {name}")
    Notes(table)["values"] = {key: float(value) for key, value in values.items()} | {f"{name} height": table.size[1]}
    if old:
        old_name = old.name
        old.user_remap(table)
        bpy.data.images.remove(old)
        table.name = old_name
    return table


def _list_images(tree: NodeTree) -> Iterator[Image | None]:
    nodes: Any = tree.nodes
    for each in nodes:
        if each.bl_idname in ("ShaderNodeTexImage", "GeometryNodeImageTexture"):
            yield each.image if hasattr(each, "image") else each.inputs["Image"].default_value
    for inner in {each.node_tree for each in nodes if each.type == "GROUP" and get_role(each.node_tree)}:
        yield from _list_images(inner)


def _list_tables(tree: NodeTree) -> Iterator[Image]:
    return filter(None, _list_images(tree))


def _has_lost_parts(tree: NodeTree) -> bool:
    return None in _list_images(tree) or has_missing_parts(tree)


def _make_state_reader(tree_type: str, table: Image) -> ReadState:
    tree = new_group("Cell State", tree_type)
    inputs = dict.fromkeys(["Cell", "Present", "Trail", "Fade", "Height"], "Float")
    fill_group(tree, inputs, lambda *sockets: read_state(table, *sockets))
    return lambda *values: node(f"{tree_type}NodeGroup", *values, node_tree=tree)


def _build_attributes(tree: NodeTree, layout: MaskLayout, states: Image) -> NodeTree:
    read = _make_state_reader("Geometry", states)
    inputs = {"Geometry": "Geometry", "Skin": "Object", "Binding": "Object"}
    fill_group(tree, inputs, lambda *sockets: {"Geometry": store_mask(layout, read, *sockets)})
    return tree


def _build_shader(tree: NodeTree, layout: MaskLayout, states: Image, map_table: Image | None) -> NodeTree:
    read = _make_state_reader("Shader", states)
    fill_group(
        tree, dict.fromkeys(_SHADER_INPUTS, "Float"), lambda *sockets: shade_mask(layout, read, map_table, *sockets)
    )
    tree.description = "Life on this object, as sharp as its cells"
    items: Any = tree.interface.items_tree
    for name, description in _SHADER_INPUTS.items():
        items[name].description = description
        items[name].min_value = 0
        items[name].max_value = 10_000 if name == "Fade" else 1
    return tree
