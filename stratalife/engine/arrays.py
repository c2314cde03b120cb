"""The kinds of array that the engine passes around. A set of cells is a sorted array."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

T = TypeVar("T", bound=np.generic)

NOWHERE = -1
_OLD_NUMPY = np.lib.NumpyVersion(np.__version__) < "1.25.0"
"""As in Blender 4.2. There `take` is five times slower than in later versions, and `np.maximum.at` thirty times."""


def gather(values: NDArray[T], indices: Ints) -> NDArray[T]:
    """Return `values[indices]` for indices that are known to be valid. Not checking them saves a third of the time."""
    return values[indices] if _OLD_NUMPY else values.take(indices, mode="wrap")


def maximum_at(values: Ints, indices: Ints, least: Ints) -> None:
    """Make the values at these indices at least so high. An index may come several times."""
    if not _OLD_NUMPY:
        np.maximum.at(values, indices, least)
        return
    # Of two values for one index either may land, so the losers go round again.
    while len(higher := np.flatnonzero(least > gather(values, indices))):
        indices, least = gather(indices, higher), gather(least, higher)
        values[indices] = least


def find_indices(cells: Ints, among: Ints) -> Ints:
    """Each cell's index in the set `among`, or NOWHERE."""
    if not len(among):
        return np.full(cells.shape, NOWHERE)
    index = among.searchsorted(cells)
    return np.where(among.take(index, mode="clip") == cells, index, NOWHERE)


def set_difference(cells: Ints, *others: Ints) -> Ints:
    """The cells that are in none of the other sets."""
    for other in others:
        if len(other) and len(cells):
            cells = cells[find_indices(cells, other) == NOWHERE]
    return cells


def disjoint_union(*sets: Ints) -> Ints:
    """Of sets that share no cell. A stable sort merges sorted runs in linear time."""
    return np.sort(np.concatenate(sets), kind="stable")


def merge_sets(*sets: Ints) -> tuple[Ints, list[Ints]]:
    """`disjoint_union`, with the index in it of each cell of each set."""
    cells = np.concatenate(sets)
    order, indices = cells.argsort(kind="stable"), np.empty(len(cells), np.intp)
    indices[order] = np.arange(len(cells))
    ends = list(accumulate(map(len, sets), initial=0))
    return cells.take(order), [indices[first:end] for first, end in pairwise(ends)]


def bisect_ranges(low: Ints, high: Ints, holds: Callable[[Ints, Ints], Flags]) -> Ints:
    """In each of several ranges, the first index at which something no longer holds. It is asked by range and index."""
    low, high = low.copy(), high.copy()
    while len(which := np.flatnonzero(low < high)):
        middle = (low[which] + high[which]) // 2
        still = holds(which, middle)
        low[which[still]], high[which[~still]] = middle[still] + 1, middle[~still]
    return low


class GrowingArray:
    """An array that rows are added to. It grows in place, where joining its parts would take twice the memory."""

    def __init__(self, rows: Ints, expected: int) -> None:
        """Room for `expected` more costs nothing until it is filled, and fills faster than room that is added later."""
        self._rows, self.count = np.empty((len(rows) + expected, *rows.shape[1:]), rows.dtype), 0
        self.append(rows)

    def append(self, rows: Ints) -> None:
        self.more(len(rows))[:] = rows

    def more(self, count: int) -> Ints:
        """So many new rows, to be filled in before any more are added."""
        first, self.count = self.count, self.count + count
        if self.count > len(self._rows):
            self._resize(self.count + self.count // 8)
        return self._rows[first : self.count]

    def finished(self) -> Ints:
        self._resize(self.count)
        return self._rows

    def _resize(self, count: int) -> None:
        self._rows.resize((count, *self._rows.shape[1:]), refcheck=False)
