"""Ranking seeds by the figure that they grow, with the engine alone."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.arrays import Floats
from ..engine.history import Census
from ..engine.stepping import simulating
from ..errors import StratalifeError
from ..work import Progress, Work, as_part
from .running import run_of
from .schema import Recipe
from .sketch import sketch


class Seed(NamedTuple):
    seed: int
    census: Census
    thumbnail: Floats


def finding_seeds(recipe: Recipe, tries: int, best: int) -> Work[list[Seed]]:
    """Of the seeds from the recipe's own on, those with the most alive at the end and the most lives leading there."""
    run, last = run_of(recipe), recipe.run.generations
    if recipe.start.kind != "random" and recipe.start.fill == 1 and not run.laws.random:
        raise StratalifeError("Nothing in this run is random, so every seed gives the same cells. Set Start to Random.")
    found: list[Seed] = []
    for number in range(tries):
        seed = (recipe.run.seed + number) % 2**31
        history = yield from as_part(simulating(replace(run, seed=seed), last), Progress("Trying seeds", number, tries))
        census = history.census(last)
        if len(found) < best or _merit(census) > _merit(found[-1].census):
            found = sorted(
                [*found, Seed(seed, census, sketch(recipe, history))], key=lambda each: -_merit(each.census)
            )[:best]
    return found


def _merit(census: Census) -> int:
    return census.alive * census.on_line
