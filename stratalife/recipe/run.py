"""Turning a recipe into the engine's `Run`, and its highlighted cells into records."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.arrays import NOWHERE, Ints
from ..engine.history import History
from ..engine.rules.rule import Rule
from ..engine.rules.spread import SpreadRule
from ..engine.rules.totalistic import CONWAY
from ..engine.run import Drawing, Run, StepSettings
from ..engine.starts import FixedStart, RandomStart, Start, ThinnedStart
from ..engine.worlds.edges import Bounds
from ..engine.worlds.world import World
from ..errors import StratalifeError, prefix_errors
from ..formats.bounds import split_bounds, write_bounds
from ..formats.rules import read_rule
from .influences import make_influences
from .schema.features import Feature
from .schema.recipe import Recipe
from .schema.run_settings import AXES, STEP_SETTING_TYPES
from .schema.value_types import Pick
from .starts.lettering import find_lettered_cells
from .worlds.pattern_cells import fit_pattern, read_start_pattern
from .worlds.registry import get_sides, get_world_type, make_world

_read_rule = lru_cache(maxsize=64)(read_rule)


def make_run(recipe: Recipe) -> Run:
    """Return the run that a recipe describes. Raise an error if its settings do not go together."""
    recipe = resolve_rule_and_bounds(recipe)
    world = make_world(recipe)
    first_values = {name: recipe[f"run.{name}"] for name in STEP_SETTING_TYPES}
    first_settings = _update_step_settings(StepSettings(CONWAY), first_values, world, recipe)

    settings = first_settings
    step_changes: dict[int, StepSettings] = {}
    drawings: dict[int, Drawing] = {}
    for change in sorted(recipe.run.changes, key=lambda change: change["generation"]):
        generation = change["generation"]
        with prefix_errors(f"The change at generation {generation}"):
            if values := {name: change[name] for name in STEP_SETTING_TYPES if name in change}:
                settings = _update_step_settings(settings, values, world, recipe)
                step_changes[generation] = settings
            if change.get("drawn") or change.get("erased"):
                drawings[generation] = _make_drawing(change, world, drawings.get(generation))

    with prefix_errors("highlight.cells"):
        for _, generation in resolve_picks(recipe, world):
            if generation > recipe.run.generations:
                raise StratalifeError(f"There is no generation {generation}: the run ends at {recipe.run.generations}.")
    if recipe.family.source == "picture" and not recipe.family.picture:
        raise StratalifeError("family.source is picture, but no picture has been chosen for family.picture.")

    start = _make_start(recipe, world, first_settings.rule)
    return Run(world, first_settings, start, recipe.run.seed, step_changes, drawings, make_influences(recipe, world))


def find_start_cells(recipe: Recipe, world: World) -> Ints:
    """Return the cell at each of the start's points."""
    if not recipe.start.points:
        return np.array([get_world_type(recipe).choose_start_cell(world)], world.dtype)
    cells = world.cells_at_points(np.array(recipe.start.points))
    if NOWHERE in cells:
        raise StratalifeError(
            f"The start {list(recipe.start.points[cells.argmin()])} is outside the {world.describe()}."
        )
    return cells


def get_first_kept(recipe: Recipe) -> int:
    """Return the first generation that `run.keep` asks for."""
    return max(recipe.run.generations - recipe.run.keep + 1, 0) if recipe.run.keep else 0


def fit_recipe_to_span(recipe: Recipe, generations: range) -> Recipe:
    """Return the recipe that holds just these generations."""
    recipe = recipe.updated({"run.generations": generations[-1]})
    return recipe if get_first_kept(recipe) == generations.start else recipe.updated({"run.keep": len(generations)})


def resolve_rule_and_bounds(recipe: Recipe) -> Recipe:
    """Return the recipe with its pattern's rule if it names none, and with the rule's bounds applied to the world."""
    if recipe.start.kind == "pattern" and not recipe.run.rule.strip():
        with prefix_errors("start.pattern"):
            pattern = read_start_pattern(recipe.start.pattern)
        if pattern.rule and pattern.dimensions == get_world_type(recipe).dimensions:
            recipe = recipe.updated({"run.rule": pattern.rule})
    return apply_rule_bounds(recipe)


def apply_rule_bounds(recipe: Recipe) -> Recipe:
    """Return the recipe with its rule's suffix, such as `:T48`, moved into the world's settings."""
    rule, bounds = split_bounds(recipe.run.rule)
    if not bounds:
        return recipe if rule == recipe.run.rule else recipe.updated({"run.rule": rule, "world.edges": "open"})
    if not get_world_type(recipe).has(Feature.RULE_BOUNDS):
        raise StratalifeError(
            f"The bounds {write_bounds(bounds)} are for a plane, and this world is a {recipe.world.kind}."
        )
    with suppress(StratalifeError):
        # As in Golly, a grid is at least twice as wide as a wide rule's range. A bad rule is reported later.
        if (reach := _read_rule(rule, 2).range) > 1:
            bounds = bounds._replace(size=tuple(side and max(side, 2 * reach) for side in bounds.size))
    return apply_bounds(recipe, bounds).updated({"run.rule": rule})


def apply_bounds(recipe: Recipe, bounds: Bounds) -> Recipe:
    return recipe.updated(list_bounds_settings(bounds, recipe.world.size))


def list_bounds_settings(bounds: Bounds, size: tuple[int, ...]) -> dict[str, Any]:
    """Return the world settings that bounds stand for, by key. An endless axis keeps its length from `size`."""
    sides, edges = bounds
    return {
        "world.size": tuple(side or size[axis % len(size)] for axis, side in enumerate(sides)),
        "world.edges": edges.name,
        "world.axis": AXES[edges.axis],
        "world.shift": edges.shift,
    }


def parse_rule_setting(text: str, world: World) -> Rule:
    """Return the rule that a value of `run.rule` names, or the default rule if it is empty. Bounds are refused."""
    rule, bounds = split_bounds(text)
    if bounds:
        raise StratalifeError(
            f"The bounds {write_bounds(bounds)} would change the world, which cannot be done in mid-run."
        )
    return _read_rule(rule, world.dimensions) if rule.strip() else world.default_rule


def resolve_picks(recipe: Recipe, world: World) -> list[tuple[int, int]]:
    """Return the cell and generation of each highlighted record."""
    picks = recipe.highlight.cells
    cells = world.find_cells([pick.cell for pick in picks]).tolist()
    generations = [recipe.run.generations if pick.generation is None else pick.generation for pick in picks]
    return list(zip(cells, generations, strict=True))


def find_picked_records(recipe: Recipe, history: History) -> list[int]:
    return [history.find_record(cell, generation) for cell, generation in resolve_picks(recipe, history.world)]


def replace_picks(recipe: Recipe, world: World, picks: list[tuple[int, int]]) -> Recipe:
    """Return a recipe that highlights these pairs of cell and generation."""
    return recipe.updated(
        {"highlight.cells": [Pick(world.get_cell_name(cell), generation) for cell, generation in picks]}
    )


def _update_step_settings(settings: StepSettings, values: dict[str, Any], world: World, recipe: Recipe) -> StepSettings:
    """Return the settings with new values, after checking that they suit the world."""
    if "rule" in values:
        rule = parse_rule_setting(values["rule"], world)
        values = {**values, "rule": replace(rule, **vars(recipe.spread)) if isinstance(rule, SpreadRule) else rule}
    settings = replace(settings, **values)
    settings.check(world)
    return settings


def _make_drawing(change: dict[str, Any], world: World, earlier: Drawing | None) -> Drawing:
    """Return the cells that a change draws and erases, on top of an earlier drawing in the same generation."""
    drawn = np.unique(world.find_cells(change.get("drawn", ())))
    erased = np.unique(world.find_cells(change.get("erased", ())))
    if earlier:
        drawn = np.union1d(np.setdiff1d(earlier.drawn, erased), drawn)
        erased = np.union1d(earlier.erased, erased)
    return Drawing(drawn, np.setdiff1d(erased, drawn))


def _make_start(recipe: Recipe, world: World, rule: Rule) -> Start:
    kind = recipe.start.kind
    side = recipe.start.region
    if kind == "random":
        return RandomStart(recipe.start.density, (side,) * world.dimensions if side else None)
    if kind == "solid":
        side = side or max(min(get_sides(recipe)) // 3, 1)
        return RandomStart(1, (side,) * world.dimensions)
    if kind == "points":
        return FixedStart(find_start_cells(recipe, world))
    if kind == "empty":
        return FixedStart(np.empty(0, world.dtype))

    start = FixedStart(find_lettered_cells(recipe)) if kind == "text" else _read_start(recipe, world, rule)
    return ThinnedStart(start, recipe.start.fill) if recipe.start.fill < 1 else start


def _read_start(recipe: Recipe, world: World, rule: Rule) -> FixedStart:
    with prefix_errors("start.pattern"):
        pattern = read_start_pattern(recipe.start.pattern)
        if recipe.start.kind == "net":
            return FixedStart(*get_world_type(recipe).read_net(pattern, world, rule))
        return FixedStart(fit_pattern(pattern, world, rule), pattern.states)
