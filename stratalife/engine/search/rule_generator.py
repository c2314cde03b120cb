"""Generating random rules for a search to try."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ..randomness import Purpose, RandomDraws
from ..rules.neighbourhoods import OFFSETS_BY_DIMENSIONS, Neighbourhood, Offset
from ..rules.totalistic import TotalisticRule, require_totalistic
from ..run import Run

T = TypeVar("T")


class RuleGenerator:
    """Generates rules from a run's seed. With `masks`, it varies their neighbourhoods too, if the world allows that."""

    def __init__(self, run: Run, masks: bool) -> None:
        seed = int(RandomDraws(run.seed, 0).draw_bits(Purpose.RULE_SEARCH, 1)[0])
        # Only `random()` is used, because it is the one method whose results Python promises not to change.
        self._random = random.Random(seed).random
        self._base_rule = require_totalistic(run.step_settings.rule)
        self._varies_neighbourhood = masks and not run.world.fixed_neighbours
        self._possible_counts = frozenset(range(run.world.max_neighbours + 1))
        self._offset_groups = _group_symmetric_offsets(run.world.dimensions)

    def make_random_rule(self) -> TotalisticRule:
        """Return a random rule, with a few birth counts and one or two ranges of survival counts."""
        neighbourhood = self._make_neighbourhood() if self._varies_neighbourhood else self._base_rule.neighbourhood
        max_count = max(len(neighbourhood), 2)

        # Many birth counts, or a low one, would fill the world.
        min_birth = self._draw_integer(max(round(max_count * 0.15), 2), max(round(max_count * 0.35), 3))
        birth = {min_birth}
        for _ in range(self._draw_integer(0, 3)):
            birth.add(self._draw_integer(min_birth, max_count))

        survival: set[int] = set()
        for _ in range(self._draw_integer(1, 2)):
            start = self._draw_integer(0, round(max_count * 0.55))
            length = self._draw_integer(1, max(max_count // 3, 3))
            survival.update(range(start, start + length))

        rule = TotalisticRule(frozenset(birth), frozenset(survival), neighbourhood, self._base_rule.states)
        return self._drop_impossible_counts(rule)

    def mutate_rule(self, rule: TotalisticRule) -> TotalisticRule:
        """Return the rule with one to three of its counts toggled, and sometimes a group of its neighbours."""
        for _ in range(self._draw_integer(1, 3)):
            if self._varies_neighbourhood and self._random() < 0.15:
                rule = replace(rule, neighbourhood=rule.neighbourhood ^ self.choose_item(self._offset_groups))
            # Low counts are favoured: high ones seldom occur, so toggling them changes little.
            count = round(self._random() ** 1.5 * len(rule.neighbourhood))
            if count and self._random() < 0.4:
                rule = replace(rule, birth=rule.birth ^ {count})
            else:
                rule = replace(rule, survival=rule.survival ^ {count})
        return self._drop_impossible_counts(replace(rule, birth=rule.birth - {0}))

    def choose_item(self, items: Sequence[T]) -> T:
        return items[self._draw_integer(0, len(items) - 1)]

    def _drop_impossible_counts(self, rule: TotalisticRule) -> TotalisticRule:
        possible = self._possible_counts
        return replace(rule, birth=rule.birth & possible, survival=rule.survival & possible).drop_impossible_counts()

    def _make_neighbourhood(self) -> Neighbourhood:
        """Return a random symmetric neighbourhood of at least four cells, not all in one vertical line."""
        while True:
            groups = [group for group in self._offset_groups if self._random() < 0.65]
            neighbourhood = frozenset().union(*groups)
            if len(neighbourhood) >= 4 and any(x for x, _, _ in neighbourhood):
                return neighbourhood

    def _draw_integer(self, low: int, high: int) -> int:
        """Return a random integer from `low` to `high`, including both."""
        return low + int(self._random() * (high - low + 1))


def _group_symmetric_offsets(dimensions: int) -> list[Neighbourhood]:
    """Return a cell's neighbours in groups that are each their own mirror image.

    Under a neighbourhood that is made of whole groups, nothing drifts to one side.
    """
    groups: defaultdict[tuple[int, int], set[Offset]] = defaultdict(set)
    for x, y, z in OFFSETS_BY_DIMENSIONS[dimensions]:
        if x or y or z:
            groups[abs(x) + abs(y), abs(z)].add((x, y, z))
    return [frozenset(groups[distances]) for distances in sorted(groups)]
