"""The ink finish: flat colours on paper. What is far off fades into the paper."""

from collections.abc import Callable

from ..builder.groups import material
from ..builder.maths import length, mix, smoothstep
from ..builder.shader import (
    emit,
    geometry_attribute,
    geometry_output,
    instance_attribute,
    local_position,
    show_only_where,
)
from ..builder.sockets import Socket, Value
from ..formulas.spectrum import washed
from .cell_shapes import cell_position, cube_edge, cube_hollowness
from .palette import (
    CELLS,
    DIMMED,
    LIT,
    RODS,
    highlighted,
    line_color,
    paper_color,
)
from .viewer import nearness, seen_from_viewer, seen_in_object_space


def wash_on_paper(color: Socket, strength: Value) -> Socket:
    return washed(paper_color(), color, strength)


def shade_ink(color: Socket) -> Socket:
    """Darken the colour on the side of a solid that faces away from the key light."""
    return color * mix(0.4, 1, seen_from_viewer(geometry_output("Normal"))["Key"] ** 2)


@material(LIT)
def ink_lines() -> Socket:
    return emit(geometry_attribute("light", "Vector"))


@material(CELLS)
def ink_picked() -> Socket:
    return emit(geometry_attribute("light", "Vector"))


@material(RODS)
def ink_frame() -> Socket:
    return emit(geometry_attribute("light", "Vector"))


@material(DIMMED)
def ink_dimmed_links() -> Socket:
    opacity = smoothstep(-0.7, 0.4, nearness(local_position()), 0.03, 0.3) * highlighted()
    return show_only_where(1 - geometry_output("Backfacing"), emit(line_color(), opacity))


@material(CELLS)
def ink_flat_tiles() -> Socket:
    return emit(instance_attribute("light", "Vector"))


def _fade_with_distance(color: Socket, offset: Socket) -> Socket:
    return wash_on_paper(color, smoothstep(-1.2, 0.1, nearness(offset), 0.35, 1))


def _read_shaded_ink(read_attribute: Callable[..., Socket]) -> Socket:
    """Return a cell's colour, darker where its part of the cloud is turned from the key light."""
    open_side = read_attribute("open_side", "Vector")
    shade = smoothstep(0.3, 1, seen_in_object_space(open_side)["Key"], 0.25, 1.25)
    return read_attribute("light", "Vector") * mix(1, shade, length(open_side))


def _ball_shader(read_attribute: Callable[..., Socket], offset: Socket) -> Socket:
    return emit(_fade_with_distance(shade_ink(_read_shaded_ink(read_attribute)), offset))


@material(CELLS)
def ink_balls() -> Socket:
    return _ball_shader(instance_attribute, cell_position())


@material(CELLS)
def ink_points() -> Socket:
    return _ball_shader(geometry_attribute, local_position())


@material(CELLS)
def ink_cubes() -> Socket:
    """Pale faces inside an outline of the full colour."""
    edge = cube_edge()
    light = _read_shaded_ink(instance_attribute)
    face = wash_on_paper(light, mix(1, 0.6, seen_from_viewer(geometry_output("Normal"))["Key"] ** 3))
    color = _fade_with_distance(mix(face, light * 0.35, edge), cell_position())
    return show_only_where(1 - geometry_output("Backfacing"), emit(color, mix(1, edge * 0.6, cube_hollowness())))
