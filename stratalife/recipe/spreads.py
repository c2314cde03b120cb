"""What is particular to a recipe whose rule is Spread."""

import math

import numpy as np

from ..engine.history import History
from ..engine.rules.spread import NAME
from ..engine.run import Run
from ..engine.stepping import MAX_RECORDS, compute_history_to_limit
from ..errors import StratalifeError, warn_user
from ..formats.touches import read_touches, write_touches
from ..tasks import Progress, Task, as_subtask
from .influences import make_influences
from .run import find_start_cells, get_first_kept, make_run
from .schema.recipe import Recipe
from .worlds.registry import make_world

_FIRST_BATCH = 100
_MAX_STRETCHES = 5


def is_spread(recipe: Recipe) -> bool:
    return recipe.run.rule.strip().lower() == NAME.lower()


def ends_by_coverage(recipe: Recipe) -> bool:
    """Return whether the spread decides the number of generations. Moving influences were baked for a fixed number."""
    return _comes_to_an_end(recipe) and not make_influences(recipe, make_world(recipe)).last_change


def stretch_to_coverage(recipe: Recipe) -> Task[Recipe]:
    """Give a spread that moving influences hold up the generations that it needs, and slow their motion to match.

    It is for a figure whose frames are fixed, however many generations it has.
    """
    if not _comes_to_an_end(recipe) or ends_by_coverage(recipe):
        return recipe
    for _ in range(_MAX_STRETCHES):
        generations = max(recipe.run.generations, 1)
        history = yield from _run_to_end(make_run(recipe), generations, MAX_RECORDS)
        if _find_end(history) <= generations:
            break
        # The influences will last longer too.
        needed = math.ceil(_find_end(history) * 1.05)
        tables = [
            table | {"cells": write_touches(read_touches(table["cells"]).stretch(needed / generations))}
            for table in recipe.run.influences
        ]
        recipe = recipe.updated({"run.generations": needed, "run.influences": tables})
    return recipe


def run_to_coverage(recipe: Recipe, run: Run, max_records: int = MAX_RECORDS) -> Task[tuple[Recipe, History | None]]:
    """Return a recipe that `ends_by_coverage` with its number of generations, and its history. Others are unchanged."""
    if not ends_by_coverage(recipe):
        return recipe, None
    history = yield from _run_to_end(run, max(run.drawings, default=0), max_records)
    last = _find_end(history)
    reached, cell_count = _count_reached(history), _count_cells(run)
    if reached < 0.97 * recipe.spread.coverage * cell_count and not run.influences:
        warn_user(f"The spread reaches only {reached / cell_count:.0%} of the cells. Each loose piece needs a start.")
    return recipe.updated({"run.generations": last}), history.until(last)


def check_starts(recipe: Recipe, run: Run) -> None:
    """Raise an error if every point of the start is blocked, and warn if some are."""
    if recipe.start.kind != "points":
        return
    is_barred = run.influences.find_barred(find_start_cells(recipe, run.world), 0)
    if is_barred.all() and not run.influences.is_sowing_from(0):
        raise StratalifeError(
            "Nothing would grow: the start lies where an influence blocks or kills. Move one of them."
        )
    if is_barred.any():
        warn_user(
            f"Start {int(is_barred.argmax()) + 1} lies where an influence blocks or kills, so nothing grows from it."
        )


def compute_recipe_history(recipe: Recipe, run: Run) -> Task[tuple[History, str | None]]:
    """Return the generations that any recipe asks for, and a warning if they stop at the limit."""
    check_starts(recipe, run)
    recipe, whole = yield from run_to_coverage(recipe, run)
    return (yield from compute_history_to_limit(run, recipe.run.generations, whole, first=get_first_kept(recipe)))


def _comes_to_an_end(recipe: Recipe) -> bool:
    if not (is_spread(recipe) and recipe.spread.coverage) or recipe.spread.recovery:
        return False
    is_endless = recipe.run.spontaneous or recipe.run.lower_limit or recipe.run.autospawn
    is_ever_changed = any(set(change) - {"generation", "drawn", "erased"} for change in recipe.run.changes)
    return not (is_endless or is_ever_changed)


def _run_to_end(run: Run, earliest: int, max_records: int) -> Task[History]:
    """Run until a generation after `earliest` in which nothing lives."""
    history = None
    while history is None or len(history.alive(history.last_generation)) or history.last_generation <= earliest:
        last = history.last_generation if history else 0
        progress = Progress(
            "Spreading", min(_count_reached(history) if history else 0, _count_cells(run)), _count_cells(run)
        )
        task = compute_history_to_limit(run, last + max(last // 2, _FIRST_BATCH), history, max_records)
        history, warning = yield from as_subtask(task, progress)
        if warning:
            raise StratalifeError(
                f"The spread would pass the limit of {max_records:,} records. Raise spread.chance, or use fewer cells."
            )
    return history


def _find_end(history: History) -> int:
    """Return the generation after the last in which anything lives."""
    return int(np.flatnonzero(np.diff(history.starts)).max(initial=0)) + 1


def _count_reached(history: History) -> int:
    return len(history.cell) - int(history.survivor_counts.sum())


def _count_cells(run: Run) -> int:
    return run.world.cell_count or len(run.world.spawn_cells)
