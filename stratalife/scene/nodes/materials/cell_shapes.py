"""What every finish needs to know of tiles and cubes."""

from ..builder.groups import group
from ..builder.maths import absolute, maximum, minimum, smoothstep
from ..builder.shader import instance_attribute, local_position
from ..builder.sockets import Socket
from ..formulas.tiles import tile_distance
from .viewer import seen_in_object_space

AURA_RADIUS = 2.2


def tile_border() -> Socket:
    x, y, _ = local_position().xyz()
    return smoothstep(0.7, 0.84, tile_distance(x, y))


def cell_place() -> Socket:
    """From the figure's centre. A lattice's cells are not turned, so their own axes are the figure's."""
    return instance_attribute("place", "Vector")


@group
def cube_edge() -> Socket:
    """1 along a cube's edges."""
    x, y, z = absolute(local_position()).xyz()
    second_largest = x + y + z - maximum(maximum(x, y), z) - minimum(minimum(x, y), z)
    return smoothstep(0.66, 0.86, second_largest)


def hollow_cube() -> Socket:
    """In front of the core only the edges stay, as with the sphere's tiles."""
    return smoothstep(0.55, 0.9, seen_in_object_space(cell_place())["Facing"]) * instance_attribute("veil")
