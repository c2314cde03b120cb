"""The ink finish: flat colours on paper. What is far off fades into the paper."""

from collections.abc import Callable

from ..formulas.spectrum import washed
from ..nodes.groups import material
from ..nodes.maths import absolute, clamp, maximum, mix, smoothstep
from ..nodes.shading import emit, inherited, local_position, only_where, own, surface
from ..nodes.sockets import Socket, Value
from .globe import (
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
from .grids import board_cell, box_clearness, cell_place, cube_edge, hollow_cube, tile_border, wall
from .palette import (
    SOLID_CELL,
    SOLID_DIMMED,
    SOLID_FRAME,
    SOLID_LINKS,
    SOLID_LIT,
    SOLID_SKIN,
    SOLID_UNSEEN,
    highlighted,
    line_color,
    paper,
    skin_color,
)
from .viewer import nearness, seen, seen_from_viewer


def _washed(color: Socket, strength: Value) -> Socket:
    return washed(paper(), color, strength)


def _shaded(color: Socket) -> Socket:
    return color * mix(0.4, 1, seen_from_viewer(surface("Normal"))["Key"] ** 2)


@material(diffuse_color=SOLID_LIT)
def ink_lines() -> Socket:
    return emit(own("light", "Vector"))


@material(diffuse_color=SOLID_LINKS)
def ink_links() -> Socket:
    return emit(_washed(own("light", "Vector"), smoothstep(0, 0.8, clearness(), 0.07, 1)))


@material(diffuse_color=SOLID_LINKS)
def ink_hanging_links() -> Socket:
    return emit(_washed(own("light", "Vector"), smoothstep(0.05, 0.8, box_clearness(), 0.14, 1)))


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def ink_dimmed_links() -> Socket:
    opacity = smoothstep(-0.7, 0.4, nearness(local_position()), 0.03, 0.3) * highlighted()
    return only_where(1 - surface("Backfacing"), emit(line_color(), opacity))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_tiles() -> Socket:
    return only_where(near_side(), emit(inherited("light", "Vector"), 1 - hollow_tile() / 0.92 * (1 - tile_border())))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_flat_tiles() -> Socket:
    return emit(inherited("light", "Vector"))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_solid_cells() -> Socket:
    return emit(_shaded(inherited("light", "Vector")), near_half(seen((0, 0, 1))))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_surface_points() -> Socket:
    return emit(_shaded(own("light", "Vector")), near_half(seen(local_position())))


def _in_lattice(color: Socket, from_centre: Socket) -> Socket:
    return _washed(color, smoothstep(-1.2, 0.1, nearness(from_centre), 0.35, 1))


def _ball(read: Callable[..., Socket], from_centre: Socket) -> Socket:
    return emit(_in_lattice(_shaded(read("light", "Vector")), from_centre))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_balls() -> Socket:
    return _ball(inherited, cell_place())


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_points() -> Socket:
    return _ball(own, local_position())


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_cubes() -> Socket:
    """Pale faces inside an outline of the full colour."""
    edge, light = cube_edge(), inherited("light", "Vector")
    face = _washed(light, mix(1, 0.6, seen_from_viewer(surface("Normal"))["Key"] ** 3))
    color = _in_lattice(mix(face, light * 0.35, edge), cell_place())
    return only_where(1 - surface("Backfacing"), emit(color, mix(1, edge * 0.6, hollow_cube())))


@material(diffuse_color=SOLID_FRAME)
def ink_cage() -> Socket:
    return emit(_washed(line_color(), smoothstep(-1.6, 1.6, nearness(local_position()), 0.3, 0.9)))


@material(diffuse_color=SOLID_SKIN, roughness=1)
def ink_skin() -> Socket:
    cell, inside = skin_cell(own("cells_along")), surface("Backfacing")
    facing = absolute(seen(local_position())["Facing"])
    cover = maximum(skin_cover(cell["Centre"]), cut_open())
    on_tile, outline = cell["Tile"] < 0.9 * cover, facing < 0.075
    tile = mix(_washed(skin_color(), mix(0.95, 0.6, highlighted())), line_color(), 0.45 * clamp(1 - facing) ** 3)
    lattice = (cell["Square"] > 0.972) * (1 - cover) * smoothstep(0.2, 0.9, facing, 0.3, 0.04)
    color = mix(line_color(), tile, on_tile * (1 - outline))
    return only_where(near_side(), emit(color, maximum(maximum(on_tile, lattice) * (1 - 0.4 * inside), outline)))


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def ink_shells() -> Socket:
    inner, outer = nearest_rims()
    side = shell_side()
    return only_where(
        side > 0, emit(mix(line_color(), skin_color(), 0.3), (inner.strength + outer.strength) * side * 0.3)
    )


@material(diffuse_color=SOLID_SKIN, roughness=1)
def ink_board() -> Socket:
    cell = board_cell()
    tile = _washed(skin_color(), mix(0.85, 0.5, highlighted()))
    return emit(mix(line_color(), tile, cell["On Tile"]), maximum(cell["On Tile"], cell["Lattice"] * 0.15))


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def ink_strata() -> Socket:
    at = wall()
    opacity = mix(0.1 * at["Band"], 0.025, at["Floor"]) + 0.6 * at["Corner"] ** 3
    return only_where(surface("Backfacing"), emit(line_color(), opacity))
