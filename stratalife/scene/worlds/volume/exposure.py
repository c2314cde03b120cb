"""How open each cell of a cloud is to the outside: shading that needs no lamps and no rays."""

import itertools

from ...nodes.builder.geometry import attribute, position, remove_attributes, store_attributes, switch
from ...nodes.builder.groups import Bool, Geometry, Vector, group
from ...nodes.builder.maths import dot, exp, floor, normalize
from ...nodes.builder.sockets import Socket, node

_DIRECTIONS = [step for step in itertools.product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]
"""One of each opposite pair of the steps to a cell's 26 neighbours."""
_ABSORPTION = 0.7
_ROW = 2.0**11
"""Joins two coordinates in one number. Lines that lie this far apart are confused, which only shades them a little."""


@group
def light_along(step: Vector, first: Vector, second: Vector) -> dict[str, Socket]:
    """The light that reaches a cell along one line of the lattice, from both ends, and the side that gives more."""
    area = attribute("weight") ** 2 * -_ABSORPTION
    line = floor(dot(position(), first + second * _ROW) + 0.5)
    sums = node("GeometryNodeAccumulateField", area, line)
    behind = exp(sums["Trailing"])
    ahead = exp(sums["Total"] - sums["Leading"])
    return {"Light": ahead + behind, "Toward": normalize(step) * (ahead - behind)}


@group
def exposed_cells(cells: Geometry, draft: Bool) -> Socket:
    """Cells at their lattice positions, with `exposure` from 0 for buried to 1 for alone, and their open side.

    A draft looks only along the three axes.
    """
    in_order = cells
    # In this order, the cells of each line follow each other along its step.
    for key in ((0, _ROW, 1), (1, 0, 0)):
        in_order = node("GeometryNodeSortElements", in_order, Sort_Weight=dot(position(), key))
    lines = {step: light_along(step, *_find_perpendiculars(step)) for step in _DIRECTIONS}
    axes = [line for step, line in lines.items() if sum(map(abs, step)) == 1]
    # As one attribute, since each Store Named Attribute would add up all the lines again.
    both = switch(draft, _average_lines(list(lines.values())), _average_lines(axes))
    stored = attribute("openness", "FLOAT_COLOR")
    cells = store_attributes(in_order, openness=both)
    cells = store_attributes(cells, exposure=node("FunctionNodeSeparateColor", stored)["Alpha"], open_side=stored * 1)
    return remove_attributes(cells, "openness")


def _average_lines(lines: list[Socket]) -> Socket:
    """Return a colour that holds the open side, with the exposure as its alpha."""
    light, toward = (sum((line[name] for line in lines[1:]), lines[0][name]) for name in ("Light", "Toward"))
    return node("FunctionNodeCombineColor", *(toward / len(lines)).xyz(), light / (2 * len(lines)))


def _find_perpendiculars(step: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Return two independent steps at right angles to this one. A line's cells are all as far along both."""
    return [other for other in _DIRECTIONS if not sum(a * b for a, b in zip(step, other, strict=True))][:2]
