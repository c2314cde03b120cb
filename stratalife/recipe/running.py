"""From a recipe to the engine's values."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.history import History
from ..engine.rule import CONWAY, SLOW_GROWTH, Rule
from ..engine.run import Drawing, Laws, Run
from ..engine.starts import Given, Soup, Start, Thinned
from ..engine.world import World
from ..errors import StratalifeError, naming
from ..formats.bounds import split_bounds
from ..formats.rules import read_rule
from .kinds import Pick
from .placing import fitted, read_net, start_pattern
from .schema import Recipe
from .sections.run import LAW_KINDS
from .worlds import cells_named, sides_of, with_bounds_of_rule, world_of


def settled(recipe: Recipe) -> Recipe:
    """A recipe that names no rule takes its pattern's, and a rule's bounds become the world's."""
    if recipe.start.kind == "pattern" and not recipe.run.rule.strip():
        with naming("start.pattern"):
            pattern = start_pattern(recipe.start.pattern)
        if pattern.rule and (pattern.dimensions == 3) == (recipe.world.kind == "volume"):
            recipe = recipe.updated({"run.rule": pattern.rule})
    return with_bounds_of_rule(recipe)


def run_of(recipe: Recipe) -> Run:
    """The run that a recipe describes. Settings that do not go together are refused here."""
    recipe = settled(recipe)
    world = world_of(recipe)
    first = laws = _laws(Laws(CONWAY), {name: recipe[f"run.{name}"] for name in LAW_KINDS}, world)
    new_laws: dict[int, Laws] = {}
    drawings: dict[int, Drawing] = {}
    for change in sorted(recipe.run.changes, key=lambda change: change["generation"]):
        at = change["generation"]
        with naming(f"The change at generation {at}"):
            if values := {name: change[name] for name in LAW_KINDS if name in change}:
                new_laws[at] = laws = _laws(laws, values, world)
            if change.get("drawn") or change.get("erased"):
                drawings[at] = _drawing(change, world, drawings.get(at))
    with naming("highlight.cells"):
        for _, generation in picks_of(recipe, world):
            if generation > recipe.run.generations:
                raise StratalifeError(f"There is no generation {generation}: the run ends at {recipe.run.generations}.")
    if recipe.family.source == "picture" and not recipe.family.picture:
        raise StratalifeError("family.source is picture, but no picture has been chosen for family.picture.")
    return Run(world, first, _start(recipe, world, first.rule), recipe.run.seed, new_laws, drawings)


@lru_cache(maxsize=64)
def rule_of(text: str, dimensions: int) -> Rule:
    rule, bounds = split_bounds(text)
    if bounds:
        raise StratalifeError(f"The bounds :{bounds} would change the world, which cannot be done in mid-run.")
    if not rule.strip():
        return CONWAY if dimensions == 2 else SLOW_GROWTH
    return read_rule(rule, dimensions)


def _laws(laws: Laws, values: dict[str, Any], world: World) -> Laws:
    if "rule" in values:
        values = {**values, "rule": rule_of(values["rule"], world.dimensions)}
    laws = replace(laws, **values)
    laws.check(world)
    return laws


def _drawing(change: dict[str, Any], world: World, earlier: Drawing | None) -> Drawing:
    drawn, erased = (np.unique(cells_named(world, change.get(name, ()))) for name in Drawing._fields)
    if earlier:
        drawn, erased = np.union1d(np.setdiff1d(earlier.drawn, erased), drawn), np.union1d(earlier.erased, erased)
    return Drawing(drawn, np.setdiff1d(erased, drawn))


def _start(recipe: Recipe, world: World, rule: Rule) -> Start:
    kind, side = recipe.start.kind, recipe.start.region
    if kind == "random":
        return Soup(recipe.start.density, (side,) * world.dimensions if side else None)
    if kind == "solid":
        return Soup(1, (side or max(min(sides_of(recipe)) // 3, 1),) * world.dimensions)
    if kind == "empty":
        return Given(np.empty(0, world.dtype))
    with naming("start.pattern"):
        pattern = start_pattern(recipe.start.pattern)
        given = (
            Given(read_net(pattern, world)) if kind == "net" else Given(fitted(pattern, world, rule), pattern.states)
        )
    return Thinned(given, recipe.start.fill) if recipe.start.fill < 1 else given


def picks_of(recipe: Recipe, world: World) -> list[tuple[int, int]]:
    """The cell and generation of each highlighted record."""
    picks = recipe.highlight.cells
    cells = cells_named(world, [pick.cell for pick in picks]).tolist()
    generations = [recipe.run.generations if pick.generation is None else pick.generation for pick in picks]
    return list(zip(cells, generations, strict=True))


def picked_records(recipe: Recipe, history: History) -> list[int]:
    return [history.record(cell, generation) for cell, generation in picks_of(recipe, history.world)]


def with_picks(recipe: Recipe, world: World, picks: list[tuple[int, int]]) -> Recipe:
    return recipe.updated({"highlight.cells": [Pick(world.name(cell), generation) for cell, generation in picks]})
