"""The rule finder: its cost in runs of `life-3d`, and its offers against rules picked at random."""

from dataclasses import replace

import numpy as np

from stratalife.engine.rules.neighbourhoods import MOORE_3D
from stratalife.engine.rules.totalistic import TotalisticRule
from stratalife.engine.run import StepSettings
from stratalife.engine.search.rule_generator import make_rule_generator
from stratalife.engine.search.rule_search import FULL_GENERATIONS
from stratalife.engine.search.trials import try_rule
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.rule_finder import find_rules
from stratalife.recipe.run import make_run, parse_rule_setting
from stratalife.tasks import run_task

from .timing import Row, compare

_NEW_SEED = 991


def rows() -> list[Row]:
    recipe, found = load_recipe("life-3d"), []
    run = make_run(recipe)

    def search(number: int) -> None:
        found.extend(run_task(find_rules(recipe.updated({"run.seed": number + 1})))[:3])

    row = compare("The default search for rules", search, lambda _: simulate(run, FULL_GENERATIONS), 100, rounds=3)
    coins, inventor = np.random.default_rng(1).random((100, 2, 27)) < 0.5, make_rule_generator(run, masks=False)
    groups = {
        "The first three offers of four searches": [parse_rule_setting(each.rule, run.world) for each in found],
        "The search's own first guesses": [inventor.make_random_rule() for _ in range(100)],
        "Each switch by the toss of a coin": [
            TotalisticRule(*(frozenset(np.flatnonzero(each).tolist()) for each in pair), MOORE_3D) for pair in coins
        ],
    }
    print("| Rules | Tried | Alive, changing and under a third full | Mean merit |\n|---|---|---|---|")
    for name, rules in groups.items():
        trials = [
            try_rule(replace(run, step_settings=StepSettings(rule), seed=_NEW_SEED), FULL_GENERATIONS, 1 / 3)
            for rule in rules
        ]
        lasting = [each for each in map(run_task, trials) if each and each.novelty > 0.05]
        print(f"| {name} | {len(rules)} | {len(lasting)} | {sum(each.merit for each in lasting) / len(rules):.2f} |")
    print()
    return [row]
