"""All that decides which cells live."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from .arrays import Ints
from .rules.rule import Rule
from .starts import Start
from .worlds.world import World


@dataclass(frozen=True)
class StepSettings:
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
        world.check_rule(self.rule)
        if self.lower_limit > self.upper_limit > 0:
            raise StratalifeError(f"The lower limit, {self.lower_limit}, is above the upper limit, {self.upper_limit}.")
        if self.lower_limit and self.lower_limit > len(world.spawn_cells):
            raise StratalifeError(
                f"The lower limit, {self.lower_limit}, is above the {len(world.spawn_cells)} cells there are."
            )


class Drawing(NamedTuple):
    """Sets of cells that a hand makes alive and empty in one generation."""

    drawn: Ints
    erased: Ints


@dataclass(frozen=True, eq=False)
class Run:
    world: World
    step_settings: StepSettings
    start: Start
    seed: int = 0
    step_changes: dict[int, StepSettings] = field(default_factory=dict)
    """By the generation that they first act on. That generation itself is as it was."""
    drawings: dict[int, Drawing] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for settings in (self.step_settings, *self.step_changes.values()):
            settings.check(self.world)

    def get_step_settings(self, generation: int) -> StepSettings:
        """The laws that lead from this generation to the next."""
        index = bisect_right(self._change_generations, generation)
        return self.step_changes[self._change_generations[index - 1]] if index else self.step_settings

    def get_edited_cells(self, generation: int) -> Ints:
        """The cells that are drawn or erased in a generation."""
        return np.union1d(*self.drawings[generation]) if generation in self.drawings else np.empty(0, self.world.dtype)

    @cached_property
    def max_states(self) -> int:
        return max(settings.rule.states for settings in (self.step_settings, *self.step_changes.values()))

    @cached_property
    def _change_generations(self) -> list[int]:
        return sorted(self.step_changes)
