"""The modifier that draws a copy of some records as tubes, so that it shows in renders."""

from typing import Any, cast

from bpy.types import GeometryNodeTree, NodesModifier, NodeTree, Object

from ..blender import compat
from ..blender.colors import hex_to_working_color
from ..nodes.builder.geometry import attribute, set_material, store_attributes
from ..nodes.builder.groups import ensure_node_group, set_outputs
from ..nodes.builder.maths import mix
from ..nodes.builder.sockets import Socket, node
from ..nodes.formulas.spectrum import ancestry_spectrum
from ..nodes.groups.links import tubes
from ..nodes.materials.glow import lit_links

_INPUTS = {"Records": "Geometry", "Radius": "Float", "Color": "Color"}


def add_tubes(owner: Object, radius: float, color: str) -> None:
    """Add the modifier to an object whose mesh is a copy of records and links. The colour is a hex code."""
    modifier = cast(NodesModifier, owner.modifiers.new("Tubes", "NODES"))
    tree = ensure_node_group("Copied Records", "GeometryNodeTree", _fill_tree)
    modifier.node_group = tree
    modifier.show_in_editmode = False
    identifiers = {item.name: item.identifier for item in cast(Any, tree.interface.items_tree)}
    compat.set_input(modifier, identifiers["Radius"], radius)
    compat.set_input(modifier, identifiers["Color"], (*hex_to_working_color(color), 1.0))


def _fill_tree(tree: NodeTree) -> None:
    cast(GeometryNodeTree, tree).is_modifier = True
    for name, socket_type in _INPUTS.items():
        tree.interface.new_socket(name, socket_type=cast(Any, f"NodeSocket{socket_type}"))
    records, radius, color = map(Socket, tree.nodes.new("NodeGroupInput").outputs[: len(_INPUTS)])

    depth = attribute("depth")
    curves = store_attributes(node("GeometryNodeMeshToCurve", records), radius=radius * mix(0.2, 1, depth))
    curves = store_attributes(curves, light=ancestry_spectrum(depth, 1, color))
    set_outputs({"Tubes": set_material(tubes(curves, 6, False), lit_links())})
