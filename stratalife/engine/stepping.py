"""Stepping a world through its generations, keeping who came from whom."""

import numpy as np

from ..errors import StratalifeError
from ..work import Progress, Work, finish
from .additions import add_and_withhold
from .arrays import NOWHERE, Growing, Ints, find, without
from .chance import Chance
from .decay import decaying
from .history import History
from .run import Run

MOST_RECORDS = 2**27


class LimitError(StratalifeError):
    def __init__(self, most: int, history: History) -> None:
        super().__init__(
            f"The run stops at generation {history.last}: the next would pass the limit of {most:,} records or links. "
            "Lower the number of generations or the world's size."
        )
        self.history = history
        """As far as it got."""


def simulate(run: Run, generations: int, past: History | None = None) -> History:
    """The run's history up to a generation, continuing an earlier part of it if given."""
    return finish(simulating(run, generations, past))


def simulating(run: Run, generations: int, past: History | None = None, most: int = MOST_RECORDS) -> Work[History]:
    """`simulate`, a generation at a time. It raises `LimitError` before it passes `most` records or links."""
    past = past.until(min(past.last, generations)) if past else _beginning(run)
    expected = min(len(past.alive(past.last)) * (generations - past.last), most // 4)
    starts, cells, links = past.starts.tolist(), Growing(past.cell, expected), Growing(past.links, 2 * expected)
    alive, decay = past.alive(past.last), decaying(run, past, past.last)
    populations = np.diff(past.starts)
    steady = past.last - int(np.flatnonzero(np.diff(populations, prepend=-1))[-1])
    for generation in range(past.last + 1, generations + 1):
        before = alive
        stepped = _step(run, generation, before, starts[-2], decay.cells, steady, most - links.count)
        if stepped is None or cells.count + len(stepped[0]) > most:
            raise LimitError(most, History(run.world, np.array(starts), cells.finished(), links.finished()))
        alive, new_links = stepped
        decay = decay.after(run, generation, before, alive)
        steady = steady + 1 if len(alive) == len(before) else 0
        cells.append(alive)
        links.append(new_links)
        starts.append(starts[-1] + len(alive))
        yield Progress("Running", generation - past.last, generations - past.last)
    return History(run.world, np.array(starts), cells.finished(), links.finished())


def simulating_to_limit(
    run: Run, generations: int, past: History | None = None, most: int = MOST_RECORDS
) -> Work[tuple[History, str | None]]:
    """A run that outgrows the limit keeps the generations it has, with a warning that says where it stopped."""
    try:
        return (yield from simulating(run, generations, past, most)), None
    except LimitError as stop:
        if stop.history.last == (past.last if past else 0):
            raise
        return stop.history, str(stop)


def _beginning(run: Run) -> History:
    cells, states = run.start.fill(run.world, Chance(run.seed, 0))
    founders = cells[states == 1]
    if 0 in run.drawings:
        founders = np.union1d(without(founders, run.drawings[0].erased), run.drawings[0].drawn)
    return History(
        run.world, np.array([0, len(founders)]), founders.astype(run.world.dtype), np.empty((0, 2), np.int32)
    )


def _step(
    run: Run, generation: int, before: Ints, first: int, blocked: Ints, steady: int, room: int
) -> tuple[Ints, Ints] | None:
    """The living cells of a generation, and its links, or None if there is no room for so many links.

    `first` is the record of the first cell in `before`.
    """
    world, laws = run.world, run.laws_at(generation - 1)
    stays, born = world.step(before, laws.rule)
    survivors, born, founders = np.flatnonzero(stays), without(born, blocked), born[:0]
    if laws.random:
        chance = Chance(run.seed, generation)
        born, founders = add_and_withhold(world, laws, chance, len(survivors), born, [before, blocked], steady)
    if generation in run.drawings:
        drawn, erased = run.drawings[generation]
        survivors = survivors[find(before[survivors], erased) == NOWHERE]
        born = without(born, erased)
        founders = np.union1d(without(founders, erased), without(drawn, before[survivors], born))

    # Finding the parents is what takes the memory, so a step that is surely too large stops before it.
    if len(survivors) + len(born) * min(laws.rule.birth, default=0) > room:
        return None
    children, parents = world.living_neighbours(born, before, laws.rule.neighbourhood)
    if len(survivors) + len(parents) > room:
        return None
    unsorted = np.concatenate([before[survivors], born, founders])
    order = np.argsort(unsorted, kind="stable")
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order), dtype=np.int32) + (first + len(before))
    count = len(survivors)
    links = np.empty((count + len(parents), 2), np.int32)
    links[:count, 0], links[:count, 1] = survivors + first, place[:count]
    links[count:, 0], links[count:, 1] = parents + first, place[count:].take(children)
    return unsorted[order], links
