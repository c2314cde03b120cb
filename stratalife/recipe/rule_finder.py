"""Rules to offer for a recipe's world and start."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.rule_search import searching
from ..errors import StratalifeError
from ..formats.rules import write_rule
from ..work import Work
from .running import run_of
from .schema import Recipe

TRIES, OFFERS = 1200, 6
NONE_FOUND = "No rule stayed alive without filling the world. Try more rules, another seed or a larger world"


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


def finding_rules(
    recipe: Recipe, tries: int = TRIES, count: int = OFFERS, near: bool = False, masks: bool = False
) -> Work[list[RuleOffer]]:
    """Best first. The recipe's seed is the search's, and nothing is added at random in a trial."""
    if recipe.start.kind == "empty":
        raise StratalifeError("Rules are tried on the run's start, which is empty. Set Start to Random.")
    if masks and recipe.world.kind == "sphere":
        raise StratalifeError(
            "On the sphere a cell's neighbours are its eight nearest, so there are no masks to search."
        )
    # An open plane has no share that a rule could fill.
    run = run_of(
        with_rule(recipe, recipe.run.rule).updated({"world.edges": "wrapped"} if recipe.world.edges == "open" else {})
    )
    found = yield from searching(run, tries, count, near, masks)
    dimensions = run.world.dimensions
    return [RuleOffer(write_rule(rule, dimensions), does.growth, does.activity, does.fill) for rule, does in found]


def with_rule(recipe: Recipe, rule: str) -> Recipe:
    """From generation 0, without what was changed or picked under the old one."""
    return replace(recipe.updated({"run.rule": rule, "run.changes": [], "highlight.cells": []}), description="")
