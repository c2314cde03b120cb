"""The inputs of a simulation: everything that decides which cells live."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from .arrays import Ints
from .influences import Influences
from .randomness import RandomDraws
from .rules.rule import MAX_STATES, Rule
from .rules.spread import FOR_EVER, SpreadRule
from .starts import Start
from .worlds.world import World


@dataclass(frozen=True)
class StepSettings:
    """The settings that compute one generation from the one before. For each of the numbers, 0 means off."""

    rule: Rule
    spontaneous: float = 0.0
    lower_limit: int = 0
    upper_limit: int = 0
    autospawn: int = 0

    @property
    def is_random(self) -> bool:
        """Whether cells may be added or withheld at random."""
        return bool(self.spontaneous or self.lower_limit or self.upper_limit or self.autospawn)

    @property
    def is_spread(self) -> bool:
        return isinstance(self.rule, SpreadRule)

    def check(self, world: World) -> None:
        """Raise an error if the settings contradict each other or do not suit the world."""
        world.check_rule(self.rule)
        if 0 < self.upper_limit < self.lower_limit:
            raise StratalifeError(f"The lower limit, {self.lower_limit}, is above the upper limit, {self.upper_limit}.")
        if self.lower_limit and self.lower_limit > len(world.spawn_cells):
            raise StratalifeError(
                f"The lower limit, {self.lower_limit}, is above the {len(world.spawn_cells)} cells there are."
            )


class Drawing(NamedTuple):
    """The sets of cells that the user made alive and made empty in one generation."""

    drawn: Ints
    erased: Ints


@dataclass(frozen=True, eq=False)
class Run:
    """A world, its start and its settings. The same run always gives the same history."""

    world: World
    step_settings: StepSettings
    start: Start
    seed: int = 0
    step_changes: dict[int, StepSettings] = field(default_factory=dict)
    """New settings, keyed by generation. Those at generation g leave g as it is, and first compute g + 1."""
    drawings: dict[int, Drawing] = field(default_factory=dict)
    """Keyed by the generation that they edit."""
    influences: Influences = field(default_factory=Influences)

    def __post_init__(self) -> None:
        for settings in (self.step_settings, *self.step_changes.values()):
            settings.check(self.world)

    def get_step_settings(self, generation: int) -> StepSettings:
        """Return the settings that compute the next generation from this one."""
        index = bisect_right(self._change_generations, generation)
        return self.step_changes[self._change_generations[index - 1]] if index else self.step_settings

    def get_edited_cells(self, generation: int) -> Ints:
        """Return the cells that are drawn or erased in a generation."""
        return np.union1d(*self.drawings[generation]) if generation in self.drawings else np.empty(0, self.world.dtype)

    def find_end_of_settings(self, generation: int) -> float:
        """Return the last generation that follows from this one with no change of settings and no drawing."""
        ends = [*self.step_changes, math.inf]
        return min(
            min(end for end in ends if end > generation),
            min((drawn - 1 for drawn in self.drawings if drawn > generation), default=math.inf),
        )

    def goes_by_rule_alone(self, generation: int) -> bool:
        """Return whether nothing but a rule of neighbours leads on from a generation, until the settings change."""
        return not (self.get_step_settings(generation).is_spread or self.influences)

    def can_repeat(self, generation: int) -> bool:
        """Return whether cells that come again, from a generation until the settings change, go on doing so."""
        settings = self.get_step_settings(generation)
        is_influenced = generation < self.influences.last_change or self.influences.is_sowing_from(generation)
        return not (settings.is_random or settings.is_spread or is_influenced)

    @cached_property
    def first_cells(self) -> Ints:
        """The start's, sorted."""
        return self.start.fill(self.world, RandomDraws(self.seed, 0))[0]

    @cached_property
    def has_spread(self) -> bool:
        return any(settings.is_spread for settings in (self.step_settings, *self.step_changes.values()))

    @cached_property
    def longest_shown_decay(self) -> int:
        """What a spread has covered for good is not drawn as cells."""
        states = [settings.rule.states for settings in (self.step_settings, *self.step_changes.values())]
        return min(max((count for count in states if count < FOR_EVER), default=2), MAX_STATES) - 2

    @cached_property
    def has_autospawn(self) -> bool:
        return any(settings.autospawn for settings in (self.step_settings, *self.step_changes.values()))

    @cached_property
    def max_states(self) -> int:
        """The highest number of states among the rules that the run uses."""
        return max(settings.rule.states for settings in (self.step_settings, *self.step_changes.values()))

    @cached_property
    def _change_generations(self) -> list[int]:
        return sorted(self.step_changes)
