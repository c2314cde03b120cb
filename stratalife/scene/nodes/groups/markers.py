"""Handing a figure's living cells to the user's nodes.

A figure puts out a marker for each: an instance of nothing, which is neither drawn nor exported.
"""

from typing import Any

import bpy
from bpy.types import NodeTree, Object

from ...storage.marks import is_ours
from ..builder.geometry import attribute, delete, position, sample_index, separate, store_attributes, switch
from ..builder.groups import Float, Geometry, Vector, ensure_node_group, group, is_current, set_outputs
from ..builder.maths import fraction, maximum, normalize, smoothstep
from ..builder.sockets import Socket, node

CELLS_GROUP = "Cells"


@group
def cell_markers(history: Geometry, living: Geometry, shown: Float, normal: Vector, size: Float) -> Socket:
    """An empty instance on each living cell, along its normal and of its size, with the attributes of a mask."""

    def read(name: str, data_type: str = "FLOAT") -> Socket:
        return sample_index(history, attribute(name, data_type), attribute("record", "INT"))

    passed = shown - attribute("generation")
    survives = read("survives")
    eased = smoothstep(0, 1, fraction(shown))
    alive = switch(passed < 0, (passed < 0.99999) * (1 - eased * (1 - survives)), eased * read("newborn"))
    place = sample_index(history, position(), attribute("record", "INT"))
    cells = store_attributes(
        delete(living, maximum(alive < 1e-4, passed < -0.99999)),
        life_alive=alive,
        life_age=(read("age") + eased * survives) * alive,
        life_trail=maximum(alive, passed > -1e-5),
        life_arrival=read("life_arrival"),
        life_family=read("family", "FLOAT_COLOR"),
        life_id=node("ShaderNodeTexWhiteNoise", place) * 2**24,
    )
    rotation = node("FunctionNodeAlignRotationToVector", Vector=normal)
    return node("GeometryNodeInstanceOnPoints", cells, Rotation=rotation, Scale=size)


def ensure_cells_group() -> NodeTree:
    """Return Stratalife Cells, the group that the user adds to their own tree."""

    def fill(tree: NodeTree) -> None:
        tree.description = "A figure's living cells as points"
        tree.interface.new_socket("Figure", socket_type="NodeSocketObject")
        figure = node("GeometryNodeObjectInfo", node("NodeGroupInput"), transform_space="RELATIVE")["Geometry"]
        instances = node("GeometryNodeSeparateComponents", figure)["Instances"]
        markers, _ = separate(instances, attribute("life_alive") > 0, "INSTANCE")
        normal = normalize(node("FunctionNodeTransformDirection", (0, 0, 1), node("GeometryNodeInstanceTransform")))
        x, y, _ = node("GeometryNodeInputInstanceScale").xyz()
        markers = store_attributes(markers, "INSTANCE", life_normal=normal, life_size=((x * y) ** 2) ** 0.25)
        points = node("GeometryNodeInstancesToPoints", markers, Radius=attribute("life_size") / 2)
        facing = attribute("life_normal", "FLOAT_VECTOR")
        set_outputs(
            {
                "Points": node("GeometryNodeSetID", points, ID=attribute("life_id")),
                **{name.title(): attribute(f"life_{name}") for name in ("alive", "age", "trail", "arrival")},
                "Family": attribute("life_family", "FLOAT_COLOR"),
                "Position": position(),
                "Normal": facing,
                "Rotation": node("FunctionNodeAlignRotationToVector", Vector=facing),
                "Size": attribute("life_size"),
            }
        )

    return ensure_node_group(CELLS_GROUP, "GeometryNodeTree", fill)


def is_read_as_cells(figure: Object) -> bool:
    """Return whether a Stratalife Cells node reads a figure, or may, since its input is linked."""
    trees: list[Any] = [each for each in bpy.data.node_groups if each.type == "GEOMETRY" and not is_ours(each)]
    groups = {each for each in bpy.data.node_groups if each.users and is_current(each, CELLS_GROUP)}
    nodes = (
        (each for tree in trees for each in tree.nodes if each.type == "GROUP" and each.node_tree in groups)
        if groups
        else ()
    )
    return any(each.inputs[0].is_linked or each.inputs[0].default_value == figure for each in nodes)
