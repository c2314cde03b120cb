"""Searching for rules that stay alive, grow at a pace that can be watched, and keep changing."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ...tasks import Progress, Task, as_subtask
from ..rules.neighbourhoods import Neighbourhood
from ..rules.totalistic import TotalisticRule, require_totalistic
from ..run import Run, StepSettings
from ..starts import RandomStart
from .rule_generator import RuleGenerator
from .trials import Behaviour, try_rule

FULL_GENERATIONS = 200

_SCREENING = 30
_SMALL_SIDE = 26
_FRESH_STARTS = 2


class FoundRule(NamedTuple):
    rule: TotalisticRule
    behaviour: Behaviour


def search_rules(run: Run, tries: int, count: int, near: bool = False, masks: bool = False) -> Task[list[FoundRule]]:
    """The best few of so many rules, for a run's world and start. Its seed is the search's.

    Every rule gets a short trial in a small world. The best go on to the full size, and those to fresh starts.
    """
    inventor, small = RuleGenerator(run, masks), _small(run)
    shortlist, finalists = max(tries // 30, 2 * count), 2 * count
    # A full trial costs about as much as 60 short ones.
    total, done = tries + 60 * (shortlist + finalists * _FRESH_STARTS), 0

    def tried(base: Run, rule: TotalisticRule, generations: int, seed: int = 0) -> Task[Behaviour | None]:
        nonlocal done
        done += 1 if generations == _SCREENING else 60
        trial = Run(base.world, StepSettings(rule), base.start, (run.seed + seed) % 2**31)
        progress = Progress("Finding rules", min(done, total), total)
        yield progress
        return (yield from as_subtask(try_rule(trial, generations), progress))

    promising: dict[TotalisticRule, float] = {}
    own_rule = require_totalistic(run.step_settings.rule)
    seen = {own_rule}
    for number in range(tries):
        # The second half of the search varies the best of the first.
        best = _best(promising, shortlist) if number > tries // 2 and not near else []
        rule = inventor.varied(own_rule if near else inventor.one_of(best)) if near or best else inventor.fresh()
        if rule not in seen and (behaviour := (yield from tried(small, rule, _SCREENING))):
            promising[rule] = _promise(behaviour)
        seen.add(rule)

    confirmed: dict[TotalisticRule, Behaviour] = {}
    for rule in _unlike(_best(promising, len(promising)), shortlist, 0 if near else 2):
        if behaviour := (yield from tried(run, rule, FULL_GENERATIONS)):
            confirmed[rule] = behaviour
    merits = {rule: behaviour.merit for rule, behaviour in confirmed.items()}
    for rule in (chosen := _best(merits, finalists)):
        for seed in range(1, _FRESH_STARTS + 1):
            again = (yield from tried(run, rule, FULL_GENERATIONS, seed)) if merits[rule] else None
            merits[rule] = min(merits[rule], again.merit) if again else 0
    ranked = _best({rule: merits[rule] for rule in chosen if merits[rule] > 0.02}, count)
    return [FoundRule(rule, confirmed[rule]) for rule in ranked]


def _small(run: Run) -> Run:
    """A world that shows in a few generations whether a rule dies or explodes."""
    side = _SMALL_SIDE if run.world.dimensions == 3 else 64
    world = run.world.make_smaller(side)
    if world is None or not isinstance(run.start, RandomStart):
        return run
    region = run.start.region and tuple(min(each, side * 12 // _SMALL_SIDE) for each in run.start.region)
    return Run(world, run.step_settings, RandomStart(run.start.density, region), run.seed)


def _promise(behaviour: Behaviour) -> float:
    """In a short trial, a good rule has grown a little, or has thinned out a world that was full."""
    wanted = 2.5 if behaviour.pace < 1 else 0.5
    return behaviour._replace(pace=1, fill=1).merit * math.exp(-0.7 * abs(math.log(behaviour.growth / wanted)))


def _best(merits: dict[TotalisticRule, float], count: int) -> list[TotalisticRule]:
    """The lowest count for a birth shapes a rule most, so each further rule with the same one counts for less."""
    kin: Counter[tuple[int, Neighbourhood]] = Counter()
    varied = {}
    for rule in sorted(merits, key=lambda rule: -merits[rule]):
        kind = min(rule.birth, default=0), rule.neighbourhood
        varied[rule] = merits[rule] / (1 + 0.3 * kin[kind])
        kin[kind] += 1
    return sorted(varied, key=lambda rule: -varied[rule])[:count]


def _unlike(rules: Iterable[TotalisticRule], count: int, closest: int) -> list[TotalisticRule]:
    """The first so many that each differ from the earlier ones in more than `closest` switches that matter."""

    def gap(a: TotalisticRule, b: TotalisticRule) -> int:
        changed = [*(a.birth ^ b.birth), *(a.survival ^ b.survival)]
        return sum(each <= 0.55 * len(a.neighbourhood) for each in changed) + len(a.neighbourhood ^ b.neighbourhood)

    kept: list[TotalisticRule] = []
    for rule in rules:
        if len(kept) < count and all(gap(rule, other) > min(closest, len(rule.neighbourhood) // 10) for other in kept):
            kept.append(rule)
    return kept
