"""The sphere's window, cells, haze and shells, for the materials of every finish."""

import math

from ...nodes.builder.groups import Float, Vector, group
from ...nodes.builder.maths import (
    absolute,
    ceil,
    clamp,
    dot,
    floor,
    fraction,
    length,
    maximum,
    mix,
    multiply_add,
    smoothstep,
    sqrt,
    tan,
    vector,
)
from ...nodes.builder.shader import geometry_attribute, geometry_output, instance_attribute, local_position
from ...nodes.builder.sockets import Socket
from ...nodes.builder.sockets import math as scalar_math
from ...nodes.formulas.window import window_cover
from ...nodes.materials.palette import highlighted
from ...nodes.materials.viewer import seen_in_object_space, toward_viewer, viewer_position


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
    return window_cover(seen_in_object_space(direction)["Seen"], instance_attribute("window", "Vector"))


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
def hollow_tile() -> Socket:
    """In front of the core, and in front of a lit ancestry, only a tile's border stays.

    Return how transparent a living tile's middle is, from 0 to 0.92.
    """
    over_core = smoothstep(
        math.cos(math.radians(24)), math.cos(math.radians(8)), seen_in_object_space((0, 0, 1))["Facing"]
    )
    in_window = smoothstep(0, 0.4, skin_cover((0, 0, 1)), 0.92, 0)
    return mix(over_core, 1 - instance_attribute("lit"), highlighted()) * in_window


@group
def skin_cell() -> dict[str, Socket]:
    """The cell under this point: the direction of its centre, and how far out in it the point is.

    That distance is given both as on a rounded tile and as on a square. Nearly every ray that meets the globe comes
    here, so it works on all three axes at once, in as few nodes as it can.
    """
    cells_along, cell_angle, _ = geometry_attribute("grid", "Vector").xyz()
    reach = absolute(local_position())
    x, y, z = reach.xyz()
    longest = maximum(maximum(x, y), z)
    angles = vector(*(scalar_math("ARCTANGENT", part) for part in (local_position() / longest).xyz()))
    face_axes = ceil(longest - reach)
    offset = (fraction(multiply_add(angles, 1 / cell_angle, cells_along / 2)) - 0.5) * face_axes
    distances = absolute(offset + offset)
    squares = distances * distances
    u, v, w = distances.xyz()
    return {
        "Centre": tan(angles - offset * cell_angle),
        "Tile": dot(squares * squares, distances) ** 0.2,
        "Square": maximum(maximum(u, v), w),
    }


def has_skin() -> Socket:
    return geometry_attribute("grid", "Vector").xyz()[2]


@group
def shell_rim(miss: Float) -> Socket:
    """How strongly the next shell outward shows, to a line of sight that passes this far from the centre."""
    present, steepness, step = geometry_attribute("shells", "Vector").xyz()
    strength, oldest, _ = geometry_attribute("rims", "Vector").xyz()
    grazed_generation = (present + 1) * miss ** (1 / steepness) - 1
    generation = multiply_add(floor(grazed_generation / step), step, step)
    radius = ((generation + 1) / (present + 1)) ** steepness
    ratio = miss / radius
    graze = (1 - sqrt(1 - ratio * ratio)) ** 3
    return graze * smoothstep(0.85, 1, radius, clamp(generation - oldest) * strength, 0)
