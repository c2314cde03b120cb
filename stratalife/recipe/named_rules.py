"""Putting a well-known rule into a recipe."""

import math
from contextlib import suppress

from ..engine.rules.rule import Rule
from ..engine.worlds.world import World
from ..errors import StratalifeError
from ..formats.named_rules import NAMED_RULES, NamedRule, find_named_rule
from .rule_finder import replace_rule
from .run import parse_rule_setting
from .schema.recipe import Recipe
from .schema.value_types import make_unknown_name_error
from .spreads import is_spread
from .worlds.registry import get_sides, make_world


def list_named_rules(world: World) -> list[NamedRule]:
    """Return those that a world can run."""
    rules = []
    for named in NAMED_RULES[world.dimensions]:
        with suppress(StratalifeError):
            world.check_rule(parse_rule_setting(named.text, world))
            rules.append(named)
    return rules


def find_name_of_rule(rule: Rule, world: World) -> NamedRule | None:
    return next((each for each in NAMED_RULES[world.dimensions] if parse_rule_setting(each.text, world) == rule), None)


def use_named_rule(recipe: Recipe, name: str) -> Recipe:
    """Return the recipe under this rule. A random start becomes one that lives under it, and any other stays."""
    dimensions = make_world(recipe).dimensions
    named = find_named_rule(name, dimensions)
    if named is None:
        raise make_unknown_name_error("rule", name, [each.title for each in NAMED_RULES[dimensions]])
    recipe = replace_rule(recipe, named.text)
    if is_spread(recipe) and recipe.start.kind in ("random", "solid"):
        return recipe.updated({"start.kind": "points", "run.spontaneous": 0})
    if recipe.start.kind == "points" and not is_spread(recipe):
        # Under any other rule, single cells die.
        recipe = recipe.updated({"start.kind": "random"})
    if recipe.start.kind not in ("random", "solid"):
        return recipe
    start = {"start.kind": "random", "start.density": named.density, "start.region": named.region}
    # Stray births would soon bury a small start.
    recipe = recipe.updated(start | ({"run.spontaneous": 0} if named.region else {}))
    return _enlarge(recipe, named.width**2)


def _enlarge(recipe: Recipe, cell_count: int) -> Recipe:
    """Return the recipe with a world of at least so many cells, unless the user has drawn on it or it is their mesh."""
    world = make_world(recipe)
    factor = math.sqrt(cell_count / len(world.spawn_cells))
    is_theirs = recipe.run.changes or recipe.run.influences or recipe.world.mesh
    if factor <= 1 or is_theirs:
        return recipe
    return recipe.updated({"world.size": [math.ceil(side * factor) for side in get_sides(recipe)]})
