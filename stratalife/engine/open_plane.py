"""The plane without edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import StratalifeError
from .arrays import Flags, Ints, find
from .lattice import Lattice
from .rule import Neighbourhood, Rule
from .world import Shift, pairs_in


@dataclass(frozen=True)
class OpenPlane(Lattice):
    """A plane whose edges no run can reach. It looks only at the living, so its cost follows the population."""

    region: tuple[int, ...]
    """Where random founders appear."""

    dtype = np.int64
    _SIDE = 2**24

    @property
    def sides(self) -> tuple[int, ...]:
        return self._SIDE, self._SIDE

    @property
    def cells(self) -> None:
        return None

    @cached_property
    def arena(self) -> Ints:
        return self.block(self.region)

    def check(self, rule: Rule) -> None:
        super().check(rule)
        if 0 in rule.birth:
            raise StratalifeError("Birth on 0 (B0) would fill an open plane at once. Choose dead or wrapped edges.")

    def step(self, alive: Ints, rule: Rule) -> tuple[Flags, Ints]:
        # Each living cell adds 2 to those that count it and 1 to itself, so one sort finds both facts.
        marks = np.concatenate([(alive - self._steps(rule.neighbourhood)[:, None]).ravel() * 2, alive * 2 + 1])
        marks.sort(kind="stable")
        ends = np.flatnonzero(np.diff(marks >> 1, append=-1))
        living = (marks[ends] & 1).astype(bool)
        counts = np.diff(ends, prepend=-1) - living
        return rule.survives(counts[living]), marks[ends[rule.gives_birth(counts) & ~living]] >> 1

    def living_neighbours(self, cells: Ints, alive: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        return pairs_in(find(cells[:, None] + self._steps(neighbourhood), alive))

    def shifts(self, before: Ints, after: Ints, farthest: int) -> Iterator[tuple[Shift, Ints]]:
        start, end = self.coordinates(np.array([before[0], after[0]]))
        if np.abs(end - start).max() <= farthest:
            yield tuple((end - start).tolist()), before + (after[0] - before[0])

    def _steps(self, neighbourhood: Neighbourhood) -> Ints:
        return np.array(sorted(x + y * self._SIDE for x, y, _ in neighbourhood), np.int64)
