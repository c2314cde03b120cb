"""Which cells have ever lived, and when. A span keeps this for the generations that it has let go."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.history import History


class Visits(NamedTuple):
    cells: Ints
    """Sorted."""
    first: Ints
    """The generation in which each first lived: its arrival."""
    last: Ints
    family: Floats
    """(cells, 3) the family colour that each had when it last lived."""


NO_VISITS = Visits(np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0, np.int32), np.empty((0, 3), np.float32))


def add_visits(earlier: Visits, history: History, family: Floats, end: int) -> Visits:
    """Return the visits with those of a history's records up to `end`, which have these colours."""
    cells, numbers = number_cells(history, np.concatenate([earlier.cells, history.cell[:end]]))
    generation = history.generation[:end]
    # Of the values that are assigned to one element, the last stays.
    first, last = np.empty((2, len(cells)), np.intp)
    first[numbers[::-1]] = np.arange(len(numbers))[::-1]
    last[numbers] = np.arange(len(numbers))
    return Visits(
        cells,
        np.concatenate([earlier.first, generation])[first],
        np.concatenate([earlier.last, generation])[last],
        np.concatenate([earlier.family, family[:end]])[last],
    )


def find_arrivals(earlier: Visits, history: History) -> Ints:
    """Return for each record the generation in which its cell first lived."""
    cells, numbers = number_cells(history, np.concatenate([earlier.cells, history.cell]))
    arrivals = np.empty(len(cells), np.int32)
    arrivals[numbers[::-1]] = np.concatenate([earlier.first, history.generation])[::-1]
    return arrivals.take(numbers[len(earlier.cells) :])


def number_cells(history: History, cells: Ints) -> tuple[Ints, Ints]:
    """Return the distinct cells, sorted, and the index of each given cell among those."""
    count = history.world.cell_count
    if count is None:
        return np.unique(cells, return_inverse=True)
    is_given = np.zeros(count, bool)
    is_given[cells] = True
    return np.flatnonzero(is_given), (is_given.cumsum(dtype=np.intp) - 1).take(cells)
