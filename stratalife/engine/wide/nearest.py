"""Finding the nearest living neighbours in an array, row by row outward until no nearer one can come."""

from functools import lru_cache

import numpy as np

from ..arrays import Flags, Ints, hash_integers
from ..rules.wide import PARENTS, WideRule
from .counting import list_rows

_RANK_BITS = 27
_LOT_BITS = 16
_NONE = np.iinfo(np.int64).max
_CANDIDATES_AT_ONCE = 2**21


def find_nearest_living(padded: Flags, places: Ints, names: Ints, rule: WideRule) -> tuple[Ints, Ints]:
    """Return pairs of an index in `places` and a parent's place. Places count through the flattened array.

    Neighbours that are equally near draw lots, by their offset and by the number in `names`.
    """
    living = np.flatnonzero(padded)
    # How many living cells come before each place.
    ranks = np.zeros(padded.size + 1, np.int32)
    np.cumsum(padded.ravel(), out=ranks[1:])
    lots = hash_integers((names ^ names >> 24).astype(np.uint32))
    strides = np.cumprod([1, *padded.shape[:0:-1]])[:0:-1]

    # From its high bits to its low, a key has the distance squared, a lot, and the living cell's rank.
    best = np.full((len(places), PARENTS), _NONE)
    waiting = np.arange(len(places) if len(living) else 0)
    for least, rows in _group_rows(rule):
        waiting = waiting[best[waiting, -1] >> (_LOT_BITS + _RANK_BITS) >= least]
        for part in np.array_split(waiting, len(waiting) * len(rows) * 2 * PARENTS // _CANDIDATES_AT_ONCE + 1):
            middles = places[part, None] + rows[:, :-2] @ strides
            low, high = ranks[middles + rows[:, -2]], ranks[middles + rows[:, -1] + 1]
            candidates = ranks[middles].clip(low, high) + np.arange(-PARENTS, PARENTS, dtype=np.int32)[:, None, None]
            steps = living.take(candidates, mode="clip") - middles
            offsets = steps + rows[:, :-2] @ (2**11, 2**22)[: rows.shape[1] - 2]
            drawn = hash_integers(hash_integers(offsets.astype(np.uint32) + lots[part, None])) >> (32 - _LOT_BITS)
            keys = ((steps**2 + (rows[:, :-2] ** 2).sum(axis=1) << _LOT_BITS | drawn) << _RANK_BITS) | candidates
            keys[(candidates < low) | (candidates >= high)] = _NONE
            keys = np.concatenate([best[part], *keys], axis=1)
            best[part] = np.partition(keys, PARENTS - 1, axis=1)[:, :PARENTS]
    best.sort(axis=1)
    children, slots = np.nonzero(best != _NONE)
    return children, living[best[children, slots] & (2**_RANK_BITS - 1)]


@lru_cache(maxsize=8)
def _group_rows(rule: WideRule) -> list[tuple[int, Ints]]:
    """Return the rows of neighbours in groups, from the nearest on, each with its least distance squared."""
    rows = list_rows(rule)
    distances = (rows[:, :-2] ** 2).sum(axis=1) + np.clip(0, rows[:, -2], rows[:, -1]) ** 2
    groups = np.ceil(np.log2(distances)).astype(int)
    return [(int(distances[groups == each].min()), rows[groups == each]) for each in np.unique(groups)]
