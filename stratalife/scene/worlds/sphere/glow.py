"""The globe's light in the glow finish. Materials work it out for each ray, and painting for each vertex."""

from ...nodes.builder.groups import Float, group
from ...nodes.builder.maths import exp, length, mix, multiply_add, smoothstep
from ...nodes.builder.shader import geometry_attribute, local_position
from ...nodes.builder.sockets import Socket
from ...nodes.materials.palette import highlighted, scenery_color, shadow_tint, skin_color
from .shader_groups import clearness, shell_rim

SKIN_RADIUS = 1.002
TILE_SIZE = 0.9
LINE_START = 0.972
"""How far out in a cell the grid's line begins."""
RIM_ON_TILES = 1.5
"""How much brighter the globe's edge is on an empty tile than between the tiles."""


@group
def rim_light(facing: Float, key: Float) -> Socket:
    """The brightness of the globe's edge, which has the line colour."""
    return key * multiply_add((1 - facing) ** 4, 0.8, smoothstep(0.03, 0.09, facing, 0.5, 0))


@group
def haze() -> Socket:
    """Dims the links that are not in the clear."""
    clear = clearness()
    return mix((1, 1, 1), shadow_tint(0.31), (1 - clear) * smoothstep(0.6, 0.9, length(local_position()))) * clear


@group
def inner_glow(miss: Float) -> Socket:
    """The shells' rims and the core, on a line of sight that passes this far from the centre."""
    rims = compute_rim_color(miss) * shell_rim(miss)
    core = multiply_add(geometry_attribute("core", "Vector"), exp(miss / -0.14), rims)
    return multiply_add(geometry_attribute("spark", "Vector"), exp(miss / -0.022), core)


@group
def halo_falloff(height: Float) -> Socket:
    """The halo's brightness at a height above the globe's outline."""
    return 0.245 * exp(height / -0.035) + 0.077 * exp(height / -0.2)


def compute_rim_color(miss: Socket) -> Socket:
    return scenery_color(miss, 0.15, 0.85)


def compute_empty_tile_color(brightness: Socket) -> Socket:
    return skin_color() * (brightness * mix(0.6, 0.3, highlighted()))


def compute_empty_tile_border(distance: Socket) -> Socket:
    """Return a factor that brightens a tile toward its outline, where `distance` is 1."""
    return smoothstep(0.6, 1, distance, 1, 1.55)


def compute_lattice_opacity(cover: Socket, facing: Socket, at_outline: float = 0.54, face_on: float = 0.05) -> Socket:
    return smoothstep(0.2, 0.9, facing, at_outline, face_on) * (1 - cover)
