"""Searching for rules that suit a recipe's world and start."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.search.rule_search import search_rules
from ..errors import StratalifeError
from ..tasks import Task
from .changes import remove_rule_changes
from .run import apply_rule_bounds, make_run, resolve_rule_and_bounds
from .schema.recipe import Recipe
from .schema.value_types import Integer
from .worlds.registry import make_world

DEFAULT_TRIES = 1200
DEFAULT_OFFERS = 6
_AMOUNT = Integer(0, 2**31 - 1)
NO_RULE_FOUND = "No rule stayed alive without filling the world. Try more rules, another seed or a larger world"


class RuleOffer(NamedTuple):
    """A rule that the search found, with measurements from its trial."""

    rule: str
    growth: float
    """The population after 200 generations, as a multiple of the starting population."""
    activity: float
    """The share of the living cells that are newborn then."""
    fill: float
    """The share of the world that is alive then."""

    @property
    def about(self) -> str:
        """The three measurements as one line of text."""
        return f"growth x{self.growth:.1f}, activity {self.activity:.0%}, fills {self.fill:.0%}"


def find_rules(
    recipe: Recipe, tries: int = DEFAULT_TRIES, count: int = DEFAULT_OFFERS, near: bool = False, masks: bool = False
) -> Task[list[RuleOffer]]:
    """Return up to `count` rules, best first. The search uses the recipe's seed, and trials add no random cells."""
    tries = _AMOUNT.validate("The number of tries", tries)
    count = _AMOUNT.validate("The number of rules to offer", count)
    if recipe.start.kind == "empty":
        raise StratalifeError("Rules are tried on the run's start, which is empty. Set Start to Random.")
    if masks and (reason := make_world(recipe).fixed_neighbours):
        raise StratalifeError(f"{reason}, so there are no masks to search.")

    recipe = resolve_rule_and_bounds(recipe).updated({"run.changes": [], "run.influences": [], "highlight.cells": []})
    if make_world(recipe).cell_count is None:
        # A trial measures the share of the world that a rule fills, so the world must be finite.
        recipe = recipe.updated({"world.edges": "wrapped"})
    run = make_run(recipe)
    results = yield from search_rules(run, tries, count, near, masks)
    return [
        RuleOffer(rule.to_text(run.world.dimensions), behaviour.growth, behaviour.activity, behaviour.fill)
        for rule, behaviour in results
    ]


def replace_rule(recipe: Recipe, rule: str) -> Recipe:
    """Return a recipe that has this rule throughout, without the old rule's picks and description. Drawings stay."""
    recipe = remove_rule_changes(apply_rule_bounds(recipe))
    return replace(recipe.updated({"run.rule": rule, "highlight.cells": []}), description="")
