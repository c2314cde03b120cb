"""Making a recipe from a pattern, and a pattern from a generation."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...engine.decay import find_occupied_cells
from ...engine.history import History
from ...engine.rules.rule import MAX_STATES
from ...engine.worlds.world import World
from ...errors import StratalifeError, prefix_errors
from ...formats.bounds import split_bounds, write_bounds
from ...formats.patterns.apgcodes import APGCODE
from ...formats.patterns.library import LIBRARY
from ...formats.patterns.pattern import Net, Pattern, blame_line
from ...formats.patterns.pattern_files import MAX_BYTES, list_suffixes, load_pattern, parse_pattern
from ...formats.patterns.rle import write_rle
from ...formats.rules import guess_rule_dimensions, read_rule
from ..presets.catalog import load_recipe
from ..run import apply_bounds, apply_rule_bounds, make_run, parse_rule_setting
from ..schema.features import Feature
from ..schema.recipe import Recipe, get_setting
from ..schema.run_settings import OWN_MESH
from ..worlds.pattern_cells import fit_pattern
from ..worlds.registry import WORLD_TYPES, find_world_type, get_world_type, make_world
from ..worlds.world_type import WorldType

_MAX_INITIAL_RECORDS = 2_000_000
"""A large pattern begins with fewer generations, so that it opens in seconds."""


def find_pattern(source: str) -> Pattern:
    """Return the pattern in the file at this path. Without such a file, it is a library name, a pattern or `-`."""
    if os.path.exists(source):  # noqa: PTH110  Unlike a Path, it takes text that is too long for a name.
        return load_pattern(Path(source))
    if source.lower() in LIBRARY:
        return LIBRARY[source.lower()].to_pattern()
    if not _is_text(source):
        return load_pattern(Path(source))
    with prefix_errors(name_pattern_source(source)):
        return parse_pattern(_read_standard_input() if source == "-" else source)


def name_pattern_source(source: str) -> str:
    """Return what messages call a source of `find_pattern`."""
    return "Standard input" if source == "-" else "The pattern" if _is_text(source) else source


def _is_text(source: str) -> bool:
    """Whether it is a pattern itself, and not a file's name."""
    has_suffix = re.search(r"\.[a-z][a-z0-9]{1,4}$", source, re.IGNORECASE) and "\n" not in source
    has_marks = re.search(r"[\n$!\[(]|^[.O*]{2,}$", source) or APGCODE.fullmatch(source.strip())
    return source == "-" or bool(has_marks and not has_suffix)


def _read_standard_input() -> bytes:
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise StratalifeError(f"It is larger than the limit of {MAX_BYTES // 2**20} MB.")
    return data


def find_world_for_pattern(pattern: Pattern) -> WorldType:
    """Return the type of world that a net was saved from, or that has the dimensions of the cells and the rule."""
    if pattern.net:
        return WORLD_TYPES[get_setting("world.kind").read(pattern.net.kind)]
    rule_dimensions = guess_rule_dimensions((pattern.rule or "").partition(":")[0])
    return find_world_type(Feature.PATTERNS, max(pattern.dimensions, rule_dimensions))


def recipe_from_pattern(pattern: Pattern) -> Recipe:
    """Return the default recipe to put a pattern in: an open plane, a wrapped volume or a net's own world."""
    world_type = find_world_for_pattern(pattern)
    recipe = load_recipe(world_type.default_preset).updated({"run.spontaneous": 0})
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
    if pattern.net:
        return _start_from_net(recipe, pattern, pattern.net, overrides), list(pattern.warnings)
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


def _start_from_net(recipe: Recipe, pattern: Pattern, net: Net, overrides: dict[str, Any]) -> Recipe:
    """A net brings its size and its built-in shape. A mesh of the user's is kept, and must have as many faces."""
    if recipe.world.kind != net.kind:
        raise StratalifeError(f"The cells were saved from a {net.kind}, and this world is a {recipe.world.kind}.")
    if OWN_MESH not in (net.shape, recipe.world.shape):
        recipe = recipe.updated({"world.size": net.size, "world.shape": net.shape or recipe.world.shape} | overrides)
    world = make_world(recipe)
    is_other_mesh = net.shape == OWN_MESH != recipe.world.shape or world.cell_count != net.cell_count
    if net.shape and is_other_mesh:
        raise StratalifeError(
            f"The cells were saved from a mesh of {net.cell_count:,} faces. Select its figure first, or give --mesh."
        )
    start = {"start.kind": "net", "start.pattern": write_rle(pattern), "start.fill": 1}
    recipe = recipe.updated(start | {"run.rule": (pattern.rule or "").partition(":")[0]} | overrides)
    make_run(recipe.updated({"highlight.cells": []}))
    return recipe


def generation_to_pattern(recipe: Recipe, history: History, generation: int) -> Pattern:
    """Return a generation's cells as a pattern, with the rule and bounds that would continue the run."""
    run = make_run(recipe)
    world = run.world
    rule = run.get_step_settings(generation).rule
    cells, states = find_occupied_cells(run, history, generation)
    # After a change of rule, a cell may be in a stage of decay that the new rule lacks. It blocks births for one more
    # step, so it is written as the rule's last stage, or left out if the rule has no decay.
    is_kept = (states == 1) | (rule.states > 2)
    states = np.minimum(states[is_kept], min(rule.states, MAX_STATES) - 1)
    if world.has_coordinates:
        pattern = Pattern.from_cells(world.coordinates(cells[is_kept]), states, bounds=world.bounds)
    elif laid_flat := get_world_type(recipe).write_net(world, cells[is_kept], states):
        shape = recipe.world.shape if get_world_type(recipe).has(Feature.FACES) else ""
        size = "x".join(map(str, recipe.world.size))
        pattern = replace(laid_flat, net=Net(recipe.world.kind, len(world.spawn_cells), size, shape))
    else:
        raise StratalifeError(f"No pattern format can hold a {world.describe()}.")
    suffix = write_bounds(pattern.bounds) if pattern.bounds and world.dimensions == 2 else ""
    return replace(pattern, rule=rule.to_text(world.dimensions) + suffix, generation=generation)


def list_pattern_suffixes(world: World) -> list[str]:
    return list_suffixes(world.dimensions, is_net=not world.has_coordinates)
