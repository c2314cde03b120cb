"""Where a pattern's cells go in a world."""

from functools import lru_cache

import numpy as np

from ...engine.arrays import NOWHERE, Ints
from ...engine.rules.rule import Rule
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.patterns.library import LIBRARY
from ...formats.patterns.pattern import LineError, Pattern
from ...formats.patterns.pattern_files import parse_pattern
from ..schema.value_types import make_unknown_name_error


@lru_cache(maxsize=4)
def read_start_pattern(text: str) -> Pattern:
    name = text.strip().lower()
    if name in LIBRARY:
        return LIBRARY[name].pattern()
    if not name:
        raise StratalifeError("No pattern has been chosen. Import one, or take one from the library.")
    if name.replace("-", "").replace(" ", "").isalpha() and name.strip("bo"):
        raise make_unknown_name_error("pattern", text, LIBRARY)
    return parse_pattern(text)


def fit_pattern(pattern: Pattern, world: World, rule: Rule) -> Ints:
    """The cells of a pattern as a start: where its file puts it if that fits, and otherwise in the middle."""
    if (beyond := pattern.states >= rule.states).any():
        at = int(beyond.argmax())
        raise LineError(
            pattern.lines[at], f"a cell has state {pattern.states[at]}, but the rule has {rule.states} states."
        )
    if not world.has_coordinates:
        return place_pattern(pattern.centred(), world, world.middle_cell)
    cells = world.cells_at(_offsets(pattern, world))
    return _complete(world.cells_at(_offsets(pattern.centred(), world)) if NOWHERE in cells else cells, pattern, world)


def place_pattern(pattern: Pattern, world: World, anchor: int) -> Ints:
    """The cells of a pattern with its origin on a cell. It may lie across wrapped edges, and the sphere's."""
    return _complete(world.cells_at_offsets(np.array([anchor]), _offsets(pattern, world)), pattern, world)


def _offsets(pattern: Pattern, world: World) -> Ints:
    if pattern.dimensions > world.dimensions:
        raise StratalifeError(f"The pattern has three dimensions, and the {world.describe()} has two.")
    return np.pad(pattern.cells, ((0, 0), (0, world.dimensions - pattern.dimensions)))


def _complete(cells: Ints, pattern: Pattern, world: World) -> Ints:
    lost = np.ones(len(cells), bool)
    lost[np.unique(cells, return_index=True)[1]] = False
    lost |= cells == NOWHERE
    if lost.any():
        size = " x ".join(map(str, pattern.extent))
        raise LineError(
            pattern.lines[lost].min(),
            f"the pattern is {size} cells, and would lie {world.outside} of the {world.describe()}.",
        )
    return cells
