"""The ink finish: flat colours on paper. What is far off fades into the paper."""

from collections.abc import Callable

from ..builder.groups import material
from ..builder.maths import mix, smoothstep
from ..builder.shader import emit, geometry_attribute, geometry_output, instance_attribute, local_position, only_where
from ..builder.sockets import Socket, Value
from ..formulas.spectrum import washed
from .cell_shapes import cell_place, cube_edge, hollow_cube
from .palette import (
    SOLID_CELL,
    SOLID_DIMMED,
    SOLID_LIT,
    highlighted,
    line_color,
    paper,
)
from .viewer import nearness, seen_from_viewer


def washed_on_paper(color: Socket, strength: Value) -> Socket:
    return washed(paper(), color, strength)


def shaded_ink(color: Socket) -> Socket:
    return color * mix(0.4, 1, seen_from_viewer(geometry_output("Normal"))["Key"] ** 2)


@material(diffuse_color=SOLID_LIT)
def ink_lines() -> Socket:
    return emit(geometry_attribute("light", "Vector"))


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def ink_dimmed_links() -> Socket:
    opacity = smoothstep(-0.7, 0.4, nearness(local_position()), 0.03, 0.3) * highlighted()
    return only_where(1 - geometry_output("Backfacing"), emit(line_color(), opacity))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_flat_tiles() -> Socket:
    return emit(instance_attribute("light", "Vector"))


def _in_lattice(color: Socket, from_centre: Socket) -> Socket:
    return washed_on_paper(color, smoothstep(-1.2, 0.1, nearness(from_centre), 0.35, 1))


def _ball(read: Callable[..., Socket], from_centre: Socket) -> Socket:
    return emit(_in_lattice(shaded_ink(read("light", "Vector")), from_centre))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_balls() -> Socket:
    return _ball(instance_attribute, cell_place())


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_points() -> Socket:
    return _ball(geometry_attribute, local_position())


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_cubes() -> Socket:
    """Pale faces inside an outline of the full colour."""
    edge, light = cube_edge(), instance_attribute("light", "Vector")
    face = washed_on_paper(light, mix(1, 0.6, seen_from_viewer(geometry_output("Normal"))["Key"] ** 3))
    color = _in_lattice(mix(face, light * 0.35, edge), cell_place())
    return only_where(1 - geometry_output("Backfacing"), emit(color, mix(1, edge * 0.6, hollow_cube())))
