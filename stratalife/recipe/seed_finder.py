"""Ranking seeds by the figure that they grow, with the engine alone."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.arrays import Floats
from ..engine.history import Census
from ..engine.stepping import compute_history
from ..errors import StratalifeError
from ..tasks import Progress, Task, as_subtask
from .presets.thumbnails import draw_thumbnail
from .run import make_run
from .schema.recipe import Recipe


class SeedOffer(NamedTuple):
    seed: int
    census: Census
    thumbnail: Floats


def find_seeds(recipe: Recipe, tries: int, best: int) -> Task[list[SeedOffer]]:
    """Of the seeds from the recipe's own on, those with the most alive at the end and the most lives leading there."""
    run, last = make_run(recipe), recipe.run.generations
    if recipe.start.kind != "random" and recipe.start.fill == 1 and not run.step_settings.random:
        raise StratalifeError("Nothing in this run is random, so every seed gives the same cells. Set Start to Random.")
    found: list[SeedOffer] = []
    for number in range(tries):
        seed = (recipe.run.seed + number) % 2**31
        history = yield from as_subtask(
            compute_history(replace(run, seed=seed), last), Progress("Trying seeds", number, tries)
        )
        census = history.census(last)
        if len(found) < best or _merit(census) > _merit(found[-1].census):
            found = sorted(
                [*found, SeedOffer(seed, census, draw_thumbnail(recipe, history))],
                key=lambda each: -_merit(each.census),
            )[:best]
    return found


def _merit(census: Census) -> int:
    return census.alive * census.on_line
