"""All the slow work behind a figure, done before anything in Blender changes."""

from typing import NamedTuple

from ..engine.fate import Fate, fate_of
from ..engine.history import History
from ..engine.run import Run
from ..engine.stepping import simulating_to_limit
from ..recipe.running import picked_records, picks_of, run_of, settled, with_picks
from ..recipe.schema import Recipe
from ..recipe.traits import Traits, inheriting
from ..work import Work
from .easing import Eased, easing
from .inputs import check_names
from .storage import MOST_ELEMENTS


class Computed(NamedTuple):
    recipe: Recipe
    run: Run
    history: History
    eased: Eased | None
    traits: Traits
    fate: Fate
    warning: str | None
    """Why the history is shorter than was asked for."""


def computing(
    recipe: Recipe, past: History | None = None, known: Eased | None = None, keep_picks: bool = True
) -> Work[Computed]:
    """Run a recipe, continuing an earlier part of the same run if there is one.

    A highlighted cell that turns out not to live is an error if `keep_picks`, and is otherwise dropped.
    """
    check_names(recipe)
    recipe = settled(recipe)
    run = run_of(recipe)
    history, warning = yield from simulating_to_limit(run, recipe.run.generations, past, MOST_ELEMENTS)
    picks, keep_picks = picks_of(recipe, run.world), keep_picks and not warning
    picks = [(cell, at) for cell, at in picks if keep_picks or (at <= history.last and cell in history.alive(at))]
    recipe = with_picks(recipe, run.world, picks).updated({"run.generations": history.last})
    picked_records(recipe, history)
    # A volume's links have no time axis to flow along, so they stay straight.
    eased = (yield from easing(history, known)) if run.world.dimensions == 2 else None
    traits = yield from inheriting(recipe, run, history)
    return Computed(recipe, run, history, eased, traits, fate_of(run, history), warning)
