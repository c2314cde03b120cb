"""Where a pattern's cells go in a world."""

from functools import lru_cache

import numpy as np

from ..engine.arrays import NOWHERE, Ints
from ..engine.grid import Grid
from ..engine.lattice import Lattice
from ..engine.rule import CONWAY, Rule
from ..engine.sphere import Sphere
from ..engine.world import World
from ..errors import StratalifeError
from ..formats.bounds import split_bounds
from ..formats.library import LIBRARY
from ..formats.pattern import LineError, Pattern
from ..formats.patterns import read_pattern
from ..formats.rle import write_rle
from .kinds import unknown
from .worlds import SPHERE_SIZES, describe


@lru_cache(maxsize=4)
def start_pattern(text: str) -> Pattern:
    name = text.strip().lower()
    if name in LIBRARY:
        return LIBRARY[name].pattern()
    if not name:
        raise StratalifeError("No pattern has been chosen. Import one, or take one from the library.")
    if name.replace("-", "").replace(" ", "").isalpha() and name.strip("bo"):
        raise unknown("pattern", text, LIBRARY)
    return read_pattern(text)


def fitted(pattern: Pattern, world: World, rule: Rule) -> Ints:
    """The cells of a pattern as a start: where its file puts it if that fits, and otherwise in the middle."""
    if (beyond := pattern.states >= rule.states).any():
        at = int(beyond.argmax())
        raise LineError(
            pattern.lines[at], f"a cell has state {pattern.states[at]}, but the rule has {rule.states} states."
        )
    if not isinstance(world, Lattice):
        return placed(pattern.centred(), world, world.middle)
    cells = world.cells_at(_offsets(pattern, world))
    return _complete(world.cells_at(_offsets(pattern.centred(), world)) if NOWHERE in cells else cells, pattern, world)


def placed(pattern: Pattern, world: World, anchor: int) -> Ints:
    """The cells of a pattern with its origin on a cell. It may lie across wrapped edges, and the sphere's."""
    return _complete(world.around(np.array([anchor]), _offsets(pattern, world)), pattern, world)


def write_net(sphere: Sphere, cells: Ints) -> str:
    """A sphere's cells as RLE, with its six faces one below another. The bounds tell its size."""
    net = Grid((sphere.n, 6 * sphere.n))
    return write_rle(Pattern.of(net.coordinates(cells), rule=f"B3/S23:P{sphere.n},{6 * sphere.n}"))


def read_net(pattern: Pattern, world: World) -> Ints:
    """On a sphere of another size, each cell is as the nearest was."""
    bounds = pattern.bounds or split_bounds(pattern.rule or "")[1]
    side = bounds.size[0] if bounds else 0
    if not isinstance(world, Sphere) or not bounds or bounds.size != (side, 6 * side) or side > SPHERE_SIZES[1]:
        raise StratalifeError("A net starts a sphere, and is RLE with bounds of n by 6n, such as :P18,108.")
    alive = np.zeros(6 * side**2, bool)
    alive[fitted(pattern, Grid(bounds.size), CONWAY)] = True
    return np.flatnonzero(alive[Sphere(side).cell_at(world.centres(world.arena))])


def _offsets(pattern: Pattern, world: World) -> Ints:
    if pattern.dimensions > world.dimensions:
        raise StratalifeError(f"The pattern has three dimensions, and the {describe(world)} has two.")
    return np.pad(pattern.cells, ((0, 0), (0, world.dimensions - pattern.dimensions)))


def _complete(cells: Ints, pattern: Pattern, world: World) -> Ints:
    lost = np.ones(len(cells), bool)
    lost[np.unique(cells, return_index=True)[1]] = False
    lost |= cells == NOWHERE
    if lost.any():
        where = "across a corner" if isinstance(world, Sphere) else "past an edge"
        size = " x ".join(map(str, pattern.extent))
        raise LineError(
            pattern.lines[lost].min(),
            f"the pattern is {size} cells, and would lie {where} of the {describe(world)}.",
        )
    return cells
