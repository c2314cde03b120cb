"""The sphere's window, cells, haze and shells, for the materials of every finish."""

import math
from typing import NamedTuple

from ...nodes.builder.groups import Float, Vector, group
from ...nodes.builder.maths import absolute, clamp, dot, floor, fraction, length, maximum, mix, smoothstep, sqrt, vector
from ...nodes.builder.shader import geometry_attribute, geometry_output, instance_attribute, local_position
from ...nodes.builder.sockets import Socket
from ...nodes.formulas.tiles import tile_distance
from ...nodes.formulas.window import window_cover
from ...nodes.materials.palette import highlighted
from ...nodes.materials.viewer import miss_distance, seen_in_object_space, toward_viewer, viewer_position
from .formulas import cube_angles, dominant_axis, inflate

HALO_RADIUS = 2.0


def is_cut_open() -> Socket:
    return length(instance_attribute("cut", "Vector")) > 0


def is_visible_side() -> Socket:
    """Return 1 on the globe's near side, and on its far side too if the figure is cut open."""
    return maximum(1 - geometry_output("Backfacing"), is_cut_open())


def solid_cell_opacity(outward: Socket) -> Socket:
    """Return `is_visible_side` for a solid cell. `outward` is `seen_in_object_space` of its outward direction."""
    return maximum(smoothstep(-0.25, 0.05, outward["Facing"]), is_cut_open())


@group
def outside() -> Socket:
    """1 for a viewer well outside the globe, falling to 0 before one gets in."""
    return smoothstep(1.02, 1.8, length(viewer_position()))


def shell_opacity() -> Socket:
    """Return 1 on the side where shells are drawn: the globe's near side, or its far side as the viewer comes close."""
    return mix(outside(), 1 - outside(), geometry_output("Backfacing"))


@group
def skin_cover(direction: Vector) -> Socket:
    """From 0 where the window has opened the skin, to 1 where it is whole."""
    view = seen_in_object_space(direction)
    return window_cover(vector(view["Right"], view["Up"], view["Facing"]), instance_attribute("window", "Vector"))


@group
def cover_overhead() -> Socket:
    """The skin's cover where the line of sight to this point enters the globe."""
    to_viewer = toward_viewer()
    nearest = local_position() - to_viewer * dot(local_position(), to_viewer)
    entry = nearest + to_viewer * sqrt(maximum(1 - dot(nearest, nearest), 0))
    return skin_cover(entry) * (dot(entry, instance_attribute("cut", "Vector")) < 1e-6) * outside()


@group
def clearness() -> Socket:
    """Below 1 for links on the far side, which would streak the core, and for those just under the skin."""
    radius = length(local_position())
    # With few cells alive there is little in front to confuse, and all of it may be on the far side.
    sparse = smoothstep(0.03, 0.11, instance_attribute("crowding"), 0.55, 0)
    far = maximum(maximum(smoothstep(0.1, 0.45, radius, 0.55, 0.08), sparse), 0.7 * is_cut_open())
    clear = smoothstep(-0.6, 0.4, seen_in_object_space(local_position())["Facing"], far, 1)
    return clear * (1 - cover_overhead() * smoothstep(0.45, 0.8, radius, 0, 0.85 - sparse))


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
def skin_cell(size: Float) -> dict[str, Socket]:
    """The cell under this point: its centre, and how far out in it the point is, as a tile and as a square."""
    face = dominant_axis(local_position())
    face_axes = 1 - absolute(face)
    grid = (cube_angles(local_position()) + 1) * (size / 2)
    offset = (fraction(grid) * 2 - 1) * face_axes
    x, y, z = absolute(offset).xyz()
    longer = maximum(maximum(x, y), z)
    return {
        "Centre": inflate(((floor(grid) + 0.5) * (2 / size) - 1) * face_axes + face),
        "Tile": tile_distance(longer, x + y + z - longer),
        "Square": longer,
    }


@group
def shell_rim(generation: Float, miss: Float) -> dict[str, Socket]:
    """How strongly a shell shows to a line of sight that passes this far from the centre, and its radius."""
    present, steepness, _ = geometry_attribute("shells", "Vector").xyz()
    strength, oldest, _ = geometry_attribute("rims", "Vector").xyz()
    radius = clamp((generation + 1) / (present + 1)) ** steepness
    graze = (1 - sqrt(clamp(1 - (miss / radius) ** 2))) ** 3
    visibility = smoothstep(0.85, 1, radius, 1, 0) * clamp(generation - oldest)
    return {"Strength": strength * graze * visibility * (1 - 0.8 * cover_overhead()), "Radius": radius}


class Rim(NamedTuple):
    strength: Socket
    radius: Socket


def find_nearest_rims() -> list[Rim]:
    """Return the rims of the two shells just outside the line of sight."""
    present, steepness, step = geometry_attribute("shells", "Vector").xyz()
    miss = miss_distance()
    grazed_generation = (present + 1) * miss ** (1 / steepness) - 1
    next_shell = (floor(grazed_generation / step) + 1) * step
    rims = [shell_rim(next_shell, miss), shell_rim(next_shell + step, miss)]
    return [Rim(rim["Strength"], rim["Radius"]) for rim in rims]
