"""The rule finder: its cost in runs of `life-3d`, and its offers against rules picked at random."""

from dataclasses import replace

import numpy as np

from stratalife.engine.inventing import Inventor
from stratalife.engine.rule import MOORE_3D, Rule
from stratalife.engine.rule_search import FULL_GENERATIONS
from stratalife.engine.run import Laws
from stratalife.engine.stepping import simulate
from stratalife.engine.trials import trying
from stratalife.recipe.presets import load_recipe
from stratalife.recipe.rule_finder import finding_rules
from stratalife.recipe.running import rule_of, run_of
from stratalife.work import finish

from .timing import Row, compare

_NEW_SEED = 991


def rows() -> list[Row]:
    recipe, found = load_recipe("life-3d"), []
    run = run_of(recipe)

    def search(number: int) -> None:
        found.extend(finish(finding_rules(recipe.updated({"run.seed": number + 1})))[:3])

    row = compare("The default search for rules", search, lambda _: simulate(run, FULL_GENERATIONS), 100, rounds=3)
    coins, inventor = np.random.default_rng(1).random((100, 2, 27)) < 0.5, Inventor(run, masks=False)
    groups = {
        "The first three offers of four searches": [rule_of(each.rule, 3) for each in found],
        "The search's own first guesses": [inventor.fresh() for _ in range(100)],
        "Each switch by the toss of a coin": [
            Rule(*(frozenset(np.flatnonzero(each).tolist()) for each in pair), MOORE_3D) for pair in coins
        ],
    }
    print("| Rules | Tried | Alive, changing and under a third full | Mean merit |\n|---|---|---|---|")
    for name, rules in groups.items():
        trials = [trying(replace(run, laws=Laws(rule), seed=_NEW_SEED), FULL_GENERATIONS, 1 / 3) for rule in rules]
        lasting = [each for each in map(finish, trials) if each and each.novelty > 0.05]
        print(f"| {name} | {len(rules)} | {len(lasting)} | {sum(each.merit for each in lasting) / len(rules):.2f} |")
    print()
    return [row]
