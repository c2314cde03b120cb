"""Glowing materials that all worlds share, and the light of a cell."""

from collections.abc import Callable

from ..builder.groups import Float, Vector, group, material
from ..builder.maths import length, mix, smoothstep
from ..builder.shader import (
    geometry_attribute,
    geometry_output,
    instance_attribute,
    local_position,
    show_only_where,
)
from ..builder.sockets import Socket
from ..formulas.spectrum import deepened
from .cell_shapes import cell_position, cube_edge, cube_hollowness, tile_border
from .light import shine
from .palette import CELLS, LIT, RODS, shadow_tint
from .viewer import nearness, outline_shading, seen_from_viewer, seen_in_object_space


@material(LIT)
def lit_links() -> Socket:
    return shine(geometry_attribute("light", "Vector") * (0.25 + 0.75 * outline_shading()))


@material(CELLS, diffuse_color=(4, 3.5, 2, 1))
def picked() -> Socket:
    return shine(geometry_attribute("light", "Vector") * 3)


@group
def cell_light(key: Float, light: Vector, tint: Float) -> Socket:
    """Pale in the light and deeper in the shade, unless the cell is tinted with a colour that means something."""
    return mix(mix(deepened(light, 3.9) * 0.85, light, smoothstep(0.35, 0.95, key)), light, tint)


def read_cell_light(key: Socket, read_attribute: Callable[..., Socket]) -> Socket:
    """Return `cell_light` for the attributes of the instance or geometry that `read_attribute` reads."""
    return cell_light(key, read_attribute("light", "Vector"), read_attribute("tint"))


def solid_shade() -> Socket:
    """Return the shading of a solid cell, as if a lamp shone on it from beside the viewer."""
    return mix(shadow_tint(0.17) * 0.42, (1.15, 1.15, 1.15), seen_from_viewer(geometry_output("Normal"))["Key"] ** 3)


def shade_lattice_cell(read_attribute: Callable[..., Socket], offset: Socket) -> Socket:
    """Return a cell's colour, darker if it is far off or on the cloud's shaded side, to show the cloud's form."""
    near = nearness(offset)
    outward = offset + read_attribute("open_side", "Vector")
    lit = mix(1, seen_in_object_space(outward)["Key"] ** 1.6, smoothstep(0.1, 0.6, length(offset)))
    shade = mix(shadow_tint(0.24) * 0.36, (1.25, 1.25, 1.25), smoothstep(-1.1, 0.1, near) * lit)
    return read_cell_light(smoothstep(-1.3, 0.9, near, 0.35, 1), read_attribute) * shade


@material(CELLS)
def flat_tiles() -> Socket:
    key = smoothstep(0.1, 0.9, seen_in_object_space(cell_position() + (0, 0, 0.3))["Key"])
    return shine(read_cell_light(key, instance_attribute) * (1 + 0.5 * tile_border()))


@material(CELLS)
def ball_cells() -> Socket:
    return shine(shade_lattice_cell(instance_attribute, cell_position()) * solid_shade())


def _build_cube_shader(light: Socket, hollowness: Socket) -> Socket:
    edge = cube_edge()
    color = light * mix(solid_shade() * 0.8, (1.45, 1.45, 1.45), edge * 0.8)
    return show_only_where(1 - geometry_output("Backfacing"), shine(color, mix(1, 0.04 + edge * 0.7, hollowness)))


@material(CELLS)
def cube_cells() -> Socket:
    return _build_cube_shader(shade_lattice_cell(instance_attribute, cell_position()), cube_hollowness())


@material(CELLS)
def painted_cube_cells() -> Socket:
    return _build_cube_shader(instance_attribute("light", "Vector"), instance_attribute("hollow"))


@material(CELLS)
def point_cells() -> Socket:
    return shine(shade_lattice_cell(geometry_attribute, local_position()) * solid_shade())


@material(RODS)
def frame() -> Socket:
    return shine(geometry_attribute("light", "Vector") * 0.9)
