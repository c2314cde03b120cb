"""Materials that all worlds share, and the light of a cell."""

from collections.abc import Callable

from ..colors import linear
from ..nodes.groups import Float, Vector, group, material
from ..nodes.maths import absolute, exp, length, maximum, minimum, mix, smoothstep
from ..nodes.shading import add_light, emit, inherited, local_position, only_where, own, surface
from ..nodes.sockets import Socket
from ..storage import Highlight
from ..tiles import tile_distance
from .viewer import miss_distance, nearness, roundness, seen, seen_from_viewer

# Colours for Solid shading, whose dim studio light takes much from them.
SOLID_CELL = (1.3, 2.3, 3.0, 1)
SOLID_LINKS = (1.3, 0.25, 0.2, 1)
SOLID_DIMMED = (0.25, 0.35, 1.0, 0.4)
SOLID_FRAME = (0.5, 1.3, 3.5, 1)
AURA_RADIUS = 2.2
_PICKED = linear("ffeab0", 5)


@material(diffuse_color=(3, 1.5, 0.15, 1))
def lit_links() -> Socket:
    return emit(own("light", "Vector") * (0.25 + 0.75 * roundness()))


@material(diffuse_color=(4, 3.5, 2, 1))
def picked() -> Socket:
    return emit(linear("ffeab0", 3))


@group
def cell_light(key: Float, highlight: Float, light: Vector, tint: Float) -> Socket:
    """Pale in the light, blue in the shade, warm in a lit ancestry, and its own light as far as it is tinted."""
    plain = mix(linear("40b8ff", 0.85), linear("b0ecff"), smoothstep(0.35, 0.95, key))
    color = mix(plain, key * linear("60a0f0", 0.6), highlight > Highlight.NONE)
    color = mix(color, linear("ffd890", 1.2), highlight > Highlight.DIMMED)
    return mix(mix(color, _PICKED, highlight > Highlight.LIT), light, tint)


def light_of_cell(key: Socket, read: Callable[..., Socket]) -> Socket:
    return cell_light(key, read("highlight"), read("light", "Vector"), read("tint"))


def tile_border() -> Socket:
    x, y, _ = local_position().xyz()
    return smoothstep(0.7, 0.84, tile_distance(x, y))


def solid_shade() -> Socket:
    """Painted light on a solid cell, with blue shadows."""
    return mix((0.07, 0.14, 0.42), (1.15, 1.15, 1.15), seen_from_viewer(surface("Normal"))["Key"] ** 3)


def _instance_place() -> Socket:
    """From the figure's centre. A lattice's cells are not turned, so their own axes are the figure's."""
    return inherited("place", "Vector")


def _in_lattice(read: Callable[..., Socket], from_centre: Socket) -> Socket:
    """Cells that are far off, or on the cloud's shaded side, are darker and bluer, which gives it its form."""
    near = nearness(from_centre)
    lit = mix(1, seen(from_centre)["Key"] ** 1.6, smoothstep(0.1, 0.6, length(from_centre)))
    return light_of_cell(smoothstep(-1.3, 0.9, near, 0.35, 1), read) * mix(
        (0.1, 0.13, 0.36), (1.25, 1.25, 1.25), smoothstep(-1.1, 0.1, near) * lit
    )


@material(diffuse_color=SOLID_CELL, roughness=1)
def flat_tiles() -> Socket:
    key = smoothstep(0.1, 0.9, seen(_instance_place() + (0, 0, 0.3))["Key"])
    return emit(light_of_cell(key, inherited) * (1 + 0.5 * tile_border()))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ball_cells() -> Socket:
    return emit(_in_lattice(inherited, _instance_place()) * solid_shade())


@material(diffuse_color=SOLID_CELL, roughness=1)
def cube_cells() -> Socket:
    x, y, z = absolute(local_position()).xyz()
    second_largest = x + y + z - maximum(maximum(x, y), z) - minimum(minimum(x, y), z)
    edge = smoothstep(0.66, 0.86, second_largest)
    color = _in_lattice(inherited, _instance_place()) * mix(solid_shade() * 0.8, (1.45, 1.45, 1.45), edge * 0.8)
    # In front of the core only the edges stay, as with the sphere's tiles.
    hollow = smoothstep(0.55, 0.9, seen(_instance_place())["Facing"]) * inherited("veil")
    return only_where(1 - surface("Backfacing"), emit(color, mix(1, 0.04 + edge * 0.7, hollow)))


@material(diffuse_color=SOLID_CELL, roughness=1)
def point_cells() -> Socket:
    return emit(_in_lattice(own, local_position()) * solid_shade())


@material(diffuse_color=SOLID_FRAME)
def frame() -> Socket:
    return emit(linear("4890ff", 0.9))


@material(diffuse_color=(0, 0, 0, 0), surface_render_method="BLENDED")
def aura() -> Socket:
    """A glow behind a plane or a volume, with a fiery middle where the geometry asks for one."""
    miss = miss_distance()
    wide = exp(miss**2 * -1.0) * smoothstep(1.2, AURA_RADIUS - 0.1, miss, 0.11, 0) * linear("2060e0")
    core = exp(miss / -0.13) * own("core") * mix(0.9, 0.1, inherited("highlighted")) * linear("ff6a30")
    return only_where(surface("Backfacing"), add_light(wide + core))
