"""What a cell does, given how many of its neighbours live."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Flags, Ints

NEIGHBOURS = 8


@dataclass(frozen=True)
class Rule:
    """The neighbour counts on which an empty cell is born and a living cell survives."""

    birth: frozenset[int]
    survival: frozenset[int]

    def lives(self, alive: Flags, counts: Ints) -> Flags:
        """Which cells live one generation on."""
        return self._table.take(counts + alive * np.uint8(NEIGHBOURS + 1))

    @cached_property
    def _table(self) -> Flags:
        counts = range(NEIGHBOURS + 1)
        return np.array([count in wanted for wanted in (self.birth, self.survival) for count in counts])


CONWAY = Rule(birth=frozenset({3}), survival=frozenset({2, 3}))
