"""The kinds of array that the engine passes around. A set of cells is a sorted array."""

from collections.abc import Callable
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


def bisected(low: Ints, high: Ints, holds: Callable[[Ints, Ints], Flags]) -> Ints:
    """In each of several ranges, the first index at which something no longer holds. It is asked by range and index."""
    low, high = low.copy(), high.copy()
    while len(which := np.flatnonzero(low < high)):
        middle = (low[which] + high[which]) // 2
        still = holds(which, middle)
        low[which[still]], high[which[~still]] = middle[still] + 1, middle[~still]
    return low


class Growing:
    """An array that rows are added to. It grows in place, where joining its parts would take twice the memory."""

    def __init__(self, rows: Ints, expected: int) -> None:
        """Room for `expected` more costs nothing until it is filled, and fills faster than room that is added later."""
        self._rows, self.count = np.empty((len(rows) + expected, *rows.shape[1:]), rows.dtype), 0
        self.append(rows)

    def append(self, rows: Ints) -> None:
        end = self.count + len(rows)
        if end > len(self._rows):
            self._resize(end + end // 8)
        self._rows[self.count : end], self.count = rows, end

    def finished(self) -> Ints:
        self._resize(self.count)
        return self._rows

    def _resize(self, count: int) -> None:
        self._rows.resize((count, *self._rows.shape[1:]), refcheck=False)
