"""The shapes that cells are drawn as. Each is two units across."""

from typing import Any

from ..nodes.geometry import move, position, shade_smooth
from ..nodes.groups import Float, Geometry, Vector, group
from ..nodes.maths import length, vector
from ..nodes.sockets import Socket, node
from ..tiles import tile_distance


@group
def tile(dome: Float) -> Socket:
    """A rounded square whose edges drop by `dome`, to lie on a curved surface."""
    disc = node("GeometryNodeMeshCircle", 32, 1.0, fill_type="TRIANGLE_FAN")
    x, y, _ = position().xyz()
    flat = position() / tile_distance(x, y)
    return shade_smooth(move(disc, flat - vector(0, 0, dome * length(flat) ** 2)))


@group
def ball() -> Socket:
    """A sphere."""
    return shade_smooth(node("GeometryNodeMeshIcoSphere", 1.0, 3))


@group
def ring() -> Socket:
    """The mark around a picked cell."""
    circle, profile = (node("GeometryNodeCurvePrimitiveCircle", *shape) for shape in [(64, 2.3), (6, 0.075)])
    return node("GeometryNodeCurveToMesh", circle, profile)


@group
def place_instances(cloud: Geometry, shape: Geometry, x: Vector, y: Vector, z: Vector) -> Socket:
    """The shape on each point, with these three axes, which need not be square to each other."""
    matrix: dict[str, Any] = {
        f"Column_{column}_Row_{row}": part
        for column, axis in enumerate([x, y, z, position()], start=1)
        for row, part in enumerate(axis.xyz(), start=1)
    }
    instances = node("GeometryNodeInstanceOnPoints", cloud, Instance=shape)
    return node("GeometryNodeSetInstanceTransform", instances, Transform=node("FunctionNodeCombineMatrix", **matrix))
