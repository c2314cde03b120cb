"""From a recipe to the engine's values."""

from ..engine.history import History
from ..engine.run import Run
from ..engine.sphere import Sphere
from ..engine.starts import Soup
from ..errors import StratalifeError
from ..formats.rules import read_rule
from .kinds import Pick
from .schema import Recipe


def run_of(recipe: Recipe) -> Run:
    """The run that a recipe describes. Settings that do not go together are refused here."""
    world = Sphere(recipe.world.size)
    for cell, generation in picks_of(recipe):
        if cell >= world.cells:
            raise StratalifeError(f"highlight.cells names cell {cell}, but cells go from 0 to {world.cells - 1}.")
        if generation > recipe.run.generations:
            raise StratalifeError(
                f"highlight.cells names generation {generation}, but the run ends at {recipe.run.generations}."
            )
    return Run(world, read_rule(recipe.run.rule), Soup(recipe.start.density), recipe.run.seed, recipe.run.spontaneous)


def picks_of(recipe: Recipe) -> list[tuple[int, int]]:
    """The cell and generation of each highlighted record."""
    last = recipe.run.generations
    return [(cell, last if generation is None else generation) for cell, generation in recipe.highlight.cells]


def picked_records(recipe: Recipe, history: History) -> list[int]:
    return [history.record(cell, generation) for cell, generation in picks_of(recipe)]


def with_picks(recipe: Recipe, picks: list[tuple[int, int]]) -> Recipe:
    return recipe.updated({"highlight.cells": [Pick(*pick) for pick in picks]})
