"""All that decides which cells live."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from .arrays import Ints
from .rule import Rule
from .starts import Start
from .world import World


@dataclass(frozen=True)
class Laws:
    """How one generation leads to the next. For the limits and autospawn, 0 is off."""

    rule: Rule
    spontaneous: float = 0.0
    lower_limit: int = 0
    upper_limit: int = 0
    autospawn: int = 0

    @property
    def random(self) -> bool:
        return bool(self.spontaneous or self.lower_limit or self.upper_limit or self.autospawn)

    def check(self, world: World) -> None:
        world.check(self.rule)
        if self.lower_limit > self.upper_limit > 0:
            raise StratalifeError(f"The lower limit, {self.lower_limit}, is above the upper limit, {self.upper_limit}.")
        if self.lower_limit and self.lower_limit > len(world.arena):
            raise StratalifeError(
                f"The lower limit, {self.lower_limit}, is above the {len(world.arena)} cells there are."
            )


class Drawing(NamedTuple):
    """Sets of cells that a hand makes alive and empty in one generation."""

    drawn: Ints
    erased: Ints


@dataclass(frozen=True, eq=False)
class Run:
    world: World
    laws: Laws
    start: Start
    seed: int = 0
    new_laws: dict[int, Laws] = field(default_factory=dict)
    """By the generation that they first act on. That generation itself is as it was."""
    drawings: dict[int, Drawing] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for laws in (self.laws, *self.new_laws.values()):
            laws.check(self.world)

    def laws_at(self, generation: int) -> Laws:
        """The laws that lead from this generation to the next."""
        index = bisect_right(self._law_changes, generation)
        return self.new_laws[self._law_changes[index - 1]] if index else self.laws

    def touched(self, generation: int) -> Ints:
        """The cells that are drawn or erased in a generation."""
        return np.union1d(*self.drawings[generation]) if generation in self.drawings else np.empty(0, self.world.dtype)

    @cached_property
    def most_states(self) -> int:
        return max(laws.rule.states for laws in (self.laws, *self.new_laws.values()))

    @cached_property
    def _law_changes(self) -> list[int]:
        return sorted(self.new_laws)
