"""Computing a run's history, one generation at a time."""

from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from ..tasks import Progress, Task, run_task
from .additions import add_and_withhold_cells
from .arrays import NOWHERE, GrowingArray, Ints, find_indices, gather, merge_sets, set_difference
from .decay import find_decaying_cells
from .history import History
from .randomness import RandomDraws
from .rules.rule import Rule
from .run import Run
from .worlds.population import Population

MAX_RECORDS = 2**27


class HistoryLimitError(StratalifeError):
    """The next generation would take the history past its limit of records or links."""

    def __init__(self, max_records: int, history: History) -> None:
        super().__init__(
            f"The run stops at generation {history.last_generation}: "
            f"the next would pass the limit of {max_records:,} records or links. "
            "Lower the number of generations or the world's size."
        )
        self.history = history
        """The generations that fit within the limit."""


class _NextGeneration(NamedTuple):
    """A generation's living cells, and how each came to live. Any that are not survivors or births are founders."""

    population: Population
    survivors_before: Ints
    """The survivors, as indices among the cells of the generation before."""
    survivors_now: Ints
    """The same survivors, as indices in `population`."""
    births: Ints
    """The cells that were born by the rule, as indices in `population`."""


def simulate(run: Run, generations: int, past: History | None = None) -> History:
    """Return the run's history up to a generation. If `past` is an earlier part of it, continue from there."""
    return run_task(compute_history(run, generations, past))


def compute_history(
    run: Run, generations: int, past: History | None = None, max_records: int = MAX_RECORDS
) -> Task[History]:
    """Do what `simulate` does, as a task. Raise `HistoryLimitError` rather than pass `max_records` records or links."""
    past = past.until(min(past.last_generation, generations)) if past else _make_initial_history(run)
    expected_records = min(
        len(past.alive(past.last_generation)) * (generations - past.last_generation), max_records // 4
    )
    starts = past.starts.tolist()
    cells = GrowingArray(past.cell, expected_records)
    links = GrowingArray(past.links, 2 * expected_records)

    population = run.world.make_population(past.alive(past.last_generation))
    decaying = find_decaying_cells(run, past, past.last_generation)
    steady_generations = _count_steady_generations(past)

    for generation in range(past.last_generation + 1, generations + 1):
        previous = population
        rule = run.get_step_settings(generation - 1).rule
        step = _compute_next_generation(run, generation, previous, decaying.cells, steady_generations)
        population = step.population
        if cells.count + len(population) > max_records or not _try_append_links(
            links, previous, step, rule, starts[-2], max_records
        ):
            raise HistoryLimitError(max_records, History(run.world, np.array(starts), cells.finish(), links.finish()))

        decaying = decaying.advance_to(run, generation, previous.cells, population.cells)
        steady_generations = steady_generations + 1 if len(population) == len(previous) else 0
        cells.append(population.cells)
        starts.append(starts[-1] + len(population))
        yield Progress("Running", generation - past.last_generation, generations - past.last_generation)
    return History(run.world, np.array(starts), cells.finish(), links.finish())


def compute_history_to_limit(
    run: Run, generations: int, past: History | None = None, max_records: int = MAX_RECORDS
) -> Task[tuple[History, str | None]]:
    """Return the history and None, or else the generations that fit the limit and a warning that says where it stopped.

    `HistoryLimitError` is raised only if not one new generation fits.
    """
    try:
        history = yield from compute_history(run, generations, past, max_records)
    except HistoryLimitError as error:
        if error.history.last_generation == (past.last_generation if past else 0):
            raise
        return error.history, str(error)
    return history, None


def _make_initial_history(run: Run) -> History:
    """Return a history of generation 0 alone."""
    cells, states = run.start.fill(run.world, RandomDraws(run.seed, 0))
    founders = cells[states == 1]
    if 0 in run.drawings:
        drawn, erased = run.drawings[0]
        founders = np.union1d(set_difference(founders, erased), drawn)
    starts = np.array([0, len(founders)])
    return History(run.world, starts, founders.astype(run.world.dtype), np.empty((0, 2), np.int32))


def _count_steady_generations(history: History) -> int:
    """Return how many generations have passed since the number of living cells last changed."""
    populations = np.diff(history.starts)
    last_change = int(np.flatnonzero(np.diff(populations, prepend=-1))[-1])
    return history.last_generation - last_change


def _compute_next_generation(
    run: Run, generation: int, previous: Population, decaying_cells: Ints, steady_generations: int
) -> _NextGeneration:
    """Apply the rule to `previous`, and then decay, random additions and the user's drawing, in that order."""
    settings = run.get_step_settings(generation - 1)
    population, survives, is_survivor = previous.step(settings.rule)
    (survivors,) = survives.nonzero()
    if not (len(decaying_cells) or settings.is_random or generation in run.drawings):
        return _NextGeneration(population, survivors, is_survivor.nonzero()[0], (~is_survivor).nonzero()[0])

    born_cells = set_difference(population.cells.compress(~is_survivor), decaying_cells)
    founders = decaying_cells[:0]
    if settings.is_random:
        draws = RandomDraws(run.seed, generation)
        occupied_sets = [previous.cells, decaying_cells]
        born_cells, founders = add_and_withhold_cells(
            run.world, settings, draws, len(survivors), born_cells, occupied_sets, steady_generations
        )

    if generation in run.drawings:
        drawn, erased = run.drawings[generation]
        survivors = survivors[find_indices(previous.cells[survivors], erased) == NOWHERE]
        born_cells = set_difference(born_cells, erased)
        newly_drawn = set_difference(drawn, previous.cells[survivors], born_cells)
        founders = np.union1d(set_difference(founders, erased), newly_drawn)

    cells, (survivors_now, births, _) = merge_sets(previous.cells.take(survivors), born_cells, founders)
    return _NextGeneration(run.world.make_population(cells), survivors, survivors_now, births)


def _try_append_links(
    links: GrowingArray, previous: Population, step: _NextGeneration, rule: Rule, parent_start: int, max_links: int
) -> bool:
    """Append the links into a generation and return True, or append none and return False if they would not fit.

    `parent_start` is the first record of `previous`.
    """
    population, survivors_before, survivors_now, births = step
    # Finding the parents is what takes the memory, so first refuse a step that is certain to be too large.
    if links.count + len(survivors_now) + len(births) * rule.min_parents > max_links:
        return False
    children, parents = previous.find_living_neighbours(gather(population.places, births), rule.neighbourhood)
    if links.count + len(survivors_now) + len(parents) > max_links:
        return False

    child_start = parent_start + len(previous)
    survival_links = (survivors_before + parent_start, survivors_now + child_start)
    birth_links = (parents + parent_start, gather(births + child_start, children))
    for parent_records, child_records in (survival_links, birth_links):
        rows = links.add_empty_rows(len(parent_records))
        rows[:, 0] = parent_records
        rows[:, 1] = child_records
    return True
