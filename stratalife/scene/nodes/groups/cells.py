"""The shapes that cells are drawn as. Each is two units across."""

import math

from ..builder.geometry import (
    attribute,
    position,
    set_position,
    shade_smooth,
    switch,
    transform,
)
from ..builder.groups import Bool, Float, Geometry, Vector, group
from ..builder.maths import absolute, floor, length, maximum, normalize, vector
from ..builder.sockets import Socket, node
from ..formulas.tiles import tile_distance


@group
def tile(dome: Float) -> Socket:
    """A rounded square whose edges drop by `dome`, to lie on a curved surface."""
    disc = node("GeometryNodeMeshCircle", 32, 1.0, fill_type="TRIANGLE_FAN")
    x, y, _ = position().xyz()
    flat = position() / tile_distance(x, y)
    return shade_smooth(set_position(disc, flat - vector(0, 0, dome * length(flat) ** 2)))


@group
def plain_tile(corners: Float, solid: Bool) -> Socket:
    """A tile of few faces, for exports: a square, or one with its corners cut."""
    flat = node("GeometryNodeMeshCircle", corners, 1.0, fill_type="NGON")
    prism = transform(node("GeometryNodeMeshCylinder", corners, Radius=1, Depth=0.5), Translation=(0, 0, 0.1))
    turned = transform(switch(solid, flat, prism), Rotation=vector(0, 0, math.pi / corners))
    x, y, z = position().xyz()
    longer = maximum(absolute(x), absolute(y))
    # Moving corners outward along a side makes the cut ones short.
    spread = (absolute(position()) / longer).xyz()
    return set_position(turned, vector(x / longer * spread[0] ** -0.6, y / longer * spread[1] ** -0.6, z))


@group
def slab() -> Socket:
    """A tile with some thickness and rounded edges, to catch the light."""
    x, y, z = position().xyz()
    horizontal = vector(x, y, 0)
    outline = normalize(horizontal) / tile_distance(*normalize(horizontal).xyz()[:2])
    swollen = outline * length(horizontal) ** 0.25 + vector(0, 0, z / maximum(absolute(z), 1e-4) ** 0.5 * 0.3 + 0.1)
    return shade_smooth(set_position(node("GeometryNodeMeshUVSphere", 32, 10, 1.0), swollen))


@group
def ball() -> Socket:
    """A sphere."""
    return shade_smooth(node("GeometryNodeMeshIcoSphere", 1.0, 3))


@group
def ring() -> Socket:
    """The mark around a picked cell."""
    circle = node("GeometryNodeCurvePrimitiveCircle", 64, 2.3)
    profile = node("GeometryNodeCurvePrimitiveCircle", 6, 0.075)
    return node("GeometryNodeCurveToMesh", circle, profile)


@group
def place_instances(cloud: Geometry, shape: Geometry, x: Vector, y: Vector, z: Vector) -> Socket:
    """The shape on each point, with these three axes, which need not be square to each other."""
    return _set_axes(node("GeometryNodeInstanceOnPoints", _identify(cloud), Instance=shape), x, y, z)


@group
def place_variants(cloud: Geometry, shapes: Geometry, variant: Float, x: Vector, y: Vector, z: Vector) -> Socket:
    """As Place Instances, but each point gets one of several shapes, by its number."""
    instances = node(
        "GeometryNodeInstanceOnPoints",
        _identify(cloud),
        Instance=shapes,
        Pick_Instance=True,
        Instance_Index=floor(variant),
    )
    return _set_axes(instances, x, y, z)


def combine_axes(*columns: Socket) -> Socket:
    """Return the matrix with three axes and a position."""
    matrix = {
        f"Column_{column}_Row_{row}": component
        for column, axis in enumerate(columns, start=1)
        for row, component in enumerate(axis.xyz(), start=1)
    }
    return node("FunctionNodeCombineMatrix", **matrix)


def _identify(cloud: Socket) -> Socket:
    """Motion blur pairs the instances of two moments by ID. Without one it goes by index, and smears them all."""
    return node("GeometryNodeSetID", cloud, ID=attribute("record", "INT"))


def _set_axes(instances: Socket, x: Socket, y: Socket, z: Socket) -> Socket:
    return node("GeometryNodeSetInstanceTransform", instances, Transform=combine_axes(x, y, z, position()))
