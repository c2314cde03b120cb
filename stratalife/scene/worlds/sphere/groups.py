"""The mesh of the sphere's skin. It holds the grid, so that a shader need not work that out for every ray."""

from ...nodes.builder.geometry import attribute, delete, position, set_position, shade_smooth, store_attributes, switch
from ...nodes.builder.groups import Bool, Float, Geometry, Vector, group
from ...nodes.builder.maths import absolute, ceil, dot, floor, maximum, normalize
from ...nodes.builder.sockets import Socket, node
from .formulas import inflate

_MIN_FACES_ALONG_EDGE = 24.0
_MIN_DRAFT_FACES_ALONG_EDGE = 16.0
_BETWEEN_TILES = (0.95, 0.95, 0)
"""A place in a cell that is on neither its tile nor the grid's lines."""


@group
def cell_ball(size: Float, draft: Bool) -> Socket:
    """A ball whose faces each lie in one cell. They have its `centre`, and `corner` goes from -1 to 1 across it."""
    vertex_count = size * ceil(switch(draft, _MIN_FACES_ALONG_EDGE, _MIN_DRAFT_FACES_ALONG_EDGE) / size) + 1
    cube = node("GeometryNodeMeshCube", 2, vertex_count, vertex_count, vertex_count)
    axis = node("GeometryNodeInputNormal")
    middle = (floor((position() + 1) * (size / 2)) + 0.5) * (2 / size) - 1
    cube = store_attributes(cube, "FACE", centre=middle * (1 - absolute(axis)) + axis)
    centre = attribute("centre", "FLOAT_VECTOR")
    cube = store_attributes(cube, "CORNER", corner=(position() - centre) * size)
    return shade_smooth(set_position(store_attributes(cube, "FACE", centre=inflate(centre)), inflate(position())))


@group
def without_tiles(mesh: Geometry) -> Socket:
    """A mesh on which the skin's materials draw no cells."""
    return store_attributes(mesh, "FACE", corner=_BETWEEN_TILES)


@group
def far_half(ball: Geometry, cut: Vector) -> Socket:
    """The hemisphere that a cut leaves. The faces that it goes through are pressed back to make a clean edge."""
    overhang = dot(position(), cut)
    # A face is selected if all its points are.
    is_cut_away = node("GeometryNodeFieldOnDomain", overhang > -1e-4, domain="POINT", data_type="BOOLEAN")
    return set_position(delete(ball, is_cut_away, "FACE"), normalize(position() - cut * maximum(overhang, 0)))
