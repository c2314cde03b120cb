"""Rules to offer for a recipe's world and start."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.search.rule_search import search_rules
from ..errors import StratalifeError
from ..tasks import Task
from .run import make_run
from .schema.recipe import Recipe
from .worlds.registry import make_world

DEFAULT_TRIES, DEFAULT_OFFERS = 1200, 6
NO_RULE_FOUND = "No rule stayed alive without filling the world. Try more rules, another seed or a larger world"


class RuleOffer(NamedTuple):
    rule: str
    growth: float
    """The population after 200 generations, as a multiple of the first."""
    activity: float
    """The share of the living that are newborn then."""
    fill: float
    """The share of the world that is alive then."""

    @property
    def about(self) -> str:
        return f"growth x{self.growth:.1f}, activity {self.activity:.0%}, fills {self.fill:.0%}"


def find_rules(
    recipe: Recipe, tries: int = DEFAULT_TRIES, count: int = DEFAULT_OFFERS, near: bool = False, masks: bool = False
) -> Task[list[RuleOffer]]:
    """Best first. The recipe's seed is the search's, and nothing is added at random in a trial."""
    if recipe.start.kind == "empty":
        raise StratalifeError("Rules are tried on the run's start, which is empty. Set Start to Random.")
    if masks and (fixed := make_world(recipe).fixed_neighbours):
        raise StratalifeError(f"{fixed}, so there are no masks to search.")
    # An open plane has no share that a rule could fill.
    run = make_run(
        replace_rule(recipe, recipe.run.rule).updated(
            {"world.edges": "wrapped"} if recipe.world.edges == "open" else {}
        )
    )
    found = yield from search_rules(run, tries, count, near, masks)
    dimensions = run.world.dimensions
    return [RuleOffer(rule.to_text(dimensions), does.growth, does.activity, does.fill) for rule, does in found]


def replace_rule(recipe: Recipe, rule: str) -> Recipe:
    """From generation 0, without what was changed or picked under the old one."""
    return replace(recipe.updated({"run.rule": rule, "run.changes": [], "highlight.cells": []}), description="")
