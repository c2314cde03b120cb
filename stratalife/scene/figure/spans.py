"""Moving the span of generations that a figure holds: reusing what it has, and staying within a memory budget."""

from typing import NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ...engine.history import History
from ...engine.run import Run
from ...engine.snapshot import drop_generations_before
from ...engine.stepping import compute_history_to_limit
from ...errors import StratalifeError
from ...recipe.schema.recipe import Recipe
from ...recipe.traits import Traits, compute_traits
from ...tasks import Progress, Task, as_subtask
from .eased_links import EasedLinks
from .storage import MAX_ELEMENTS, estimate_bytes

MEGABYTE = 10**6
DEFAULT_BUDGET = 50 * MEGABYTE


class Span(NamedTuple):
    """A history, and what has been derived for its first generations."""

    history: History
    traits: Traits | None = None
    eased: EasedLinks | None = None

    def since(self, run: Run, generation: int) -> "Span":
        records = slice(self.history.first_record(generation), None)
        return self._select(drop_generations_before(run, self.history, generation), records)

    def until(self, generation: int) -> "Span":
        history = self.history.until(generation)
        return self._select(history, slice(len(history.cell)))

    def _select(self, history: History, records: slice) -> "Span":
        traits = self.traits.select(records) if self.traits else None
        return Span(history, traits, self.eased.select(records) if self.eased else None)


class Budget(NamedTuple):
    max_bytes: int
    needed: range
    """The generations that must be held."""


def compute_span(
    recipe: Recipe, run: Run, first: int, past: Span | None, budget: Budget | None
) -> Task[tuple[Span, str | None]]:
    """Return the generations from `first` to the recipe's last, with their traits, and a warning if they end early.

    To stay within a budget, the oldest generations go, and then the newest.
    """
    last = recipe.run.generations
    span = (
        past.until(min(past.history.last_generation, last)) if past and past.history.first_generation <= first else None
    )
    reached = span.history.last_generation if span else 0
    # Colours pass along links, so where they are on show, no generation is skipped.
    start = min(first, reached) if recipe.look.color_by == "family" else first
    origin = max(start, reached)

    while True:
        if span:
            span = span.since(run, start) if start <= reached else Span(span.history)
        reached = max(start, reached)
        end = last
        if budget or reached < first:
            end = min(reached + _choose_batch(recipe, span, budget.max_bytes if budget else DEFAULT_BUDGET), last)
        task = _grow(recipe, run, span, range(start, end + 1))
        progress = Progress("Running", reached - origin, last - origin)
        span, warning = yield from (as_subtask(task, progress) if reached > origin else task)

        reached = span.history.last_generation
        start = max(start, min(first, reached))
        if budget:
            held = _fit_budget(recipe, span.history, budget)
            start = max(start, held.start)
            if held[-1] < reached:
                return span.since(run, start).until(held[-1]), None
        if warning or reached == last:
            return span.since(run, start), warning


def _grow(recipe: Recipe, run: Run, span: Span | None, generations: range) -> Task[tuple[Span, str | None]]:
    past, traits, eased = span or (None, None, None)
    history, warning = yield from compute_history_to_limit(run, generations[-1], past, MAX_ELEMENTS, generations.start)
    return Span(history, (yield from compute_traits(recipe, run, history, traits)), eased), warning


def _choose_batch(recipe: Recipe, span: Span | None, max_bytes: int) -> int:
    """Return how many generations to add at once: about as many as fit, or fewer while their size is not known."""
    if span is None:
        return 1
    sizes = _measure_generations(recipe, span.history)
    return max(min(max_bytes // int(sizes[-1]), max(len(sizes), 20)), 1)


def _measure_generations(recipe: Recipe, history: History) -> Ints:
    return estimate_bytes(recipe, np.diff(history.starts), np.diff(history.link_starts))


def _fit_budget(recipe: Recipe, history: History, budget: Budget) -> range:
    """Return the generations to hold. They include the needed ones, as far as the history has come to those."""
    first = history.first_generation
    sizes = _measure_generations(recipe, history)
    ends = sizes.cumsum()
    count_to_drop = int(np.searchsorted(ends - sizes, ends[-1] - budget.max_bytes))
    start = min(first + count_to_drop, budget.needed.start, history.last_generation)
    stop = first + int(np.searchsorted(ends, (ends - sizes)[start - first] + budget.max_bytes, side="right"))
    if stop < min(budget.needed.stop, history.last_generation + 1):
        size = np.ceil(sizes[stop - first] / MEGABYTE)
        raise StratalifeError(
            f"Generation {stop:,} takes {size:,.0f} MB, and {'it has' if len(budget.needed) == 1 else 'two have'} to "
            f"fit in the memory budget of {budget.max_bytes // MEGABYTE:,} MB. Raise that in the add-on's preferences, "
            "set an Upper Limit, or make the world smaller."
        )
    return range(start, stop)
