"""Array types and helpers for the engine. A set of cells is a sorted array of cell numbers without repeats."""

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
"""Stands in for a cell or an index where there is none."""

_IS_OLD_NUMPY = np.lib.NumpyVersion(np.__version__) < "1.25.0"
"""True in Blender 4.2, where `take` is five times slower than in later versions, and `np.maximum.at` thirty times."""


def gather(values: NDArray[T], indices: Ints) -> NDArray[T]:
    """Return `values[indices]` for indices that are known to be valid. Not checking them saves a third of the time."""
    return values[indices] if _IS_OLD_NUMPY else values.take(indices, mode="wrap")


def maximum_at(values: Ints, indices: Ints, candidates: Ints) -> None:
    """Raise each of `values[indices]` to its candidate, in place, as `np.maximum.at` does. Indices may repeat."""
    if not _IS_OLD_NUMPY:
        np.maximum.at(values, indices, candidates)
        return

    # Where an index repeats, any one of its candidates may be stored, so repeat with those that are still higher.
    while len(higher := np.flatnonzero(candidates > gather(values, indices))):
        indices = gather(indices, higher)
        candidates = gather(candidates, higher)
        values[indices] = candidates


def remove_rounding_error(values: Floats) -> Floats:
    """Round away the last digits of doubles, where numpy's trigonometry differs between processors and calls.

    Use it before turning a value into an index, so that 2.9999999999 and 3.0000000001 both give 3.
    """
    return values.round(6)


def hash_integers(numbers: Ints) -> Ints:
    """Return a hash of each uint32. It is the same on every machine, and very different for numbers that are close."""
    mixed = numbers * np.uint32(0x9E3779B1)
    mixed ^= mixed >> np.uint32(15)
    mixed *= np.uint32(0x85EBCA77)
    return mixed


def find_indices(cells: Ints, among: Ints) -> Ints:
    """Return each cell's index in the set `among`, or NOWHERE if it is not in it."""
    if not len(among):
        return np.full(cells.shape, NOWHERE)
    indices = among.searchsorted(cells)
    return np.where(among.take(indices, mode="clip") == cells, indices, NOWHERE)


def set_difference(cells: Ints, *others: Ints) -> Ints:
    """Return the cells that are in none of the other sets."""
    for other in others:
        if len(other) and len(cells):
            cells = cells[find_indices(cells, other) == NOWHERE]
    return cells


def disjoint_union(*sets: Ints) -> Ints:
    """Return the union of sets that have no cell in common."""
    # A stable sort merges sorted runs in linear time.
    return np.sort(np.concatenate(sets), kind="stable")


def merge_sets(*sets: Ints) -> tuple[Ints, list[Ints]]:
    """Return the union of sets that have no cell in common, and for each set the indices of its cells in the union."""
    cells = np.concatenate(sets)
    order = cells.argsort(kind="stable")
    indices = np.empty(len(cells), np.intp)
    indices[order] = np.arange(len(cells))
    boundaries = list(accumulate(map(len, sets), initial=0))
    return cells.take(order), [indices[start:end] for start, end in pairwise(boundaries)]


def bisect_ranges(low: Ints, high: Ints, predicate: Callable[[Ints, Ints], Flags]) -> Ints:
    """Return the first index in each range at which the predicate is false, by a binary search of all at once.

    The predicate is called with the numbers of some of the ranges, and an index in each of them.
    """
    low = low.copy()
    high = high.copy()
    while len(ranges := np.flatnonzero(low < high)):
        middle = (low[ranges] + high[ranges]) // 2
        is_true = predicate(ranges, middle)
        low[ranges[is_true]] = middle[is_true] + 1
        high[ranges[~is_true]] = middle[~is_true]
    return low


class GrowingArray:
    """An array that rows are appended to. It grows in place, because concatenating would take twice the memory."""

    def __init__(self, rows: Ints, spare_rows: int) -> None:
        # Spare room costs no memory until it is filled, and fills faster than room that is added later.
        self._rows = np.empty((len(rows) + spare_rows, *rows.shape[1:]), rows.dtype)
        self.count = 0
        self.append(rows)

    def append(self, rows: Ints) -> None:
        self.add_empty_rows(len(rows))[:] = rows

    def add_empty_rows(self, count: int) -> Ints:
        """Return a view of `count` new rows. Fill it before adding more, because growing may move the array."""
        start = self.count
        self.count += count
        if self.count > len(self._rows):
            self._resize(self.count + self.count // 8)
        return self._rows[start : self.count]

    def copy_rows(self, start: int) -> Ints:
        """Return a copy of the rows from `start` on."""
        return self._rows[start : self.count].copy()

    def finish(self) -> Ints:
        """Free the spare room and return the rows."""
        self._resize(self.count)
        return self._rows

    def _resize(self, count: int) -> None:
        self._rows.resize((count, *self._rows.shape[1:]), refcheck=False)
