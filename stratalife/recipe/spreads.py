"""What is particular to a recipe whose rule is Spread."""

import numpy as np

from ..engine.history import History
from ..engine.rules.spread import NAME
from ..engine.run import Run
from ..engine.stepping import MAX_RECORDS, compute_history_to_limit
from ..errors import StratalifeError, warn_user
from ..tasks import Progress, Task, as_subtask
from .influences import make_influences
from .run import find_start_cells, get_first_kept
from .schema.recipe import Recipe
from .worlds.registry import make_world

_FIRST_BATCH = 100


def is_spread(recipe: Recipe) -> bool:
    return recipe.run.rule.strip().lower() == NAME.lower()


def ends_by_coverage(recipe: Recipe) -> bool:
    """Return whether the spread decides the number of generations. Moving influences were baked for a fixed number."""
    if not (is_spread(recipe) and recipe.spread.coverage) or recipe.spread.recovery:
        return False
    is_endless = recipe.run.spontaneous or recipe.run.lower_limit or recipe.run.autospawn
    is_ever_changed = any(set(change) - {"generation", "drawn", "erased"} for change in recipe.run.changes)
    return not (is_endless or is_ever_changed or make_influences(recipe, make_world(recipe)).last_change)


def run_to_coverage(recipe: Recipe, run: Run, max_records: int = MAX_RECORDS) -> Task[tuple[Recipe, History | None]]:
    """Return a recipe that `ends_by_coverage` with its number of generations, and its history. Others are unchanged."""
    if not ends_by_coverage(recipe):
        return recipe, None
    cell_count = run.world.cell_count or len(run.world.spawn_cells)
    history = None
    reached = 0
    while (
        history is None
        or len(history.alive(history.last_generation))
        or history.last_generation <= max(run.drawings, default=0)
    ):
        last = history.last_generation if history else 0
        task = compute_history_to_limit(run, last + max(last // 2, _FIRST_BATCH), history, max_records)
        history, warning = yield from as_subtask(task, Progress("Spreading", min(reached, cell_count), cell_count))
        reached = len(history.cell) - int(history.survivor_counts.sum())
        if warning:
            raise StratalifeError(
                f"The spread would pass the limit of {max_records:,} records. Raise spread.chance, or use fewer cells."
            )
    last = int(np.flatnonzero(np.diff(history.starts)).max(initial=0)) + 1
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
