"""Patterns into recipes, and generations out as patterns."""

from pathlib import Path
from typing import Any

import numpy as np

from ...engine.decay import find_occupied_cells
from ...engine.history import History
from ...engine.run import Run
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.bounds import split_bounds, write_bounds
from ...formats.patterns.library import LIBRARY
from ...formats.patterns.pattern import Pattern, blame_line
from ...formats.patterns.pattern_files import load_pattern
from ...formats.patterns.rle import write_rle
from ...formats.rules import guess_rule_dimensions, read_rule
from ..presets.catalog import load_recipe
from ..run import apply_bounds, apply_rule_bounds, parse_rule_setting
from ..schema.recipe import Recipe
from ..worlds.registry import find_world_type, get_world_type, make_world
from ..worlds.world_type import Feature, WorldType
from .pattern_cells import fit_pattern

_FIRST_RECORDS = 2_000_000
"""A large pattern begins with fewer generations, so that it opens in seconds."""


def find_pattern(source: str) -> Pattern:
    """The pattern in that file, or else the library's of that name."""
    known = source.lower() in LIBRARY and not Path(source).exists()
    return LIBRARY[source.lower()].pattern() if known else load_pattern(Path(source))


def find_world_for_pattern(pattern: Pattern) -> WorldType:
    rule_dimensions = guess_rule_dimensions((pattern.rule or "").partition(":")[0])
    return find_world_type(Feature.PATTERNS, max(pattern.dimensions, rule_dimensions))


def recipe_from_pattern(pattern: Pattern) -> Recipe:
    """What a pattern runs in if nothing else is said: an open plane or a wrapped volume, with nothing random."""
    world_type = find_world_for_pattern(pattern)
    recipe = load_recipe(world_type.default_preset)
    generations = min(recipe.run.generations, max(_FIRST_RECORDS // max(len(pattern.cells), 1), 1))
    return recipe.updated(
        {"start.region": 0, "run.generations": generations, **world_type.get_pattern_settings(pattern)}
    )


def start_from_pattern(
    recipe: Recipe, pattern: Pattern, chosen: dict[str, Any] | None = None
) -> tuple[Recipe, list[str]]:
    """A recipe that holds the pattern's cells, with its rule and bounds, and any warnings.

    `chosen` are settings that the user has asked for, which count for more than the pattern's.
    """
    chosen = chosen or {}
    recipe = recipe.updated(chosen)
    rule, colon, suffix = (pattern.rule or "").partition(":")
    own_world = get_world_type(recipe) is find_world_for_pattern(pattern) and not {"world.size", "world.edges"} <= set(
        chosen
    )
    with blame_line(pattern.rule_line):
        if own_world and (bounds := pattern.bounds or split_bounds(colon + suffix)[1]):
            recipe = apply_bounds(recipe, bounds).updated(chosen)
            make_world(recipe)
    recipe = apply_rule_bounds(recipe)
    world = make_world(recipe)
    if rule and "run.rule" not in chosen:
        with blame_line(pattern.rule_line):
            own_rule = read_rule(rule, world.dimensions)
            world.check_rule(own_rule)
        recipe = recipe.updated({"run.rule": own_rule.to_text(world.dimensions)})
    law = parse_rule_setting(recipe.run.rule, world.dimensions)
    cells = fit_pattern(pattern, world, law)

    warnings = list(pattern.warnings)
    if (colon or pattern.bounds) and not own_world:
        warnings.append(f"The pattern's own bounds are not used: it runs on the {world.describe()}.")
    stored = Pattern.of(pattern.cells, pattern.states)
    if pattern.dimensions == 3:
        stored = Pattern.of(world.coordinates(cells), pattern.states, law.to_text(3), world.bounds)
    return recipe.updated(
        {"start.kind": "pattern", "start.pattern": write_rle(stored), "start.fill": chosen.get("start.fill", 1)}
    ), warnings


def generation_to_pattern(run: Run, history: History, generation: int) -> Pattern:
    """A generation's cells, with the rule and bounds that would carry it on."""
    world = run.world
    check_pattern_can_hold(world)
    cells, states = find_occupied_cells(run, history, generation)
    rule, bounds = run.get_step_settings(generation).rule, world.bounds
    # Stages of decay that the rule no longer has block births for one more step, as its last stage does.
    kept = (states == 1) | (rule.states > 2)
    text = rule.to_text(world.dimensions) + (f"{write_bounds(bounds)}" if bounds and world.dimensions == 2 else "")
    return Pattern.of(world.coordinates(cells[kept]), np.minimum(states[kept], rule.states - 1), text, bounds)


def check_pattern_can_hold(world: World) -> None:
    if not world.has_coordinates:
        raise StratalifeError(
            f"No pattern format can hold a {world.describe()}. Patterns are saved from a plane or a volume."
        )
