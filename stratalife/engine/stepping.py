"""Computing a run's history, one generation at a time."""

import numpy as np

from ..errors import StratalifeError
from ..tasks import Progress, Task, run_task
from .arrays import GrowingArray, gather
from .history import History
from .rules.rule import Rule
from .run import Run
from .skipping import skip_to
from .snapshot import (
    NextGeneration,
    Snapshot,
    Stepper,
    begin_history,
    drop_generations_before,
    make_first_snapshot,
    take_snapshot,
)
from .worlds.population import Population

MAX_RECORDS = 2**27


class HistoryLimitError(StratalifeError):
    """The next generation would take the history past its limit of records or links."""

    def __init__(self, max_records: int, history: History) -> None:
        super().__init__(
            f"The run stops at generation {history.last_generation}: "
            f"the next would pass the limit of {max_records:,} records or links. "
            "Keep fewer generations (run.keep), or lower the world's size."
        )
        self.history = history
        """The generations that fit within the limit."""


def simulate(run: Run, generations: int, past: History | None = None, first: int = 0) -> History:
    """Return the run's history from generation `first` up to another. What `past` has of the same run is reused."""
    return run_task(compute_history(run, generations, past, first=first))


def compute_history(
    run: Run, generations: int, past: History | None = None, max_records: int = MAX_RECORDS, first: int = 0
) -> Task[History]:
    """Do what `simulate` does, as a task. Raise `HistoryLimitError` rather than pass `max_records` records or links."""
    past = yield from _find_beginning(run, first, past)
    past = past.until(min(past.last_generation, generations))
    snapshot = take_snapshot(run, past, past.last_generation)
    total = generations - snapshot.generation
    growing = _GrowingHistory(past, min(len(snapshot.alive) * total, max_records // 4), max_records)

    while snapshot.generation < generations:
        # Each generation is compared with one marked earlier. The marks thin out, so any period is found in time.
        mark = snapshot
        end = min(run.find_end_of_settings(mark.generation), generations)
        rule = run.get_step_settings(mark.generation).rule
        can_repeat = run.can_repeat(mark.generation)
        patience = mark.generation - past.last_generation + 16
        stepper = Stepper(run, mark)
        while True:
            # In a large world a step takes hundreds of megabytes, which the next one needs, so none is kept.
            growing.append(stepper.population, stepper.step(), rule)
            yield Progress("Running", stepper.generation - past.last_generation, total)

            period = stepper.generation - mark.generation
            if stepper.generation >= end or period >= patience:
                snapshot = stepper.take_snapshot()
                break
            if can_repeat and (snapshot := stepper.take_snapshot()).has_same_cells(mark):
                snapshot = growing.repeat(snapshot, period, int(end - snapshot.generation) // period)
                break
    return growing.finish()


def compute_history_to_limit(
    run: Run, generations: int, past: History | None = None, max_records: int = MAX_RECORDS, first: int = 0
) -> Task[tuple[History, str | None]]:
    """Return the history and None, or else the generations that fit the limit and a warning that says where it stopped.

    `HistoryLimitError` is raised only if not one new generation fits.
    """
    try:
        history = yield from compute_history(run, generations, past, max_records, first)
    except HistoryLimitError as error:
        if error.history.last_generation == max(past.last_generation if past else 0, first):
            raise
        return error.history, str(error)
    return history, None


def _find_beginning(run: Run, first: int, past: History | None) -> Task[History]:
    """Return a history that begins at generation `first`: a part of `past`, or else that generation alone."""
    snapshot = None
    if past and past.first_generation <= first:
        snapshot = take_snapshot(run, past, past.last_generation)
        if run.has_autospawn and snapshot.steady_generations is None:
            snapshot = None
        elif first <= past.last_generation:
            return drop_generations_before(run, past, first)
    return begin_history(run, (yield from skip_to(run, snapshot or make_first_snapshot(run), first)))


class _GrowingHistory:
    """A history that generations are appended to, up to a limit of records and of links."""

    def __init__(self, past: History, expected_records: int, max_records: int) -> None:
        self._past = past
        self._max_records = max_records
        self._starts: list[int] = past.starts.tolist()
        self._link_counts = [len(past.links)]
        """The number of links after each generation, from the last of `past` on."""
        self._cells = GrowingArray(past.cell, expected_records)
        self._links = GrowingArray(past.links, 2 * expected_records)

    def append(self, previous: Population, step: NextGeneration, rule: Rule) -> None:
        if self._cells.count + len(step.population) > self._max_records or not _try_append_links(
            self._links, previous, step, rule, self._starts[-2], self._max_records
        ):
            raise HistoryLimitError(self._max_records, self.finish())
        self._cells.append(step.population.cells)
        self._starts.append(self._cells.count)
        self._link_counts.append(self._links.count)

    def repeat(self, last: Snapshot, period: int, times: int) -> Snapshot:
        """Append copies of the last `period` generations, as many of `times` as fit, and return the new last."""
        starts = np.array(self._starts[-period - 1 :])
        link_counts = np.array(self._link_counts[-period - 1 :])
        record_count = int(starts[-1] - starts[0])
        link_count = int(link_counts[-1] - link_counts[0])
        for held, added in [(self._cells.count, record_count), (self._links.count, link_count)]:
            times = min(times, (self._max_records - held) // added) if added else times
        if times <= 0:
            return last

        copies = np.arange(1, times + 1, dtype=np.int32)[:, None]
        cells = self._cells.copy_rows(starts[0])
        links = self._links.copy_rows(link_counts[0]).ravel()
        self._cells.add_empty_rows(times * record_count).reshape(times, record_count)[:] = cells
        np.add(
            links, copies * record_count, out=self._links.add_empty_rows(times * link_count).reshape(times, len(links))
        )
        self._starts += (starts[1:] + copies * record_count).ravel().tolist()
        self._link_counts += (link_counts[1:] + copies * link_count).ravel().tolist()
        return last.after_cycles(period, times)

    def finish(self) -> History:
        past = self._past
        return History(past.world, np.array(self._starts), self._cells.finish(), self._links.finish(), past.origin)


def _try_append_links(
    links: GrowingArray, previous: Population, step: NextGeneration, rule: Rule, parent_start: int, max_links: int
) -> bool:
    """Append the links into a generation and return True, or append none and return False if they would not fit.

    `parent_start` is the first record of `previous`.
    """
    population, survivors_before, survivors_now, births, only_parents = step
    # Finding the parents is what takes the memory, so first refuse a step that is certain to be too large.
    if links.count + len(survivors_now) + len(births) * rule.min_parents > max_links:
        return False
    if only_parents is None:
        children, parents = previous.find_parents(gather(population.places, births), rule)
    else:
        children, parents = np.arange(len(births)), only_parents
    if links.count + len(survivors_now) + len(parents) > max_links:
        return False

    child_start = parent_start + len(previous)
    survival_links = (survivors_before + parent_start, survivors_now + child_start)
    parents += parent_start
    birth_links = (parents, gather(births + child_start, children))
    for parent_records, child_records in (survival_links, birth_links):
        rows = links.add_empty_rows(len(parent_records))
        rows[:, 0] = parent_records
        rows[:, 1] = child_records
    return True
