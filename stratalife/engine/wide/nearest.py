"""Finding the nearest living neighbours in an array.

Most lie close by, where tables sort them. For the other cells, rows are searched outward until no nearer one can come.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import NOWHERE, Flags, Ints, gather, hash_integers
from ..rules.wide import PARENTS, WideRule
from .counting import list_rows

_ORDER_BITS = 5
"""A cell takes equally near neighbours in one of 32 orders. Half mirror the others, so lineage drifts to no side."""
_MAX_CLOSE_RANGE = 4
_WORD_BITS = 63
_RANK_BITS = 27
_LOT_BITS = 16
_NONE = np.iinfo(np.int64).max
_CANDIDATES_AT_ONCE = 2**21


class _CloseTables(NamedTuple):
    """A word has a bit for each of the closest neighbours, with the nearest lowest."""

    range: int
    rows: Ints
    """The offset of each row's first cell."""
    words: Ints
    """(rows, orders, patterns) The bits that the living cells of a row set."""
    offsets: Ints
    """(orders, bits + 1, axes) The offset of each bit, counted from 1."""


def find_nearest_living(padded: Flags, places: Ints, names: Ints, rule: WideRule) -> Ints:
    """Return, for each place, those of its three parents or NOWHERE. Places count through the flattened array.

    Its number in `names` decides in which order a cell takes neighbours that are equally near.
    """
    orders = hash_integers(hash_integers((names ^ names >> 24).astype(np.uint32))) >> (32 - _ORDER_BITS)
    orders = orders.astype(np.intp)
    found, waiting = _look_close_by(padded, places, orders, rule)
    if len(waiting):
        found[waiting] = _search_rows(padded, places[waiting], orders[waiting], rule)
    return found


def _look_close_by(padded: Flags, places: Ints, orders: Ints, rule: WideRule) -> tuple[Ints, Ints]:
    """Return the parents' places, and the indices of the places for which they are not all close by."""
    tables = _make_close_tables(rule)
    cells = padded.ravel().view(np.uint8)
    width = 2 * tables.range + 1
    patterns = np.zeros(len(cells) - width + 1, np.min_scalar_type(2**width - 1))
    for start in reversed(range(width)):
        patterns += patterns
        patterns += cells[start : start + len(patterns)]

    words = np.zeros(len(places), np.int64)
    first_patterns = orders << width
    for row, row_words in zip(tables.rows @ padded.strides, tables.words, strict=True):
        words |= gather(row_words.ravel(), first_patterns + gather(patterns, places + row))

    steps = (tables.offsets @ padded.strides).ravel()
    first_steps = orders * tables.offsets.shape[1]
    found = np.empty((len(places), PARENTS), np.intp)
    for column in found.T:
        lowest = words & -words
        words ^= lowest
        column[:] = places + gather(steps, first_steps + np.frexp(lowest.astype(np.float32))[1])
    return found, np.flatnonzero(lowest == 0)


@lru_cache(maxsize=8)
def _make_close_tables(rule: WideRule) -> _CloseTables:
    reach = min(rule.range, _MAX_CLOSE_RANGE)
    box = (slice(rule.range - reach, rule.range + reach + 1),) * rule.mask.ndim
    offsets = np.argwhere(rule.mask[box]) - reach
    distances = (offsets**2).sum(axis=1)
    # No neighbour that is left out may be as near as one that is in the word.
    limit = np.sort(distances)[_WORD_BITS:].min(initial=(reach + 1) ** 2)
    offsets, distances = offsets[distances < limit], distances[distances < limit]

    orders = np.arange(2**_ORDER_BITS)[:, None]
    nearest_first = np.lexsort(np.broadcast_arrays(_draw_lots(_pack(offsets), orders), distances))
    bits = 1 << nearest_first.argsort()
    rows, row_numbers = np.unique(offsets[:, :-1], axis=0, return_inverse=True)
    patterns = np.arange(2 ** (2 * reach + 1))
    words = np.zeros((len(rows), len(orders), len(patterns)), np.int64)
    for row, x, bit in zip(row_numbers.ravel(), offsets[:, -1] + reach, bits.T, strict=True):
        words[row] |= np.outer(bit, patterns >> x & 1)
    rows = np.pad(rows, [(0, 0), (0, 1)], constant_values=-reach)
    return _CloseTables(reach, rows, words, np.pad(offsets[nearest_first], [(0, 0), (1, 0), (0, 0)]))


def _search_rows(padded: Flags, places: Ints, orders: Ints, rule: WideRule) -> Ints:
    living = np.flatnonzero(padded)
    if not len(living):
        return np.full((len(places), PARENTS), NOWHERE)

    # From its high bits to its low, a key has the distance squared, a lot, and the living cell's rank.
    best = np.full((len(places), PARENTS), _NONE)
    waiting = np.arange(len(places))
    for least, rows in _group_rows(rule):
        waiting = waiting[best[waiting, -1] >> (_LOT_BITS + _RANK_BITS) >= least]
        across, firsts, lasts = rows[:, :-2], rows[:, -2], rows[:, -1]
        for part in np.array_split(waiting, len(waiting) * len(rows) * 2 * PARENTS // _CANDIDATES_AT_ONCE + 1):
            middles = places[part, None] + across @ padded.strides[:-1]
            nearest = living.searchsorted(middles + np.clip(0, firsts, lasts))
            candidates = nearest + np.arange(-PARENTS, PARENTS)[:, None, None]
            steps = living.take(candidates, mode="clip") - middles
            lots = _draw_lots(steps + (_pack(across) << 11), orders[part, None])
            keys = ((steps**2 + (across**2).sum(axis=1) << _LOT_BITS | lots) << _RANK_BITS) | candidates
            keys[(candidates < 0) | (candidates >= len(living)) | (steps < firsts) | (steps > lasts)] = _NONE
            keys = np.concatenate([best[part], *keys], axis=1)
            best[part] = np.partition(keys, PARENTS - 1, axis=1)[:, :PARENTS]
    best.sort(axis=1)
    return np.where(best == _NONE, NOWHERE, living.take(best & (2**_RANK_BITS - 1), mode="clip"))


@lru_cache(maxsize=8)
def _group_rows(rule: WideRule) -> list[tuple[int, Ints]]:
    """Return the rows of neighbours in groups, from the nearest on, each with its least distance squared."""
    rows = list_rows(rule)
    distances = (rows[:, :-2] ** 2).sum(axis=1) + np.clip(0, rows[:, -2], rows[:, -1]) ** 2
    groups = np.ceil(np.log2(distances.clip(2 * _MAX_CLOSE_RANGE**2))).astype(int)
    return [(int(distances[groups == each].min()), rows[groups == each]) for each in np.unique(groups)]


def _pack(offsets: Ints) -> Ints:
    """Return each offset as one number, with 11 bits for an axis."""
    packed: Ints = offsets @ (1 << 11 * np.arange(offsets.shape[1])[::-1])
    return packed


def _draw_lots(packed_offsets: Ints, orders: Ints) -> Ints:
    """Return numbers by which equally near neighbours are taken, the lowest first."""
    mirrored = packed_offsets * (1 - 2 * (orders & 1)) + (orders >> 1 << 27)
    return hash_integers(hash_integers(mirrored.astype(np.uint32))) >> (32 - _LOT_BITS)
