"""Ranking seeds by the figure that they grow, with the engine alone."""

from dataclasses import replace
from typing import NamedTuple

from ..engine.history import Census, History
from ..engine.stepping import compute_history
from ..errors import StratalifeError
from ..tasks import Progress, Task, as_subtask
from .run import get_first_kept, make_run
from .schema.recipe import Recipe


class SeedOffer(NamedTuple):
    seed: int
    census: Census
    history: History


def find_seeds(recipe: Recipe, tries: int, count: int) -> Task[list[SeedOffer]]:
    """Try consecutive seeds, starting with the recipe's, and return the best `count` of them, best first."""
    run = make_run(recipe)
    if recipe.start.kind != "random" and recipe.start.fill == 1 and run.can_repeat(0):
        raise StratalifeError("Nothing in this run is random, so every seed gives the same cells. Set Start to Random.")

    last_generation = recipe.run.generations
    offers: list[SeedOffer] = []
    for attempt in range(tries):
        seed = (recipe.run.seed + attempt) % 2**31
        task = compute_history(replace(run, seed=seed), last_generation, first=get_first_kept(recipe))
        history = yield from as_subtask(task, Progress("Trying seeds", attempt, tries))
        census = history.census(last_generation)
        if len(offers) < count or _score_census(census) > _score_census(offers[-1].census):
            offers.append(SeedOffer(seed, census, history))
            offers.sort(key=lambda offer: _score_census(offer.census), reverse=True)
            del offers[count:]
    return offers


def _score_census(census: Census) -> int:
    """Return a score that is high when many cells are alive at the end and many lives lead to them."""
    return census.alive * census.on_line
