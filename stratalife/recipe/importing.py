"""Patterns into recipes, and generations out as patterns."""

from pathlib import Path
from typing import Any

import numpy as np

from ..engine.decay import occupied
from ..engine.history import History
from ..engine.lattice import Lattice
from ..engine.run import Run
from ..engine.world import World
from ..errors import StratalifeError
from ..formats.bounds import split_bounds
from ..formats.library import LIBRARY
from ..formats.pattern import Pattern, on_line
from ..formats.patterns import load_pattern
from ..formats.rle import write_rle
from ..formats.rules import dimensions_of, read_rule, write_rule
from .placing import fitted
from .presets import PLAIN, load_recipe
from .running import rule_of
from .schema import Recipe
from .worlds import bounded, bounds_of, describe, with_bounds_of_rule, world_of

_SMALLEST_BOARD, _LARGEST_BOARD = 30, 4096
_FIRST_RECORDS = 2_000_000
"""A large pattern begins with fewer generations, so that it opens in seconds."""


def find_pattern(source: str) -> Pattern:
    """The pattern in that file, or else the library's of that name."""
    known = source.lower() in LIBRARY and not Path(source).exists()
    return LIBRARY[source.lower()].pattern() if known else load_pattern(Path(source))


def world_for(pattern: Pattern) -> str:
    return "volume" if 3 in (pattern.dimensions, dimensions_of((pattern.rule or "").partition(":")[0])) else "plane"


def as_it_asks(pattern: Pattern) -> Recipe:
    """What a pattern runs in if nothing else is said: an open plane or a wrapped volume, with nothing random."""
    recipe = load_recipe(PLAIN[world_for(pattern)])
    generations = min(recipe.run.generations, max(_FIRST_RECORDS // max(len(pattern.cells), 1), 1))
    recipe = recipe.updated({"start.region": 0, "run.generations": generations})
    if recipe.world.kind == "volume":
        return recipe
    side = int(np.clip(pattern.extent.max() * 1.3, _SMALLEST_BOARD, _LARGEST_BOARD))
    return recipe.updated({"world.edges": "open", "world.size": side})


def starting_from(recipe: Recipe, pattern: Pattern, chosen: dict[str, Any] | None = None) -> tuple[Recipe, list[str]]:
    """A recipe that holds the pattern's cells, with its rule and bounds, and any warnings.

    `chosen` are settings that the user has asked for, which count for more than the pattern's.
    """
    chosen = chosen or {}
    recipe = recipe.updated(chosen)
    rule, colon, suffix = (pattern.rule or "").partition(":")
    own_world = recipe.world.kind == world_for(pattern) and not {"world.size", "world.edges"} <= set(chosen)
    with on_line(pattern.rule_line):
        if own_world and (bounds := pattern.bounds or split_bounds(colon + suffix)[1]):
            recipe = bounded(recipe, bounds).updated(chosen)
            world_of(recipe)
    recipe = with_bounds_of_rule(recipe)
    world = world_of(recipe)
    if rule and "run.rule" not in chosen:
        with on_line(pattern.rule_line):
            own_rule = read_rule(rule, world.dimensions)
            world.check(own_rule)
        recipe = recipe.updated({"run.rule": write_rule(own_rule, world.dimensions)})
    law = rule_of(recipe.run.rule, world.dimensions)
    cells = fitted(pattern, world, law)

    warnings = list(pattern.warnings)
    if (colon or pattern.bounds) and not own_world:
        warnings.append(f"The pattern's own bounds are not used: it runs on the {describe(world)}.")
    stored = Pattern.of(pattern.cells, pattern.states)
    if pattern.dimensions == 3:
        stored = Pattern.of(_lattice(world).coordinates(cells), pattern.states, write_rule(law, 3), bounds_of(world))
    return recipe.updated(
        {"start.kind": "pattern", "start.pattern": write_rle(stored), "start.fill": chosen.get("start.fill", 1)}
    ), warnings


def pattern_at(run: Run, history: History, generation: int) -> Pattern:
    """A generation's cells, with the rule and bounds that would carry it on."""
    world = _lattice(run.world)
    cells, states = occupied(run, history, generation)
    rule, bounds = run.laws_at(generation).rule, bounds_of(world)
    # Stages of decay that the rule no longer has block births for one more step, as its last stage does.
    kept = (states == 1) | (rule.states > 2)
    text = write_rule(rule, world.dimensions) + (f":{bounds}" if bounds and world.dimensions == 2 else "")
    return Pattern.of(world.coordinates(cells[kept]), np.minimum(states[kept], rule.states - 1), text, bounds)


def pattern_dimensions(world: World) -> int:
    return _lattice(world).dimensions


def _lattice(world: World) -> Lattice:
    if not isinstance(world, Lattice):
        raise StratalifeError("No pattern format can hold a sphere. Patterns are saved from a plane or a volume.")
    return world
