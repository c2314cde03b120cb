"""The stratasphere's look: a tiled blue globe whose skin opens on a braid and a fiery core."""

import math
from collections.abc import Callable

from ..colors import linear
from ..cubed import cube_angles, dominant_axis, inflate
from ..nodes.groups import Float, Vector, group, material
from ..nodes.maths import (
    absolute,
    clamp,
    cos,
    dot,
    exp,
    floor,
    fraction,
    length,
    maximum,
    mix,
    normalize,
    sin,
    smoothstep,
    sqrt,
    vector,
)
from ..nodes.shading import add_light, emit, inherited, local_position, only_where, own, surface
from ..nodes.sockets import Socket, node
from ..nodes.sockets import math as scalar_math
from ..spectrum import COLORS, DIMMED, spectrum
from ..storage import Highlight
from ..tiles import tile_distance
from .cells import SOLID_CELL, SOLID_DIMMED, SOLID_LINKS, light_of_cell, solid_shade, tile_border
from .viewer import miss_distance, roundness, seen, toward_viewer

HALO_RADIUS = 2.0
_RIM = linear("3a8cff")


def _cut_open() -> Socket:
    return length(inherited("cut", "Vector")) > 0


def _near_side() -> Socket:
    """The far side is hidden, unless the figure is cut open."""
    return maximum(1 - surface("Backfacing"), _cut_open())


@group
def skin_cover(direction: Vector) -> Socket:
    """From 0 where the window has opened the skin, to 1 where it is whole."""
    size, right, up = inherited("window", "Vector").xyz()
    view = seen(direction)
    aim = vector(sin(right) * cos(up), sin(up), cos(right) * cos(up))
    nearness = dot(normalize(vector(view["Right"], view["Up"], view["Facing"])), aim)
    angle = scalar_math("ARCCOSINE", clamp(nearness, -1, 1))
    return smoothstep(0.733 * size - 0.002, 1.267 * size - 0.001, angle)


@group
def cover_overhead() -> Socket:
    """The skin's cover where the line of sight to this point enters the globe."""
    toward = toward_viewer()
    nearest = local_position() - toward * dot(local_position(), toward)
    entry = nearest + toward * sqrt(maximum(1 - dot(nearest, nearest), 0))
    return skin_cover(entry) * (dot(entry, inherited("cut", "Vector")) < 1e-6)


@group
def rim_light(facing: Float, key: Float) -> Socket:
    """The globe's bright edge."""
    return key * (0.8 * clamp(1 - facing) ** 4 + smoothstep(0.03, 0.09, facing, 0.5, 0)) * _RIM


@group
def haze() -> Socket:
    """Dims links on the far side, which would streak the core, and those just under the skin."""
    radius = length(local_position())
    # With few cells alive there is little in front to confuse, and all of it may be on the far side.
    sparse = smoothstep(0.03, 0.11, inherited("crowding"), 0.55, 0)
    far = maximum(maximum(smoothstep(0.1, 0.45, radius, 0.55, 0.08), sparse), 0.7 * _cut_open())
    clear = smoothstep(-0.6, 0.4, seen(local_position())["Facing"], far, 1)
    clear = clear * (1 - cover_overhead() * smoothstep(0.45, 0.8, radius, 0, 0.85 - sparse))
    # Dim cyan looks green, so it leans to blue as it fades.
    return mix((1, 1, 1), (0.35, 0.4, 1), (1 - clear) * smoothstep(0.6, 0.9, radius)) * clear


@material(diffuse_color=SOLID_LINKS)
def links() -> Socket:
    return emit(own("light", "Vector") * haze() * roundness())


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def dimmed_links() -> Socket:
    return only_where(1 - surface("Backfacing"), add_light(own("light", "Vector") * haze()))


@material(diffuse_color=SOLID_CELL, roughness=1)
def tiles() -> Socket:
    view, highlight = seen((0, 0, 1)), inherited("highlight")
    border = tile_border()
    color = light_of_cell(view["Key"], inherited) * (1 + 0.5 * border)
    # In front of the core, and in front of a lit ancestry, only the border stays.
    over_core = smoothstep(math.cos(math.radians(24)), math.cos(math.radians(8)), view["Facing"])
    in_window = smoothstep(0, 0.4, skin_cover((0, 0, 1)), 0.92, 0)
    hollow = mix(over_core, highlight < Highlight.LIT, highlight) * in_window
    return only_where(_near_side(), emit(color, 1 - hollow * (1 - border)))


@material(diffuse_color=(0.02, 0.04, 0.14, 1), roughness=1)
def tile_backs() -> Socket:
    """Seen only in Solid shading, which cannot hide the far side's tiles but can show them dark."""
    return node("ShaderNodeBsdfTransparent")


def _solid(outward: Socket, read: Callable[..., Socket]) -> Socket:
    shape = solid_shade()
    near = maximum(smoothstep(-0.25, 0.05, outward["Facing"]), _cut_open())
    return emit(light_of_cell(outward["Key"], read) * shape, near)


@material(diffuse_color=SOLID_CELL, roughness=1)
def solid_cells() -> Socket:
    return _solid(seen((0, 0, 1)), inherited)


@material(diffuse_color=SOLID_CELL, roughness=1)
def surface_points() -> Socket:
    return _solid(seen(local_position()), own)


@group
def skin_cell(size: Float) -> dict[str, Socket]:
    """The cell under this point: its centre, and how far out in it the point is, as a tile and as a square."""
    face = dominant_axis(local_position())
    within = 1 - absolute(face)
    grid = (cube_angles(local_position()) + 1) * (size / 2)
    offset = (fraction(grid) * 2 - 1) * within
    x, y, z = absolute(offset).xyz()
    longer = maximum(maximum(x, y), z)
    return {
        "Centre": inflate(((floor(grid) + 0.5) * (2 / size) - 1) * within + face),
        "Tile": tile_distance(longer, x + y + z - longer),
        "Square": longer,
    }


@material(diffuse_color=(0.01, 0.04, 0.25, 0.3), roughness=1)
def skin() -> Socket:
    cell, view, inside = skin_cell(own("cells_along")), seen(local_position()), surface("Backfacing")
    cover = maximum(skin_cover(cell["Centre"]), _cut_open())
    size = 0.9 * cover
    on_tile = cell["Tile"] < size
    edge = smoothstep(0.6, 1, cell["Tile"] / size, 1, 1.55)
    tile = edge * mix(view["Key"] ** 2, 0.3, inside) * mix(0.6, 0.3, inherited("highlighted")) * linear("204cb0")
    facing = absolute(view["Facing"])
    lattice = (cell["Square"] > 0.972) * (1 - cover) * smoothstep(0.2, 0.9, facing, 0.9, 0.08)
    color = mix(view["Key"] * linear("4890ff", 0.6), tile + rim_light(facing, view["Key"]), on_tile)
    return only_where(_near_side(), emit(color, maximum(on_tile, lattice) * (1 - 0.6 * inside)))


@group
def shell_rim(generation: Float, miss: Float) -> Socket:
    """The light that one shell adds to a line of sight that passes this far from the centre."""
    present, steepness, _ = own("shells", "Vector").xyz()
    strength, oldest, _ = own("rims", "Vector").xyz()
    radius = clamp((generation + 1) / (present + 1)) ** steepness
    graze = (1 - sqrt(clamp(1 - (miss / radius) ** 2))) ** 3
    color = mix(
        spectrum(radius, *(own(name, "Color") for name in COLORS)), linear(DIMMED, 0.8), inherited("highlighted")
    )
    return color * (strength * graze * smoothstep(0.85, 1, radius, 0.24, 0) * clamp(generation - oldest))


@material(diffuse_color=(0, 0, 0, 0), surface_render_method="BLENDED")
def glow() -> Socket:
    present, steepness, step = own("shells", "Vector").xyz()
    miss, view = miss_distance(), seen(local_position())
    grazed = (present + 1) * miss ** (1 / steepness) - 1
    next_shell = (floor(grazed / step) + 1) * step
    shells = (shell_rim(next_shell, miss) + shell_rim(next_shell + step, miss)) * (1 - 0.8 * cover_overhead())
    core = exp(miss / -0.13) * mix(0.5, 0.2, inherited("highlighted")) * linear("ff6a30")
    core += exp(miss / -0.022) * smoothstep(0, 2, present, 0, 1.2) * (1 - inherited("highlighted")) * linear("fff3d0")
    return only_where(1 - surface("Backfacing"), add_light(shells + core + rim_light(view["Facing"], view["Key"])))


@material(diffuse_color=(0, 0, 0, 0), surface_render_method="BLENDED")
def halo() -> Socket:
    toward = toward_viewer()
    nearest = local_position() - toward * dot(local_position(), toward)
    out = length(nearest) - 1
    falloff = (0.7 * exp(maximum(out, 0) / -0.035) + 0.22 * exp(out / -0.2)) * smoothstep(0.5, 0.93, out, 1, 0)
    light = add_light(0.35 * seen(nearest)["Key"] ** 1.5 * falloff * _RIM)
    return only_where(surface("Backfacing"), only_where(out > -0.002, light))
