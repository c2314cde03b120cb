"""Making a recipe from a pattern, and a pattern from a generation."""

from dataclasses import replace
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

_MAX_INITIAL_RECORDS = 2_000_000
"""A large pattern begins with fewer generations, so that it opens in seconds."""


def find_pattern(source: str) -> Pattern:
    """Return the pattern in the file at this path, or, if there is no such file, the library's of this name."""
    if source.lower() in LIBRARY and not Path(source).exists():
        return LIBRARY[source.lower()].to_pattern()
    return load_pattern(Path(source))


def find_world_for_pattern(pattern: Pattern) -> WorldType:
    """Return the type of world that has the dimensions of the pattern's cells and rule."""
    rule_dimensions = guess_rule_dimensions((pattern.rule or "").partition(":")[0])
    return find_world_type(Feature.PATTERNS, max(pattern.dimensions, rule_dimensions))


def recipe_from_pattern(pattern: Pattern) -> Recipe:
    """Return the default recipe to put a pattern in: an open plane or a wrapped volume, with nothing random."""
    world_type = find_world_for_pattern(pattern)
    recipe = load_recipe(world_type.default_preset)
    max_generations = max(_MAX_INITIAL_RECORDS // max(len(pattern.cells), 1), 1)
    generations = min(recipe.run.generations, max_generations)
    return recipe.updated(
        {"start.region": 0, "run.generations": generations, **world_type.get_pattern_settings(pattern)}
    )


def start_from_pattern(
    recipe: Recipe, pattern: Pattern, overrides: dict[str, Any] | None = None
) -> tuple[Recipe, list[str]]:
    """Return a copy of the recipe with the pattern's cells, rule and bounds, and a list of warnings.

    `overrides` are settings that the user has asked for, which take priority over the pattern's.
    """
    overrides = overrides or {}
    recipe = recipe.updated(overrides)
    rule_text, colon, bounds_text = (pattern.rule or "").partition(":")

    overrides_bounds = "world.size" in overrides and "world.edges" in overrides
    uses_pattern_bounds = get_world_type(recipe) is find_world_for_pattern(pattern) and not overrides_bounds
    with blame_line(pattern.rule_line):
        if uses_pattern_bounds and (bounds := pattern.bounds or split_bounds(colon + bounds_text)[1]):
            recipe = apply_bounds(recipe, bounds).updated(overrides)
            # Making the world here reports bad bounds with their line in the pattern's file.
            make_world(recipe)
    recipe = apply_rule_bounds(recipe)
    world = make_world(recipe)

    if rule_text and "run.rule" not in overrides:
        with blame_line(pattern.rule_line):
            pattern_rule = read_rule(rule_text, world.dimensions)
            world.check_rule(pattern_rule)
        recipe = recipe.updated({"run.rule": pattern_rule.to_text(world.dimensions)})
    rule = parse_rule_setting(recipe.run.rule, world)
    cells = fit_pattern(pattern, world, rule)

    warnings = list(pattern.warnings)
    if (colon or pattern.bounds) and not uses_pattern_bounds:
        warnings.append(f"The pattern's own bounds are not used: it runs on the {world.describe()}.")

    if pattern.dimensions == 3:
        stored_pattern = Pattern.from_cells(world.coordinates(cells), pattern.states, rule.to_text(3), world.bounds)
    else:
        stored_pattern = Pattern.from_cells(pattern.cells, pattern.states)
    start_settings = {
        "start.kind": "pattern",
        "start.pattern": write_rle(stored_pattern),
        "start.fill": overrides.get("start.fill", 1),
    }
    return recipe.updated(start_settings), warnings


def generation_to_pattern(run: Run, history: History, generation: int) -> Pattern:
    """Return a generation's cells as a pattern, with the rule and bounds that would continue the run."""
    world = run.world
    check_pattern_can_hold(world)
    rule = run.get_step_settings(generation).rule
    rule_text = rule.to_text(world.dimensions)
    if world.bounds and world.dimensions == 2:
        rule_text += write_bounds(world.bounds)

    cells, states = find_occupied_cells(run, history, generation)
    # After a change of rule, a cell may be in a stage of decay that the new rule lacks. It blocks births for one more
    # step, so it is written as the rule's last stage, or left out if the rule has no decay.
    is_kept = (states == 1) | (rule.states > 2)
    states = np.minimum(states[is_kept], rule.states - 1)
    pattern = Pattern.from_cells(world.coordinates(cells[is_kept]), states, rule_text, world.bounds)
    return replace(pattern, generation=generation)


def check_pattern_can_hold(world: World) -> None:
    """Raise an error if the world's cells cannot be written as a pattern."""
    if not world.has_coordinates:
        raise StratalifeError(
            f"No pattern format can hold a {world.describe()}. Patterns are saved from a plane or a volume."
        )
