"""Stepping a world through its generations, keeping who came from whom."""

from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from ..tasks import Progress, Task, run_task
from .additions import add_and_withhold
from .arrays import NOWHERE, GrowingArray, Ints, find_indices, gather, merge_sets, set_difference
from .decay import find_decaying_cells
from .history import History
from .randomness import RandomDraws
from .rules.rule import Rule
from .run import Run
from .worlds.population import Population

MAX_RECORDS = 2**27


class HistoryLimitError(StratalifeError):
    def __init__(self, most: int, history: History) -> None:
        super().__init__(
            f"The run stops at generation {history.last}: the next would pass the limit of {most:,} records or links. "
            "Lower the number of generations or the world's size."
        )
        self.history = history
        """As far as it got."""


def simulate(run: Run, generations: int, past: History | None = None) -> History:
    """The run's history up to a generation, continuing an earlier part of it if given."""
    return run_task(compute_history(run, generations, past))


def compute_history(run: Run, generations: int, past: History | None = None, most: int = MAX_RECORDS) -> Task[History]:
    """`simulate`, a generation at a time. It raises `HistoryLimitError` before it passes `most` records or links."""
    past = past.until(min(past.last, generations)) if past else _beginning(run)
    expected = min(len(past.alive(past.last)) * (generations - past.last), most // 4)
    starts, cells, links = (
        past.starts.tolist(),
        GrowingArray(past.cell, expected),
        GrowingArray(past.links, 2 * expected),
    )
    alive, decay = run.world.make_population(past.alive(past.last)), find_decaying_cells(run, past, past.last)
    populations = np.diff(past.starts)
    steady = past.last - int(np.flatnonzero(np.diff(populations, prepend=-1))[-1])
    for generation in range(past.last + 1, generations + 1):
        before, rule = alive, run.get_step_settings(generation - 1).rule
        descent = _descent(run, generation, before, decay.cells, steady)
        alive = descent.now
        if cells.count + len(alive) > most or not _link(links, before, descent, rule, starts[-2], most):
            raise HistoryLimitError(most, History(run.world, np.array(starts), cells.finished(), links.finished()))
        decay = decay.after(run, generation, before.cells, alive.cells)
        steady = steady + 1 if len(alive) == len(before) else 0
        cells.append(alive.cells)
        starts.append(starts[-1] + len(alive))
        yield Progress("Running", generation - past.last, generations - past.last)
    return History(run.world, np.array(starts), cells.finished(), links.finished())


def compute_history_to_limit(
    run: Run, generations: int, past: History | None = None, most: int = MAX_RECORDS
) -> Task[tuple[History, str | None]]:
    """A run that outgrows the limit keeps the generations it has, with a warning that says where it stopped."""
    try:
        return (yield from compute_history(run, generations, past, most)), None
    except HistoryLimitError as stop:
        if stop.history.last == (past.last if past else 0):
            raise
        return stop.history, str(stop)


def _beginning(run: Run) -> History:
    cells, states = run.start.fill(run.world, RandomDraws(run.seed, 0))
    founders = cells[states == 1]
    if 0 in run.drawings:
        founders = np.union1d(set_difference(founders, run.drawings[0].erased), run.drawings[0].drawn)
    return History(
        run.world, np.array([0, len(founders)]), founders.astype(run.world.dtype), np.empty((0, 2), np.int32)
    )


class _Descent(NamedTuple):
    """A generation, and how its cells came to live. Those that are neither kept nor born are founders."""

    now: Population
    survivors: Ints
    """Indices among the cells of the generation before."""
    kept: Ints
    """The same cells, as indices in `now`."""
    born: Ints
    """Indices in `now`."""


def _descent(run: Run, generation: int, before: Population, blocked: Ints, steady: int) -> _Descent:
    world, settings = run.world, run.get_step_settings(generation - 1)
    now, stays, stayed = before.step(settings.rule)
    (survivors,) = stays.nonzero()
    if not (len(blocked) or settings.random or generation in run.drawings):
        return _Descent(now, survivors, *stayed.nonzero(), *(~stayed).nonzero())

    born, founders = set_difference(now.cells.compress(~stayed), blocked), blocked[:0]
    if settings.random:
        draws, taken = RandomDraws(run.seed, generation), [before.cells, blocked]
        born, founders = add_and_withhold(world, settings, draws, len(survivors), born, taken, steady)
    if generation in run.drawings:
        drawn, erased = run.drawings[generation]
        survivors = survivors[find_indices(before.cells[survivors], erased) == NOWHERE]
        born = set_difference(born, erased)
        founders = np.union1d(set_difference(founders, erased), set_difference(drawn, before.cells[survivors], born))
    cells, places = merge_sets(before.cells.take(survivors), born, founders)
    return _Descent(world.make_population(cells), survivors, *places[:2])


def _link(links: GrowingArray, before: Population, descent: _Descent, rule: Rule, first: int, most: int) -> bool:
    """Add a generation's links, unless there would be more than `most`. `first` is the first record of `before`."""
    now, survivors, kept, born = descent
    # Finding the parents is what takes the memory, so a step that is surely too large stops before it.
    if links.count + len(kept) + len(born) * rule.min_parents > most:
        return False
    children, parents = before.find_living_neighbours(gather(now.places, born), rule.neighbourhood)
    if links.count + len(kept) + len(parents) > most:
        return False
    second = first + len(before)
    for parent, child in [(survivors + first, kept + second), (parents + first, gather(born + second, children))]:
        rows = links.more(len(parent))
        rows[:, 0], rows[:, 1] = parent, child
    return True
