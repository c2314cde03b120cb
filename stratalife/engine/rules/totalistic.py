"""Rules that depend only on how many neighbours live, such as Conway's."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import groupby

import numpy as np

from ..arrays import Flags, Ints, gather
from .neighbourhoods import (
    GOLLY_3D_SUFFIXES,
    MOORE_2D,
    MOORE_3D,
    PLANE_SUFFIXES,
    SOFTOLOGY_SUFFIXES,
    Neighbourhood,
    write_suffix,
)
from .rule import Surroundings


@dataclass(frozen=True)
class TotalisticRule:
    """The neighbour counts on which an empty cell is born and a living cell survives."""

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE_2D
    states: int = 2
    range = 1

    @property
    def min_parents(self) -> int:
        return min(self.birth, default=1)

    def find_next_living(self, surroundings: Surroundings) -> Flags:
        counts = surroundings.count_neighbours()
        next_living = _is_among(counts, self.birth)
        next_living[surroundings.living] = _is_among(gather(counts, surroundings.living), self.survival)
        return next_living

    def to_text(self, dimensions: int) -> str:
        if dimensions == 2:
            birth = "".join(map(str, sorted(self.birth)))
            survival = "".join(map(str, sorted(self.survival)))
            counts = f"B{birth}/S{survival}" if self.states == 2 else f"{survival}/{birth}/{self.states}"
            return counts + write_suffix(self.neighbourhood, PLANE_SUFFIXES, 2)
        if self.states == 2 and self.neighbourhood in GOLLY_3D_SUFFIXES.values() and 0 not in self.birth:
            suffix = write_suffix(self.neighbourhood, GOLLY_3D_SUFFIXES, 3)
            return f"3D{_write_counts(self.survival, '..')}/{_write_counts(self.birth, '..')}{suffix}"
        suffix = write_suffix(self.neighbourhood, SOFTOLOGY_SUFFIXES, 3)
        return f"{_write_counts(self.survival, '-')}/{_write_counts(self.birth, '-')}/{self.states}/{suffix}"

    def drop_impossible_counts(self) -> "TotalisticRule":
        """Return the rule without the counts that its neighbourhood cannot reach."""
        possible = frozenset(range(len(self.neighbourhood) + 1))
        return replace(self, birth=self.birth & possible, survival=self.survival & possible)


CONWAY = TotalisticRule(birth=frozenset({3}), survival=frozenset({2, 3}))
SLOW_GROWTH = TotalisticRule(birth=frozenset({5}), survival=frozenset({4, 5, 6}), neighbourhood=MOORE_3D)


def _is_among(counts: Ints, wanted: frozenset[int]) -> Flags:
    # Comparing with each unbroken range is several times faster than looking up a table.
    matches = [
        counts == low if low == high else (counts >= low) & (counts <= high) for low, high in _group_into_ranges(wanted)
    ]
    return reduce(np.logical_or, matches) if wanted else np.zeros(counts.shape, bool)


def _write_counts(counts: frozenset[int], dash: str) -> str:
    return ",".join(
        f"{low}{dash}{high}" if high > low + 1 else ",".join(map(str, range(low, high + 1)))
        for low, high in _group_into_ranges(counts)
    )


@lru_cache(maxsize=64)
def _group_into_ranges(counts: frozenset[int]) -> list[tuple[int, int]]:
    """Return the first and last of each run of consecutive counts."""
    runs = [list(run) for _, run in groupby(enumerate(sorted(counts)), key=lambda item: item[1] - item[0])]
    return [(run[0][1], run[-1][1]) for run in runs]
