"""The glowing plane: a board of tiles, over a glass box in which the links hang down to a fiery floor."""

from ...formulas.spectrum import dimmed
from ...nodes.groups import group, material
from ...nodes.maths import maximum, mix, smoothstep
from ...nodes.shading import add_light, emit, local_position, only_where, own, surface
from ...nodes.sockets import Socket
from ..grids import board_cell, box_clearness, wall
from ..palette import SOLID_DIMMED, SOLID_LINKS, highlighted, line_color, own_spectrum, shadow_tint, skin_color
from ..viewer import roundness, seen


@group
def box_haze() -> Socket:
    """Dims the links that are not in the clear. Some red stays, or the warm ones would turn grey."""
    clear = box_clearness()
    return mix(maximum(shadow_tint(0.16), (0.85, 0, 0)), (1, 1, 1), clear) * clear


@material(diffuse_color=SOLID_LINKS)
def hanging_links() -> Socket:
    return emit(own("light", "Vector") * box_haze() * roundness())


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def dimmed_hanging_links() -> Socket:
    return only_where(1 - surface("Backfacing"), add_light(own("light", "Vector") * box_haze()))


@material(diffuse_color=(0.01, 0.04, 0.25, 0.45), roughness=1)
def board() -> Socket:
    cell = board_cell()
    key = seen(local_position() * (1, 1, 0) + (0, 0, 0.6) + own("whole") * (0, 0, 1.2))["Key"]
    tile = smoothstep(0.6, 1, cell["Out"], 1, 1.55) * key**2 * mix(0.6, 0.3, highlighted()) * skin_color()
    return emit(mix(key * 0.6 * line_color(), tile, cell["On Tile"]), maximum(cell["On Tile"], cell["Lattice"] * 0.3))


@material(diffuse_color=(0.01, 0.02, 0.1, 0.2), roughness=1, surface_render_method="BLENDED")
def strata() -> Socket:
    """The far walls and the floor."""
    at = wall()
    glow = mix(0.004 + 0.11 * at["Band"], 0.07 * at["Middle"], at["Floor"]) + 0.25 * at["Corner"]
    color = mix(own_spectrum(mix(0.3, 0.88, at["Depth"]), 1), dimmed(line_color(), 0.7), highlighted())
    return only_where(surface("Backfacing"), add_light(color * glow))
