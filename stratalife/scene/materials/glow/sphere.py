"""The glowing stratasphere: a tiled globe whose skin opens on a braid and a fiery core."""

from collections.abc import Callable

from ...formulas.spectrum import deepened, dimmed
from ...nodes.groups import Float, group, material
from ...nodes.maths import absolute, clamp, dot, exp, length, maximum, mix, smoothstep
from ...nodes.shading import add_light, emit, inherited, local_position, only_where, own, surface
from ...nodes.sockets import Socket, node
from ..globe import (
    clearness,
    cut_open,
    hollow_tile,
    near_half,
    near_side,
    nearest_rims,
    shell_side,
    skin_cell,
    skin_cover,
)
from ..grids import tile_border
from ..palette import (
    SOLID_CELL,
    SOLID_DIMMED,
    SOLID_LINKS,
    SOLID_SKIN,
    SOLID_UNSEEN,
    highlighted,
    line_color,
    own_spectrum,
    shadow_tint,
    skin_color,
)
from ..viewer import miss_distance, roundness, seen, toward_viewer
from .cells import light_of_cell, solid_shade


@group
def rim_light(facing: Float, key: Float) -> Socket:
    """The globe's bright edge."""
    return key * (0.8 * clamp(1 - facing) ** 4 + smoothstep(0.03, 0.09, facing, 0.5, 0)) * line_color()


@group
def haze() -> Socket:
    """Dims the links that are not in the clear."""
    clear = clearness()
    return mix((1, 1, 1), shadow_tint(0.31), (1 - clear) * smoothstep(0.6, 0.9, length(local_position()))) * clear


@material(diffuse_color=SOLID_LINKS)
def links() -> Socket:
    return emit(own("light", "Vector") * haze() * roundness())


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def dimmed_links() -> Socket:
    return only_where(1 - surface("Backfacing"), add_light(own("light", "Vector") * haze()))


@material(diffuse_color=SOLID_CELL, roughness=1)
def tiles() -> Socket:
    border = tile_border()
    color = light_of_cell(seen((0, 0, 1))["Key"], inherited) * (1 + 0.5 * border)
    return only_where(near_side(), emit(color, 1 - hollow_tile() * (1 - border)))


@material(diffuse_color=(0.02, 0.04, 0.14, 1), roughness=1)
def tile_backs() -> Socket:
    """Seen only in Solid shading, which cannot hide the far side's tiles but can show them dark."""
    return node("ShaderNodeBsdfTransparent")


def _solid(outward: Socket, read: Callable[..., Socket]) -> Socket:
    return emit(light_of_cell(outward["Key"], read) * solid_shade(), near_half(outward))


@material(diffuse_color=SOLID_CELL, roughness=1)
def solid_cells() -> Socket:
    return _solid(seen((0, 0, 1)), inherited)


@material(diffuse_color=SOLID_CELL, roughness=1)
def surface_points() -> Socket:
    return _solid(seen(local_position()), own)


@material(diffuse_color=SOLID_SKIN, roughness=1)
def skin() -> Socket:
    cell, view, inside = skin_cell(own("cells_along")), seen(local_position()), surface("Backfacing")
    cover = maximum(skin_cover(cell["Centre"]), cut_open())
    size = 0.9 * cover
    on_tile = cell["Tile"] < size
    edge = smoothstep(0.6, 1, cell["Tile"] / size, 1, 1.55)
    tile = edge * mix(view["Key"] ** 2, 0.3, inside) * mix(0.6, 0.3, highlighted()) * skin_color()
    facing = absolute(view["Facing"])
    lattice = (cell["Square"] > 0.972) * (1 - cover) * smoothstep(0.2, 0.9, facing, 0.9, 0.08)
    color = mix(view["Key"] * 0.6 * line_color(), tile + rim_light(facing, view["Key"]), on_tile)
    return only_where(near_side(), emit(color, maximum(on_tile, lattice) * (1 - 0.6 * inside)))


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def glow() -> Socket:
    present, _, _ = own("shells", "Vector").xyz()
    miss, view = miss_distance(), seen(local_position())
    inner, outer = (
        mix(own_spectrum(rim.radius, 1), dimmed(line_color(), 0.8), highlighted()) * rim.strength * 0.24
        for rim in nearest_rims()
    )
    core = exp(miss / -0.13) * mix(0.5, 0.2, highlighted()) * deepened(own("color_3", "Vector"), 1.4)
    core += exp(miss / -0.022) * smoothstep(0, 2, present, 0, 1.2) * (1 - highlighted()) * own("color_1", "Vector")
    side = shell_side()
    rim = rim_light(view["Facing"], view["Key"]) * (1 - surface("Backfacing"))
    return only_where(maximum(side > 0, 1 - surface("Backfacing")), add_light((inner + outer + core) * side + rim))


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def halo() -> Socket:
    toward = toward_viewer()
    nearest = local_position() - toward * dot(local_position(), toward)
    out = length(nearest) - 1
    falloff = (0.7 * exp(maximum(out, 0) / -0.035) + 0.22 * exp(out / -0.2)) * smoothstep(0.5, 0.93, out, 1, 0)
    light = add_light(0.35 * seen(nearest)["Key"] ** 1.5 * falloff * line_color())
    return only_where(surface("Backfacing"), only_where(out > -0.002, light))
