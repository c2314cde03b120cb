"""Moving the span of generations that a figure holds: reusing what it has, and staying within a memory budget."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Ints
from ..engine.eased_links import EasedLinks
from ..engine.history import History
from ..engine.run import Run
from ..engine.snapshot import drop_generations_before
from ..engine.stepping import MAX_RECORDS, compute_history_to_limit
from ..errors import StratalifeError
from ..tasks import Progress, Task, as_subtask
from .schema.features import Feature
from .schema.recipe import Recipe
from .traits import Traits, compute_traits
from .visits import NO_VISITS, Visits, add_visits
from .worlds.registry import get_world_type

MAX_ELEMENTS = 2**24
"""Nodes count in single-precision floats, which are exact up to here."""
MEGABYTE = 10**6
DEFAULT_BUDGET = 50 * MEGABYTE
LINEAGE_KEYS = ["look.color_by", "look.cells", "look.cell_object", "look.cell_material", "look.link_material"]
LINEAGE_KEYS += ["view.real_mesh"]
"""The modifier's inputs that `shows_lineage` goes by."""


class Span(NamedTuple):
    """A history, and what has been derived for its first generations."""

    history: History
    traits: Traits | None = None
    eased: EasedLinks | None = None
    has_whole_lineage: bool = True
    """Whether the traits were inherited from generation 0, and not only from the history's first."""

    visits: Visits | None = None
    """Those of the generations before the history, if it has its whole lineage and does not begin at 0."""

    @property
    def earlier_visits(self) -> Visits:
        return self.visits or NO_VISITS

    def since(self, run: Run, generation: int) -> "Span":
        records = slice(self.history.first_record(generation), None)
        later = self._select(drop_generations_before(run, self.history, generation), records)
        knows_all = self.has_whole_lineage and (self.visits or not self.history.first_generation)
        if generation <= self.history.first_generation or not (self.traits and knows_all):
            return later
        return later._replace(visits=add_visits(self.earlier_visits, self.history, self.traits.family, records.start))

    def until(self, generation: int) -> "Span":
        history = self.history.until(generation)
        return self._select(history, slice(len(history.cell)))

    def _select(self, history: History, records: slice) -> "Span":
        traits = self.traits.select(records) if self.traits else None
        return self._replace(history=history, traits=traits, eased=self.eased.select(records) if self.eased else None)


class Budget(NamedTuple):
    max_bytes: int
    needed: range
    """The generations that must be held."""


def shows_lineage(recipe: Recipe) -> bool:
    """Return whether the picture shows what cells inherit, or the user's materials or nodes may."""
    look = recipe.look
    is_by_birth = look.color_by == "generation" and not get_world_type(recipe).has(Feature.STACKED)
    is_theirs = look.cell_material or look.link_material or (look.cells == "object" and look.cell_object)
    is_handed_on = recipe.mask.on or recipe.view.real_mesh
    return bool(look.color_by in ("age", "spontaneous", "family") or is_by_birth or is_theirs or is_handed_on)


def compute_span(
    recipe: Recipe, run: Run, first: int, past: Span | None, budget: Budget | None, max_records: int | None = None
) -> Task[tuple[Span, str | None]]:
    """Return the generations from `first` to the recipe's last, with their traits, and a warning if they end early.

    Traits pass along links, so where they are on show, no generation is skipped. Otherwise they begin with the span,
    however it was reached. To stay within a budget, the oldest generations go, and then the newest.
    """
    if shows_lineage(recipe) and past and not past.has_whole_lineage:
        past = None
    span, warning = yield from _move_span(recipe, run, first, past, budget, max_records or MAX_ELEMENTS)
    return span if shows_lineage(recipe) else (yield from inherit_within_span(recipe, run, span)), warning


def compute_span_traits(recipe: Recipe, run: Run, history: History) -> Task[Traits]:
    """Return the traits that `compute_span` gives the records of a history, however that was computed."""
    first = history.first_generation
    if first and shows_lineage(recipe):
        recipe = recipe.updated({"run.generations": history.last_generation})
        span, _ = yield from compute_span(recipe, run, first, None, None, MAX_RECORDS)
    else:
        span = yield from inherit_within_span(recipe, run, Span(history))
    assert span.traits
    return span.traits


def inherit_within_span(recipe: Recipe, run: Run, span: Span) -> Task[Span]:
    """Return the span with the traits that it has if the cells of its first generation are founders."""
    history = span.history
    if history.origin.dropped_records:
        history = replace(history, origin=history.origin._replace(dropped_records=0))
    return Span(history, (yield from compute_traits(recipe, run, history)), span.eased, not history.first_generation)


def _move_span(
    recipe: Recipe, run: Run, first: int, past: Span | None, budget: Budget | None, max_records: int
) -> Task[tuple[Span, str | None]]:
    last = recipe.run.generations
    span = (
        past.until(min(past.history.last_generation, last)) if past and past.history.first_generation <= first else None
    )
    reached = span.history.last_generation if span else 0
    start = min(first, reached) if shows_lineage(recipe) else first
    origin = max(start, reached)

    while True:
        if span:
            span = span.since(run, start) if start <= reached else Span(span.history)
        reached = max(start, reached)
        end = last
        if budget or reached < first:
            end = min(reached + _choose_batch(recipe, span, budget.max_bytes if budget else DEFAULT_BUDGET), last)
        task = _grow(recipe, run, span, range(start, end + 1), max_records)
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


def _grow(
    recipe: Recipe, run: Run, span: Span | None, generations: range, max_records: int
) -> Task[tuple[Span, str | None]]:
    past, known, eased, _, visits = span or (None, None, None, True, None)
    history, warning = yield from compute_history_to_limit(run, generations[-1], past, max_records, generations.start)
    traits = (yield from compute_traits(recipe, run, history, known)) if shows_lineage(recipe) else None
    return Span(history, traits, eased, True, visits if traits else None), warning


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


def estimate_bytes(recipe: Recipe, record_counts: Ints, link_counts: Ints) -> Ints:
    """Return the memory that generations with so many records and links take in a mesh."""
    record_bytes = 94 if get_world_type(recipe).has(Feature.STACKED) else 62
    link_bytes = 32 if recipe.world.edges not in ("dead", "open") and get_world_type(recipe).has(Feature.EDGES) else 20
    # Even an empty generation takes time at each rewrite, so each is charged something.
    return record_counts * record_bytes + link_counts * link_bytes + 10_000
