"""The modifier that makes a copy of some records render."""

from typing import Any

from ...formats.colors import linear
from .. import compat
from ..formulas.spectrum import ancestry_spectrum
from ..materials.glow.cells import lit_links
from ..nodes.geometry import attribute, paint, store
from ..nodes.groups import node_tree, set_outputs
from ..nodes.maths import mix
from ..nodes.sockets import Socket, node
from .links import tubes

_INPUTS = {"Records": "Geometry", "Radius": "Float", "Color": "Color"}


def add_tubes(owner: Any, radius: float, color: str) -> None:
    modifier = owner.modifiers.new("Tubes", "NODES")
    modifier.node_group = tree = node_tree("Copied Records", "GeometryNodeTree", _fill)
    modifier.show_in_editmode = False
    identifiers = {item.name: item.identifier for item in tree.interface.items_tree}
    compat.set_input(modifier, identifiers["Radius"], radius)
    compat.set_input(modifier, identifiers["Color"], (*linear(color), 1.0))


def _fill(tree: Any) -> None:
    tree.is_modifier = True
    for name, kind in _INPUTS.items():
        tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    records, radius, color = map(Socket, tree.nodes.new("NodeGroupInput").outputs[: len(_INPUTS)])
    depth = attribute("depth")
    curves = store(node("GeometryNodeMeshToCurve", records), radius=radius * mix(0.2, 1, depth))
    set_outputs({"Tubes": paint(tubes(store(curves, light=ancestry_spectrum(depth, 1, color)), 6), lit_links())})
