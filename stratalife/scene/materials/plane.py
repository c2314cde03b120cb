"""The plane's look: a board of tiles, over a glass box in which the links hang down to a glowing floor."""

from ..colors import linear
from ..nodes.groups import group, material
from ..nodes.maths import absolute, clamp, exp, floor, fraction, length, maximum, mix, smoothstep
from ..nodes.shading import add_light, emit, inherited, local_position, only_where, own, surface
from ..nodes.sockets import Socket
from ..spectrum import COLORS, DIMMED, spectrum
from ..tiles import tile_distance
from .cells import SOLID_DIMMED, SOLID_LINKS
from .viewer import nearness, roundness, seen


def _across(point: Socket) -> Socket:
    """How much nearer the viewer a point is than the middle, seen from above."""
    return nearness(point * (1, 1, 0))


@group
def box_haze() -> Socket:
    """Far links are dim, so that the near ones can be followed, unless there are few."""
    clear = smoothstep(
        -0.6, 0.6, _across(local_position()), smoothstep(0.02, 0.09, inherited("crowding"), 0.75, 0.1), 1
    )
    # Dim yellow looks brown and dim cyan looks green, so both lean to violet as they fade.
    return mix((0.85, 0.3, 1), (1, 1, 1), clear) * clear


@material(diffuse_color=SOLID_LINKS)
def hanging_links() -> Socket:
    return emit(own("light", "Vector") * box_haze() * roundness())


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def dimmed_hanging_links() -> Socket:
    return only_where(1 - surface("Backfacing"), add_light(own("light", "Vector") * box_haze()))


@material(diffuse_color=(0.01, 0.04, 0.25, 0.45), roughness=1)
def board() -> Socket:
    """Empty tiles. Toward the viewer they shrink away, to show the links that reach the living ones."""
    _, _, width = own("board", "Vector").xyz()
    grid = local_position() / width + own("board", "Vector") + 0.5
    u, v, _ = absolute(fraction(grid) * 2 - 1).xyz()
    centre = (floor(grid) - own("board", "Vector")) * width
    whole = own("whole")
    cover = maximum(smoothstep(-0.35, 0.95, _across(centre), 1, 0), whole)
    distance, size = tile_distance(u, v), 0.9 * cover
    key = seen(local_position() * (1, 1, 0) + (0, 0, 0.6) + whole * (0, 0, 1.2))["Key"]
    tile = (
        smoothstep(0.6, 1, distance / size, 1, 1.55)
        * key**2
        * mix(0.6, 0.3, inherited("highlighted"))
        * linear("204cb0")
    )
    on_tile = distance < size
    lattice = (maximum(u, v) > 0.95) * (1 - cover) * 0.3
    return emit(mix(key * linear("4890ff", 0.6), tile, on_tile), maximum(on_tile, lattice))


@material(diffuse_color=(0.01, 0.02, 0.1, 0.2), roughness=1, surface_render_method="BLENDED")
def strata() -> Socket:
    """The far walls and the floor. Every few generations leave a band of their own colour on the walls."""
    present, span, step = own("shells", "Vector").xyz()
    strength, oldest, _ = own("rims", "Vector").xyz()
    scaled = local_position() / own("half", "Vector")
    x, y, z = scaled.xyz()
    depth = clamp(z / 2 + 0.5)
    generation = present - (1 - depth) * span
    band = fraction(generation / step) ** 7 * clamp(generation - oldest) * (generation > 0) * strength
    on_floor = z < -0.9999
    corner = exp((absolute(x) + absolute(y) - 2) * 60) + on_floor * exp((maximum(absolute(x), absolute(y)) - 1) * 60)
    glow = mix(0.004 + 0.11 * band, 0.07 * exp(length(scaled * (1, 1, 0)) ** 2 * -2.2), on_floor) + 0.25 * corner
    color = spectrum(mix(0.3, 0.88, depth), *(own(name, "Color") for name in COLORS))
    light = mix(color, linear(DIMMED, 0.7), inherited("highlighted")) * glow
    return only_where(surface("Backfacing"), add_light(light))
