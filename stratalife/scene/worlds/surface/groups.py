"""The surface's node groups: tiles of each shape, and following a source."""

import math

from ...nodes.builder.geometry import (
    attribute,
    index,
    position,
    sample_index,
    set_position,
    shade_smooth,
    store_attributes,
    switch,
)
from ...nodes.builder.groups import Bool, Float, Geometry, Vector, group
from ...nodes.builder.maths import absolute, cos, cross, length, maximum, normalize, vector
from ...nodes.builder.sockets import Socket, node
from ...nodes.builder.sockets import math as scalar_math
from ...nodes.groups.cells import combine_axes
from .formulas import polygon_distance

TILE_CORNERS = (3, 4, 5, 6, 12)
"""A face with more than six corners gets the last shape, which is nearly round."""


def get_vector(name: str) -> Socket:
    return attribute(name, "FLOAT_VECTOR")


@group
def polygon_tile(corners: Float, solid: Bool, smoothness: Float) -> Socket:
    """A rounded polygon whose sides touch the unit circle. It is flat, or solid to catch the light."""
    x, y, z = position().xyz()
    flat = vector(x, y, 0)
    outline = normalize(flat) / polygon_distance(normalize(flat) + vector(0, 0, corners))
    disc = node("GeometryNodeMeshCircle", corners * smoothness, 1.0, fill_type="TRIANGLE_FAN")
    disc = set_position(store_attributes(disc, rim=length(flat)), outline)
    swollen = outline * length(flat) ** 0.25 + vector(0, 0, z / maximum(absolute(z), 1e-4) ** 0.5 * 0.3 + 0.1)
    slab = set_position(node("GeometryNodeMeshUVSphere", corners * smoothness, smoothness + 2, 1.0), swollen)
    return shade_smooth(switch(solid, disc, slab))


@group
def followed_skin(skin: Geometry, source: Geometry, middle: Vector, radius: Float) -> dict[str, Socket]:
    """The skin with its corners where the source has them now. Each face's `motion` leads there from its rest.

    A source with another number of corners cannot be followed.
    """
    source = node("GeometryNodeSeparateComponents", source)["Mesh"]
    counts = [node("GeometryNodeAttributeDomainSize", mesh)["Face Corner Count"] for mesh in (skin, source)]
    counts[0] += sample_index(skin, attribute("left_out"), 0, "FACE")
    source_corner = index() + attribute("skipped")
    moved = set_position(skin, (sample_index(source, position(), source_corner, "CORNER") - middle) / radius)

    def average_corners(field: Socket) -> Socket:
        return node("GeometryNodeFieldOnDomain", field, domain="POINT", data_type="FLOAT_VECTOR")

    u, v, corners = get_vector("corner").xyz()
    scale = 2 * cos(math.pi / corners) ** 2
    across = average_corners(position() * (u * scale))
    up = average_corners(position() * (v * scale))
    at_rest = _combine_face_axes(get_vector("across"), get_vector("up"), get_vector("centre"))
    motion = node(
        "FunctionNodeMatrixMultiply",
        _combine_face_axes(across, up, position()),
        node("FunctionNodeInvertMatrix", at_rest),
    )
    moved = store_attributes(moved, "FACE", motion=motion)
    outward = normalize(node("FunctionNodeTransformDirection", get_vector("outward"), attribute("motion", "FLOAT4X4")))
    moved = store_attributes(moved, "FACE", across=across, up=up, centre=position(), outward=outward)
    is_following = scalar_math("COMPARE", *counts, 0.5)
    return {"Skin": switch(is_following, skin, moved), "Following": is_following}


def _combine_face_axes(across: Socket, up: Socket, centre: Socket) -> Socket:
    return combine_axes(across, up, normalize(cross(across, up)), centre)
