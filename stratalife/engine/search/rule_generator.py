"""Making up rules for a search to try."""

import random
from collections.abc import Sized
from dataclasses import replace

from ..randomness import Purpose, RandomDraws
from ..rules.neighbourhoods import OFFSETS_BY_DIMENSIONS, Neighbourhood
from ..rules.totalistic import TotalisticRule, require_totalistic
from ..run import Run


class RuleGenerator:
    """Makes up rules. Of Python's `random` it uses only `random()`, the one method whose stream is promised."""

    def __init__(self, run: Run, masks: bool) -> None:
        self._draw = random.Random(int(RandomDraws(run.seed, 0).draw_bits(Purpose.RULE_SEARCH, 1)[0])).random
        self._base, self._masks = require_totalistic(run.step_settings.rule), masks and not run.world.fixed_neighbours
        block = [offset for offset in OFFSETS_BY_DIMENSIONS[run.world.dimensions] if any(offset)]
        # Masks that are the same in a mirror, so that nothing drifts to one side.
        kinds = sorted({(abs(x) + abs(y), abs(z)) for x, y, z in block})
        self._orbits = [
            frozenset(at for at in block if (abs(at[0]) + abs(at[1]), abs(at[2])) == kind) for kind in kinds
        ]

    def fresh(self) -> TotalisticRule:
        """Few births and none on low counts, since each of those fills the world. Survival is in a range or two."""
        mask = self._mask() if self._masks else self._base.neighbourhood
        most = max(len(mask), 2)
        lowest = self._between(max(round(most * 0.15), 2), max(round(most * 0.35), 3))
        birth = {lowest, *(self._between(lowest, most) for _ in range(self._between(0, 3)))}
        survival: set[int] = set()
        for _ in range(self._between(1, 2)):
            start = self._between(0, round(most * 0.55))
            survival |= set(range(start, start + self._between(1, max(most // 3, 3))))
        return TotalisticRule(frozenset(birth), frozenset(survival), mask, self._base.states).drop_impossible_counts()

    def varied(self, rule: TotalisticRule) -> TotalisticRule:
        for _ in range(self._between(1, 3)):
            if self._masks and self._draw() < 0.15:
                rule = replace(rule, neighbourhood=rule.neighbourhood ^ self._orbits[self._index(self._orbits)])
            # High counts are seldom met, so changing them changes little.
            count = round(self._draw() ** 1.5 * len(rule.neighbourhood))
            if count and self._draw() < 0.4:
                rule = replace(rule, birth=rule.birth ^ {count})
            else:
                rule = replace(rule, survival=rule.survival ^ {count})
        return replace(rule, birth=rule.birth - {0}).drop_impossible_counts()

    def one_of(self, rules: list[TotalisticRule]) -> TotalisticRule:
        return rules[self._index(rules)]

    def _mask(self) -> Neighbourhood:
        mask = frozenset().union(*(orbit for orbit in self._orbits if self._draw() < 0.65))
        return mask if len(mask) >= 4 and any(x for x, _, _ in mask) else self._mask()

    def _between(self, low: int, high: int) -> int:
        return low + int(self._draw() * (high - low + 1))

    def _index(self, items: Sized) -> int:
        return self._between(0, len(items) - 1)
