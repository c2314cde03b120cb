"""Influences: sets of cells, changing through time, in which Life is sown, killed, kept out or slowed."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrays import NOWHERE, Flags, Floats, Ints, find_indices
from .randomness import Purpose, RandomDraws

EFFECTS = ("seed", "kill", "block", "slow")
_BARRING = ("kill", "block")


class Touches(NamedTuple):
    """Each set holds from its generation until the next set's. The last holds for ever."""

    generations: list[int]
    starts: Ints
    """(sets + 1,) where each begins in `cells`."""
    cells: Ints
    """Sorted within each set."""
    weights: Floats
    """From 0 to 1, for each of `cells`."""

    @classmethod
    def collect(cls, sets: dict[int, tuple[Ints, Floats]]) -> "Touches":
        """`sets` has cells and their weights by generation. A set that repeats the one before is left out."""
        ordered = sorted(sets.items())
        kept = ordered[:1] + [new for old, new in pairwise(ordered) if not all(map(np.array_equal, old[1], new[1]))]
        cells, weights = zip(*(each for _, each in kept), strict=True)
        starts = np.cumsum([0, *map(len, cells)])
        return cls([generation for generation, _ in kept], starts, np.concatenate(cells), np.concatenate(weights))

    def stretch(self, factor: float) -> "Touches":
        """Return the same sets, in a run that is so many times as long."""
        return self._replace(generations=[math.floor(each * factor) for each in self.generations])

    def get_rows(self, generation: int) -> slice:
        index = bisect_right(self.generations, generation)
        return slice(self.starts[index - 1], self.starts[index]) if index else slice(0, 0)


@dataclass(frozen=True, eq=False)
class Influence:
    effect: str
    touches: Touches
    amount: float = 1.0
    """A seed's density, or how much a spread is slowed."""

    def list_cells(self, generation: int) -> Ints:
        return self.touches.cells[self.touches.get_rows(generation)]

    def sow(self, seed: int, generation: int) -> Ints:
        """Return the cells that a seed brings to life, if they are empty."""
        rows = self.touches.get_rows(generation)
        cells = self.touches.cells[rows]
        if not len(cells):
            return cells
        draws = RandomDraws(seed, generation).draw_for(Purpose.INFLUENCE, cells)
        return cells.compress(draws < self.amount * self.touches.weights[rows])


@dataclass(frozen=True, eq=False)
class Influences:
    """All of a run's."""

    members: tuple[Influence, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.members)

    @cached_property
    def last_change(self) -> int:
        return max((each.touches.generations[-1] for each in self.members), default=0)

    def is_sowing_from(self, generation: int) -> bool:
        """Return whether a seed may touch a cell in this generation or a later one."""
        seeds = [each.touches for each in self.members if each.effect == "seed"]
        return any(touches.get_rows(generation).start < len(touches.cells) for touches in seeds)

    def sow(self, seed: int, generation: int) -> Ints | None:
        """Return the cells that the seeds choose, or None if there are none."""
        sets = [cells for each in self.members if each.effect == "seed" and len(cells := each.sow(seed, generation))]
        return None if not sets else sets[0] if len(sets) == 1 else np.unique(np.concatenate(sets))

    def bars(self, generation: int) -> bool:
        """Return whether any cell is blocked or killed in a generation."""
        return any(each.effect in _BARRING and len(each.list_cells(generation)) for each in self.members)

    def find_touched(self, cells: Ints, generation: int, *effects: str) -> Flags:
        is_touched = np.zeros(len(cells), bool)
        for each in self.members:
            if each.effect in effects:
                is_touched |= find_indices(cells, each.list_cells(generation)) != NOWHERE
        return is_touched

    def find_barred(self, cells: Ints, generation: int) -> Flags:
        """Return the cells in which nothing can be born."""
        return self.find_touched(cells, generation, *_BARRING)

    def compute_pace(self, cells: Ints, generation: int) -> Floats | float:
        """Return by how much each cell's chance of infection is multiplied."""
        pace: Floats | float = 1.0
        for each in self.members:
            if each.effect == "slow" and len(touched := each.list_cells(generation)):
                weights = np.append(each.touches.weights[each.touches.get_rows(generation)], 0)
                pace = pace * (1 - each.amount * weights[find_indices(cells, touched)])
        return pace
