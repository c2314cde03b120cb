"""Searching for rules that stay alive, grow at a pace that can be watched, and keep changing."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..work import Progress, Work, as_part
from .grid import Grid
from .inventing import Inventor
from .rule import Neighbourhood, Rule
from .run import Laws, Run
from .starts import Soup
from .trials import Behaviour, trying

FULL_GENERATIONS = 200

_SCREENING = 30
_SMALL_SIDE = 26
_FRESH_STARTS = 2


class Find(NamedTuple):
    rule: Rule
    behaviour: Behaviour


def searching(run: Run, tries: int, count: int, near: bool = False, masks: bool = False) -> Work[list[Find]]:
    """The best few of so many rules, for a run's world and start. Its seed is the search's.

    Every rule gets a short trial in a small world. The best go on to the full size, and those to fresh starts.
    """
    inventor, small = Inventor(run, masks), _small(run)
    shortlist, finalists = max(tries // 30, 2 * count), 2 * count
    # A full trial costs about as much as 60 short ones.
    total, done = tries + 60 * (shortlist + finalists * _FRESH_STARTS), 0

    def tried(base: Run, rule: Rule, generations: int, seed: int = 0) -> Work[Behaviour | None]:
        nonlocal done
        done += 1 if generations == _SCREENING else 60
        trial = Run(base.world, Laws(rule), base.start, (run.seed + seed) % 2**31)
        progress = Progress("Finding rules", min(done, total), total)
        yield progress
        return (yield from as_part(trying(trial, generations), progress))

    promising: dict[Rule, float] = {}
    seen = {run.laws.rule}
    for number in range(tries):
        # The second half of the search varies the best of the first.
        best = _best(promising, shortlist) if number > tries // 2 and not near else []
        rule = inventor.varied(run.laws.rule if near else inventor.one_of(best)) if near or best else inventor.fresh()
        if rule not in seen and (behaviour := (yield from tried(small, rule, _SCREENING))):
            promising[rule] = _promise(behaviour)
        seen.add(rule)

    confirmed: dict[Rule, Behaviour] = {}
    for rule in _unlike(_best(promising, len(promising)), shortlist, 0 if near else 2):
        if behaviour := (yield from tried(run, rule, FULL_GENERATIONS)):
            confirmed[rule] = behaviour
    merits = {rule: behaviour.merit for rule, behaviour in confirmed.items()}
    for rule in (chosen := _best(merits, finalists)):
        for seed in range(1, _FRESH_STARTS + 1):
            again = (yield from tried(run, rule, FULL_GENERATIONS, seed)) if merits[rule] else None
            merits[rule] = min(merits[rule], again.merit) if again else 0
    ranked = _best({rule: merits[rule] for rule in chosen if merits[rule] > 0.02}, count)
    return [Find(rule, confirmed[rule]) for rule in ranked]


def _small(run: Run) -> Run:
    """A world that shows in a few generations whether a rule dies or explodes."""
    if not isinstance(run.world, Grid) or not isinstance(run.start, Soup):
        return run
    side = _SMALL_SIDE if run.world.dimensions == 3 else 64
    world = Grid(tuple(min(each, side) for each in run.world.size), run.world.wrapped)
    region = run.start.region and tuple(min(each, side * 12 // _SMALL_SIDE) for each in run.start.region)
    return Run(world, run.laws, Soup(run.start.density, region), run.seed)


def _promise(behaviour: Behaviour) -> float:
    """In a short trial, a good rule has grown a little, or has thinned out a world that was full."""
    wanted = 2.5 if behaviour.pace < 1 else 0.5
    return behaviour._replace(pace=1, fill=1).merit * math.exp(-0.7 * abs(math.log(behaviour.growth / wanted)))


def _best(merits: dict[Rule, float], count: int) -> list[Rule]:
    """The lowest count for a birth shapes a rule most, so each further rule with the same one counts for less."""
    kin: Counter[tuple[int, Neighbourhood]] = Counter()
    varied = {}
    for rule in sorted(merits, key=lambda rule: -merits[rule]):
        kind = min(rule.birth, default=0), rule.neighbourhood
        varied[rule] = merits[rule] / (1 + 0.3 * kin[kind])
        kin[kind] += 1
    return sorted(varied, key=lambda rule: -varied[rule])[:count]


def _unlike(rules: Iterable[Rule], count: int, closest: int) -> list[Rule]:
    """The first so many that each differ from the earlier ones in more than `closest` switches that matter."""

    def gap(a: Rule, b: Rule) -> int:
        changed = [*(a.birth ^ b.birth), *(a.survival ^ b.survival)]
        return sum(each <= 0.55 * len(a.neighbourhood) for each in changed) + len(a.neighbourhood ^ b.neighbourhood)

    kept: list[Rule] = []
    for rule in rules:
        if len(kept) < count and all(gap(rule, other) > min(closest, len(rule.neighbourhood) // 10) for other in kept):
            kept.append(rule)
    return kept
