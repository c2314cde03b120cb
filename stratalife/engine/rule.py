"""What a cell does, given how many of its neighbours live."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import groupby, product

import numpy as np

from .arrays import Flags, Ints

Offset = tuple[int, int, int]
Neighbourhood = frozenset[Offset]

BLOCK: list[Offset] = [(x, y, z) for z, y, x in product((-1, 0, 1), repeat=3)]
LAYER = BLOCK[9:18]
MOORE_2D = frozenset(LAYER) - {(0, 0, 0)}
MOORE_3D = frozenset(BLOCK) - {(0, 0, 0)}
BLOCKS = {2: LAYER, 3: BLOCK}
"""A cell and all that touch it, by the world's dimensions."""
MOST_STATES = 256


@dataclass(frozen=True)
class Rule:
    """The neighbour counts on which an empty cell is born and a living cell survives."""

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE_2D
    """Offset (1, 0, 0) counts the cell at x + 1. On a plane, y goes down, as in pattern files."""
    states: int = 2
    """Empty, alive, and then the stages of decay. A decaying cell blocks births and is not alive."""

    def trimmed(self) -> "Rule":
        """Without the counts that its neighbourhood cannot reach."""
        possible = frozenset(range(len(self.neighbourhood) + 1))
        return replace(self, birth=self.birth & possible, survival=self.survival & possible)

    def gives_birth(self, counts: Ints) -> Flags:
        return _among(counts, self.birth)

    def survives(self, counts: Ints) -> Flags:
        return _among(counts, self.survival)


def _among(counts: Ints, wanted: frozenset[int]) -> Flags:
    """Comparing with each unbroken range is several times faster than looking up a table."""
    each = [counts == low if low == high else (counts >= low) & (counts <= high) for low, high in ranges(wanted)]
    return reduce(np.logical_or, each) if wanted else np.zeros(counts.shape, bool)


@lru_cache(maxsize=64)
def ranges(counts: frozenset[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive counts."""
    runs = [list(run) for _, run in groupby(enumerate(sorted(counts)), key=lambda item: item[1] - item[0])]
    return [(run[0][1], run[-1][1]) for run in runs]


CONWAY = Rule(birth=frozenset({3}), survival=frozenset({2, 3}))
SLOW_GROWTH = Rule(birth=frozenset({5}), survival=frozenset({4, 5, 6}), neighbourhood=MOORE_3D)
