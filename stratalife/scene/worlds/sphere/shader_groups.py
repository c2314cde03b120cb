"""The sphere's window, cells, haze and shells, for the materials of every finish."""

import math

from ...nodes.builder.groups import Float, Vector, group
from ...nodes.builder.maths import (
    absolute,
    clamp,
    dot,
    length,
    maximum,
    mix,
    multiply_add,
    smoothstep,
    sqrt,
)
from ...nodes.builder.shader import (
    geometry_attribute,
    geometry_output,
    instance_attribute,
    local_position,
)
from ...nodes.builder.sockets import Socket
from ...nodes.builder.sockets import math as scalar_math
from ...nodes.formulas.window import window_cover
from ...nodes.materials.palette import highlighted
from ...nodes.materials.viewer import (
    seen_from_viewer,
    seen_in_object_space,
    to_world_space,
    toward_viewer,
    viewer_position,
)


def is_cut_open() -> Socket:
    return length(instance_attribute("cut", "Vector"))


def is_visible_side() -> Socket:
    """Return 1 on the globe's near side, and on its far side too if the figure is cut open."""
    return maximum(1 - geometry_output("Backfacing"), is_cut_open())


def solid_cell_opacity(outward: Socket) -> Socket:
    """Return `is_visible_side` for a solid cell. `outward` is `seen_in_object_space` of its outward direction."""
    return maximum(smoothstep(-0.25, 0.05, outward["Facing"]), is_cut_open())


@group
def skin_cover(direction: Vector) -> Socket:
    """From 0 where the window has opened the skin, to 1 where it is whole."""
    return window_cover(seen_from_viewer(to_world_space(direction))["Seen"], instance_attribute("window", "Vector"))


@group
def cover_overhead() -> Socket:
    """The skin's cover where the line of sight to this point enters the globe. It fades as the viewer comes close."""
    to_viewer = toward_viewer()
    nearest = local_position() - to_viewer * dot(local_position(), to_viewer)
    entry = nearest + to_viewer * sqrt(1 - dot(nearest, nearest))
    is_uncut = dot(entry, instance_attribute("cut", "Vector")) < 1e-6
    return skin_cover(entry) * smoothstep(1.02, 1.8, length(viewer_position()), 0, is_uncut)


@group
def clearness() -> Socket:
    """Below 1 for links on the far side, which would streak the core, and for those just under the skin."""
    radius = length(local_position())
    least, under_skin, _ = instance_attribute("haze", "Vector").xyz()
    far = maximum(smoothstep(0.1, 0.45, radius, 0.55, 0.08), least)
    clear = smoothstep(-0.6, 0.4, dot(local_position(), toward_viewer()) / radius, far, 1)
    return clear * (1 - cover_overhead() * smoothstep(0.45, 0.8, radius, 0, under_skin))


@group
def hollow_tile(outward: Vector) -> Socket:
    """How transparent a living tile's middle is, from 0 to 0.92.

    In front of the core, and in front of a lit ancestry, only a tile's border stays.
    """
    facing = seen_in_object_space(outward)["Facing"]
    over_core = smoothstep(math.cos(math.radians(24)), math.cos(math.radians(8)), facing)
    in_window = smoothstep(0, 0.4, skin_cover(outward), 0.92, 0)
    return mix(over_core, 1 - instance_attribute("lit"), highlighted()) * in_window


def rounded_distance(distances: Socket) -> Socket:
    """Return how far out on a rounded tile a point is, from its distances from the middle along each axis."""
    squares = distances * distances
    return dot(squares * squares, distances) ** 0.2


def square_distance(distances: Socket) -> Socket:
    """Return `rounded_distance` for a square."""
    x, y, z = distances.xyz()
    return maximum(maximum(x, y), z)


@group
def skin_cell() -> dict[str, Socket]:
    """How far out in its cell this point is, as on a rounded tile and as on a square, and the cell's cover."""
    distances = absolute(geometry_attribute("corner", "Vector"))
    return {
        "Tile": rounded_distance(distances),
        "Square": square_distance(distances),
        "Cover": skin_cover(geometry_attribute("centre", "Vector")),
    }


@group
def shell_rim(miss: Float) -> Socket:
    """How strongly the next shell outward shows, to a line of sight that passes this far from the centre."""
    count, steepness, step = instance_attribute("shells", "Vector").xyz()
    strength, oldest, _ = instance_attribute("rims", "Vector").xyz()
    grazed_generation = multiply_add(miss ** (1 / steepness), count, -1)
    generation = scalar_math("SNAP", grazed_generation, step) + step
    radius = ((generation + 1) / count) ** steepness
    ratio = miss / radius
    graze = (1 - sqrt(1 - ratio * ratio)) ** 3
    return smoothstep(0.85, 1, radius, graze * clamp(generation - oldest) * strength, 0)
