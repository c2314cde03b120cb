"""Where a point lies on a tile or a cube, for the materials of every finish."""

from ..builder.groups import group
from ..builder.maths import absolute, maximum, minimum, smoothstep
from ..builder.shader import instance_attribute, local_position
from ..builder.sockets import Socket
from ..formulas.tiles import tile_distance
from .viewer import seen_in_object_space

HOLLOW_FACING = 0.55, 0.9


def tile_border() -> Socket:
    """Return 1 along a tile's border and 0 in its middle."""
    x, y, _ = local_position().xyz()
    return smoothstep(0.7, 0.84, tile_distance(x, y))


def cell_position() -> Socket:
    """Return the cell's offset from the figure's centre. A lattice's cells are not rotated, so they share its axes."""
    return instance_attribute("place", "Vector")


@group
def cube_edge() -> Socket:
    """1 along a cube's edges."""
    x, y, z = absolute(local_position()).xyz()
    second_largest = x + y + z - maximum(maximum(x, y), z) - minimum(minimum(x, y), z)
    return smoothstep(0.66, 0.86, second_largest)


def cube_hollowness() -> Socket:
    """Return 1 where a cube shows only its edges: in front of the core, as with the sphere's tiles."""
    return smoothstep(*HOLLOW_FACING, seen_in_object_space(cell_position())["Facing"]) * instance_attribute("veil")
