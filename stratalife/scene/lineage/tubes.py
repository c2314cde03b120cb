"""The modifier that makes a copy of some records render."""

from typing import Any

from ...formats.colors import hex_to_linear
from .. import compat
from ..nodes.builder.geometry import attribute, set_material, store_attributes
from ..nodes.builder.groups import ensure_node_group, set_outputs
from ..nodes.builder.maths import mix
from ..nodes.builder.sockets import Socket, node
from ..nodes.formulas.spectrum import ancestry_spectrum
from ..nodes.groups.links import tubes
from ..nodes.materials.glow import lit_links

_INPUTS = {"Records": "Geometry", "Radius": "Float", "Color": "Color"}


def add_tubes(owner: Any, radius: float, color: str) -> None:
    modifier = owner.modifiers.new("Tubes", "NODES")
    modifier.node_group = tree = ensure_node_group("Copied Records", "GeometryNodeTree", _fill)
    modifier.show_in_editmode = False
    identifiers = {item.name: item.identifier for item in tree.interface.items_tree}
    compat.set_input(modifier, identifiers["Radius"], radius)
    compat.set_input(modifier, identifiers["Color"], (*hex_to_linear(color), 1.0))


def _fill(tree: Any) -> None:
    tree.is_modifier = True
    for name, kind in _INPUTS.items():
        tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    records, radius, color = map(Socket, tree.nodes.new("NodeGroupInput").outputs[: len(_INPUTS)])
    depth = attribute("depth")
    curves = store_attributes(node("GeometryNodeMeshToCurve", records), radius=radius * mix(0.2, 1, depth))
    set_outputs(
        {
            "Tubes": set_material(
                tubes(store_attributes(curves, light=ancestry_spectrum(depth, 1, color)), 6), lit_links()
            )
        }
    )
