"""Searching for rules that stay alive, grow at a pace that can be watched, and keep changing."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ...tasks import Progress, Task, as_subtask
from ..rules.rule import Rule
from ..run import Run, StepSettings
from ..starts import RandomStart
from .rule_generator import RuleGenerator, make_rule_generator
from .trials import Behaviour, try_rule

FULL_GENERATIONS = 200

_SHORT_GENERATIONS = 30
_FULL_TRIAL_COST = 60
"""A full trial takes about as long as this many short ones."""
_SMALL_PLANE_SIDE = 64
_SMALL_VOLUME_SIDE = 26
_EXTRA_SEEDS = 2
_MIN_MERIT = 0.02


class FoundRule(NamedTuple):
    rule: Rule
    behaviour: Behaviour


def search_rules(run: Run, tries: int, count: int, near: bool = False, masks: bool = False) -> Task[list[FoundRule]]:
    """Try `tries` rules on the run's world and start, and return up to `count` of them, best first.

    Every rule gets a short trial in a small world. The best get a full trial, and the best of those are tried again
    with other seeds. With `near`, the rules are variations of the run's own. With `masks`, neighbourhoods vary too.
    The run's seed also seeds the search.
    """
    generator = make_rule_generator(run, masks)
    small_run = _make_small_run(run)
    finalist_count = 2 * count
    shortlist_count = max(tries // 30, finalist_count)
    total_cost = tries + _FULL_TRIAL_COST * (shortlist_count + finalist_count * _EXTRA_SEEDS)
    cost_so_far = 0

    def run_trial(base: Run, rule: Rule, generations: int, seed_offset: int = 0) -> Task[Behaviour | None]:
        nonlocal cost_so_far
        cost_so_far += 1 if generations == _SHORT_GENERATIONS else _FULL_TRIAL_COST
        trial = Run(base.world, StepSettings(rule), base.start, (run.seed + seed_offset) % 2**31)
        progress = Progress("Finding rules", min(cost_so_far, total_cost), total_cost)
        yield progress
        return (yield from as_subtask(try_rule(trial, generations), progress))

    # Short trials. The second half of them mutate the best rules so far.
    short_scores: dict[Rule, float] = {}
    base_rule = run.step_settings.rule
    tried_rules = {base_rule}
    for attempt in range(tries):
        if near:
            rule = generator.mutate_rule(base_rule)
        elif attempt > tries // 2 and (best_rules := _rank_rules(generator, short_scores)[:shortlist_count]):
            rule = generator.mutate_rule(generator.choose_item(best_rules))
        else:
            rule = generator.make_random_rule()
        if rule in tried_rules:
            continue
        tried_rules.add(rule)
        if behaviour := (yield from run_trial(small_run, rule, _SHORT_GENERATIONS)):
            short_scores[rule] = _score_short_trial(behaviour)

    # Full trials of the shortlist.
    behaviours: dict[Rule, Behaviour] = {}
    ranked = _rank_rules(generator, short_scores)
    for rule in islice(ranked if near else _pick_distinct_rules(generator, ranked), shortlist_count):
        if behaviour := (yield from run_trial(run, rule, FULL_GENERATIONS)):
            behaviours[rule] = behaviour

    # Each finalist is tried with more seeds, and keeps its worst merit.
    merits = {rule: behaviour.merit for rule, behaviour in behaviours.items()}
    finalists = _rank_rules(generator, merits)[:finalist_count]
    for rule in finalists:
        for seed_offset in range(1, _EXTRA_SEEDS + 1):
            if not merits[rule]:
                break
            behaviour = yield from run_trial(run, rule, FULL_GENERATIONS, seed_offset)
            merits[rule] = min(merits[rule], behaviour.merit) if behaviour else 0

    winners = _rank_rules(generator, {rule: merits[rule] for rule in finalists if merits[rule] > _MIN_MERIT})[:count]
    return [FoundRule(rule, behaviours[rule]) for rule in winners]


def _make_small_run(run: Run) -> Run:
    """Return the run in a world small enough to show in a few generations whether a rule dies or explodes."""
    side = _SMALL_VOLUME_SIDE if run.world.dimensions == 3 else _SMALL_PLANE_SIDE
    # A wide rule's creatures are larger.
    side = max(side, side * run.step_settings.rule.range // 3)
    world = run.world.make_smaller(side)
    if world is None or not isinstance(run.start, RandomStart):
        return run

    region = run.start.region
    if region:
        max_region_side = side * 12 // _SMALL_VOLUME_SIDE
        region = tuple(min(region_side, max_region_side) for region_side in region)
    return Run(world, run.step_settings, RandomStart(run.start.density, region), run.seed)


def _score_short_trial(behaviour: Behaviour) -> float:
    """Return a score that is highest for a rule that has grown a little, or has thinned out a world that was full."""
    ideal_growth = 2.5 if behaviour.pace < 1 else 0.5
    growth_score = math.exp(-0.7 * abs(math.log(behaviour.growth / ideal_growth)))
    return behaviour._replace(pace=1, fill=1).merit * growth_score


def _rank_rules(generator: RuleGenerator[Rule], scores: dict[Rule, float]) -> list[Rule]:
    """Return the rules, best first, with a penalty for resembling a better one."""
    group_sizes: Counter[Hashable] = Counter()
    penalised_scores = {}
    for rule in sorted(scores, key=lambda rule: -scores[rule]):
        group = generator.get_group(rule)
        penalised_scores[rule] = scores[rule] / (1 + 0.3 * group_sizes[group])
        group_sizes[group] += 1
    return sorted(penalised_scores, key=lambda rule: -penalised_scores[rule])


def _pick_distinct_rules(generator: RuleGenerator[Rule], rules: Iterable[Rule]) -> Iterator[Rule]:
    """Yield the rules that are not like an earlier one."""
    picked: list[Rule] = []
    for rule in rules:
        if not any(generator.are_alike(rule, other) for other in picked):
            picked.append(rule)
            yield rule
