"""The surface's node groups: tiles of each shape, and following a source."""

import math

from ...nodes.builder.geometry import (
    attribute,
    count_elements,
    index,
    on_domain,
    position,
    sample_index,
    sample_surface,
    set_position,
    shade_smooth,
    store_attributes,
    sum_field,
    switch,
)
from ...nodes.builder.groups import Bool, Float, Geometry, Vector, group
from ...nodes.builder.maths import (
    absolute,
    and_not,
    cos,
    cross,
    floor,
    is_equal,
    length,
    maximum,
    minimum,
    normalize,
    vector,
)
from ...nodes.builder.sockets import Socket, node
from ...nodes.groups.cells import combine_axes
from .binding import REST_POSITION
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
def bound_places(mesh: Geometry, binding: Geometry) -> Socket:
    """Where each of a mesh's points was when a surface was bound to it, as a field."""
    in_viewport, in_render, _ = sample_index(binding, get_vector("counts"), 0).xyz()
    share, has_rest, _ = sample_index(binding, get_vector("facts"), 0).xyz()
    count = count_elements(mesh)
    is_rendered = is_equal(count, in_render)
    by_number = sample_index(binding, get_vector("place"), index() + in_viewport * is_rendered)

    rest = get_vector(REST_POSITION)
    copy = floor((node("GeometryNodeCornersOfVertex") + 0.5) / count_elements(mesh, "Face Corner") / share)
    by_rest = sample_surface(
        binding, get_vector("place"), rest, Group_ID=attribute("copy", "INT"), Sample_Group_ID=copy
    )
    by_rest = switch(has_rest * sample_index(mesh, rest["Exists"], 0), position(), by_rest)
    return on_domain(switch(is_equal(count, in_viewport) + is_rendered, by_rest, by_number), "POINT")


@group
def bound_corners(source: Geometry, binding: Geometry) -> Socket:
    """Where the source has each of the skin's corners now, as a field."""
    in_viewport, _, first_corner = sample_index(binding, get_vector("counts"), 0).xyz()
    ends, weights, place, offset = (
        sample_index(binding, get_vector(name), index() + first_corner)
        for name in ("ends", "weights", "place", "offset")
    )
    moved = store_attributes(source, moved=position(), facing=node("GeometryNodeInputNormal"))
    at_rest = set_position(moved, bound_places(source, binding))

    def read(field: Socket, name: str) -> Socket:
        a, b, c = (
            sample_index(source, field, end) * weight for end, weight in zip(ends.xyz(), weights.xyz(), strict=True)
        )
        by_place = sample_surface(at_rest, get_vector(name), place)
        return switch(is_equal(count_elements(source), in_viewport), by_place, a + b + c)

    height = sample_index(binding, attribute("height"), index() + first_corner)
    return read(position(), "moved") + read(node("GeometryNodeInputNormal"), "facing") * height + offset


@group
def followed_skin(
    skin: Geometry, source: Geometry, binding: Geometry, middle: Vector, radius: Float
) -> dict[str, Socket]:
    """The skin with its corners where the source has them now. Each face's `motion` leads there from its rest.

    A source that does not have the skin's own faces needs a binding.
    """
    source = node("GeometryNodeSeparateComponents", source)["Mesh"]
    own_corners = count_elements(skin, "Face Corner") + sample_index(skin, attribute("left_out"), 0, "FACE")
    has_own_faces = is_equal(own_corners, count_elements(source, "Face Corner"))
    by_corner = sample_index(source, position(), index() + attribute("skipped"), "CORNER")
    moved = set_position(skin, (switch(has_own_faces, bound_corners(source, binding), by_corner) - middle) / radius)

    u, v, corners = get_vector("corner").xyz()
    scale = 2 * cos(math.pi / corners) ** 2
    across = on_domain(position() * (u * scale), "POINT")
    up = on_domain(position() * (v * scale), "POINT")
    at_rest = _combine_face_axes(get_vector("across"), get_vector("up"), get_vector("centre"))
    motion = node(
        "FunctionNodeMatrixMultiply",
        _combine_face_axes(across, up, position()),
        node("FunctionNodeInvertMatrix", at_rest),
    )
    moved = store_attributes(moved, "FACE", motion=motion)
    outward = normalize(node("FunctionNodeTransformDirection", get_vector("outward"), attribute("motion", "FLOAT4X4")))
    moved = store_attributes(moved, "FACE", across=across, up=up, centre=position(), outward=outward)

    # Most objects never bend, and then there is nothing to work out.
    in_viewport, _, _ = sample_index(binding, get_vector("counts"), 0).xyz()
    shift = sum_field(source, length(position() - sample_index(binding, get_vector("place"), index())))
    is_at_rest = switch(is_equal(count_elements(source), in_viewport), 0.0, shift < radius * 1e-5)
    is_bound = minimum(count_elements(binding), count_elements(source, "Face")) > 0
    is_following = and_not(maximum(has_own_faces, is_bound), is_at_rest)
    return {"Skin": switch(is_following, skin, moved), "Following": is_following}


def _combine_face_axes(across: Socket, up: Socket, centre: Socket) -> Socket:
    return combine_axes(across, up, normalize(cross(across, up)), centre)
