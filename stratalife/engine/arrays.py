"""The kinds of array that the engine passes around. A set of cells is a sorted array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

NOWHERE = -1


def find(cells: Ints, among: Ints) -> Ints:
    """Each cell's index in the set `among`, or NOWHERE."""
    if not len(among):
        return np.full(cells.shape, NOWHERE)
    index = np.searchsorted(among, cells)
    return np.where(among.take(index, mode="clip") == cells, index, NOWHERE)


def without(cells: Ints, *others: Ints) -> Ints:
    """The cells that are in none of the other sets."""
    for other in others:
        if len(other) and len(cells):
            cells = cells[find(cells, other) == NOWHERE]
    return cells


def union(*sets: Ints) -> Ints:
    """Of sets that share no cell. A stable sort merges sorted runs in linear time."""
    return np.sort(np.concatenate(sets), kind="stable")
