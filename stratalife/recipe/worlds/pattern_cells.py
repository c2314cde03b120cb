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
    """Return the pattern in a value of `start.pattern`: a name from the library, or the pattern's own text."""
    name = text.strip().lower()
    if name in LIBRARY:
        return LIBRARY[name].to_pattern()
    if not name:
        raise StratalifeError("No pattern has been chosen. Import one, or take one from the library.")
    # Plain words are a mistyped name, unless their only letters are RLE's b and o.
    if name.replace("-", "").replace(" ", "").isalpha() and name.strip("bo"):
        raise make_unknown_name_error("pattern", text, LIBRARY)
    return parse_pattern(text)


def check_states(pattern: Pattern, rule: Rule) -> None:
    has_unknown_state = pattern.states >= rule.states
    if has_unknown_state.any():
        first = int(has_unknown_state.argmax())
        raise LineError(
            pattern.lines[first], f"a cell has state {pattern.states[first]}, but the rule has {rule.states} states."
        )


def fit_pattern(pattern: Pattern, world: World, rule: Rule) -> Ints:
    """Return the cells that a pattern starts in: where its file puts it if that fits, and otherwise in the middle."""
    check_states(pattern, rule)
    if not world.has_coordinates:
        return place_pattern(pattern.centred(), world, world.middle_cell)

    cells = world.cells_at(_get_offsets(pattern, world))
    if NOWHERE in cells:
        cells = world.cells_at(_get_offsets(pattern.centred(), world))
    _check_pattern_fits(cells, pattern, world)
    return cells


def place_pattern(pattern: Pattern, world: World, anchor: int) -> Ints:
    """Return a pattern's cells with its origin on `anchor`. They may cross wrapped edges and the sphere's seams."""
    cells = world.cells_at_offsets(np.array([anchor]), _get_offsets(pattern, world))
    _check_pattern_fits(cells, pattern, world)
    return cells


def _get_offsets(pattern: Pattern, world: World) -> Ints:
    """Return the pattern's coordinates, with a column for each of the world's dimensions."""
    if pattern.dimensions > world.dimensions:
        raise StratalifeError(f"The pattern has three dimensions, and the {world.describe()} has two.")
    return np.pad(pattern.cells, ((0, 0), (0, world.dimensions - pattern.dimensions)))


def _check_pattern_fits(cells: Ints, pattern: Pattern, world: World) -> None:
    """Raise an error if any of a pattern's cells fell outside the world, or on another of its cells."""
    _, first_indices = np.unique(cells, return_index=True)
    is_lost = np.ones(len(cells), bool)
    is_lost[first_indices] = False
    is_lost |= cells == NOWHERE
    if is_lost.any():
        size = " x ".join(map(str, pattern.extent))
        raise LineError(
            pattern.lines[is_lost].min(),
            f"the pattern is {size} cells, and would lie {world.outside} of the {world.describe()}.",
        )
