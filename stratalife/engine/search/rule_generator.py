"""Generating random rules for a search to try."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from ...errors import StratalifeError
from ..randomness import Purpose, RandomDraws
from ..rules.neighbourhoods import OFFSETS_BY_DIMENSIONS, Neighbourhood, Offset
from ..rules.rule import Rule
from ..rules.totalistic import TotalisticRule
from ..rules.wide import Intervals, WideRule, merge_intervals
from ..run import Run

T = TypeVar("T")
R = TypeVar("R", bound=Rule)


class RuleGenerator(ABC, Generic[R]):
    """Generates rules of one kind from a run's seed."""

    def __init__(self, run: Run, base_rule: R) -> None:
        seed = int(RandomDraws(run.seed, 0).draw_bits(Purpose.RULE_SEARCH, 1)[0])
        # Only `random()` is used, because it is the one method whose results Python promises not to change.
        self._random = random.Random(seed).random
        self._base_rule = base_rule

    @abstractmethod
    def make_random_rule(self) -> R: ...

    @abstractmethod
    def mutate_rule(self, rule: R) -> R: ...

    @abstractmethod
    def get_group(self, rule: R) -> Hashable:
        """Return what rules that resemble each other have in common. The lowest birth count shapes a rule most."""

    @abstractmethod
    def are_alike(self, rule: R, other: R) -> bool:
        """Whether two rules differ too little for both to be worth a full trial."""

    def choose_item(self, items: Sequence[T]) -> T:
        return items[self._draw_integer(0, len(items) - 1)]

    def _draw_integer(self, low: int, high: int) -> int:
        """Return a random integer from `low` to `high`, including both."""
        return low + int(self._random() * (high - low + 1))


def make_rule_generator(run: Run, masks: bool) -> RuleGenerator[Any]:
    """With `masks`, neighbourhoods of range 1 vary too, if the world allows that."""
    match run.step_settings.rule:
        case TotalisticRule() as rule:
            return _TotalisticGenerator(run, rule, masks)
        case WideRule() as rule:
            return _WideGenerator(run, rule)
    raise StratalifeError("This needs a rule that only counts its living neighbours, such as B3/S23.")


class _WideGenerator(RuleGenerator[WideRule]):
    """Keeps the range, the shape and the states, and varies the counts."""

    def make_random_rule(self) -> WideRule:
        birth = 0.15 + 0.25 * self._random()
        survival = birth * (0.6 + 0.5 * self._random())
        size = self._base_rule.size
        return replace(
            self._base_rule,
            birth=merge_intervals([(round(birth * size), round((birth + 0.2 * self._random()) * size))], size),
            survival=merge_intervals(
                [(round(survival * size), round((survival + 0.35 * self._random()) * size))], size
            ),
        )

    def mutate_rule(self, rule: WideRule) -> WideRule:
        step = max(rule.size // 40, 1)

        def move(intervals: Intervals, lowest: int) -> Intervals:
            ends = [[max(end + self._draw_integer(-step, step), lowest) for end in each] for each in intervals]
            return merge_intervals(((min(each), max(each)) for each in ends), rule.size)

        return replace(rule, birth=move(rule.birth, 1), survival=move(rule.survival, 0))

    def get_group(self, rule: WideRule) -> Hashable:
        return rule.birth[:1] and 30 * rule.birth[0][0] // rule.size

    def are_alike(self, rule: WideRule, other: WideRule) -> bool:
        pairs = zip(rule.birth + rule.survival, other.birth + other.survival, strict=False)
        return sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairs) <= rule.size // 30


class _TotalisticGenerator(RuleGenerator[TotalisticRule]):
    def __init__(self, run: Run, base_rule: TotalisticRule, masks: bool) -> None:
        super().__init__(run, base_rule)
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

    def get_group(self, rule: TotalisticRule) -> Hashable:
        return min(rule.birth, default=0), rule.neighbourhood

    def are_alike(self, rule: TotalisticRule, other: TotalisticRule) -> bool:
        # High counts seldom occur, and in a small neighbourhood each difference matters more.
        counts = [*(rule.birth ^ other.birth), *(rule.survival ^ other.survival)]
        low_counts = [count for count in counts if count <= 0.55 * len(rule.neighbourhood)]
        return len(low_counts) + len(rule.neighbourhood ^ other.neighbourhood) <= min(2, len(rule.neighbourhood) // 10)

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


def _group_symmetric_offsets(dimensions: int) -> list[Neighbourhood]:
    """Return a cell's neighbours in groups that are each their own mirror image.

    Under a neighbourhood that is made of whole groups, nothing drifts to one side.
    """
    groups: defaultdict[tuple[int, int], set[Offset]] = defaultdict(set)
    for x, y, z in OFFSETS_BY_DIMENSIONS[dimensions]:
        if x or y or z:
            groups[abs(x) + abs(y), abs(z)].add((x, y, z))
    return [frozenset(groups[distances]) for distances in sorted(groups)]
