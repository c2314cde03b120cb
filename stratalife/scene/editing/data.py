"""Computing all that a figure stores. This is the slow work, and it changes nothing in Blender."""

from typing import NamedTuple

from ...engine.arrays import Flags
from ...engine.eased_links import ease_links
from ...engine.fate import Fate, find_fate
from ...engine.history import History
from ...engine.lineage import trace_lineage
from ...engine.run import Run
from ...recipe.run import (
    find_picked_records,
    get_first_kept,
    make_run,
    replace_picks,
    resolve_picks,
    resolve_rule_and_bounds,
)
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe
from ...recipe.spans import MAX_ELEMENTS, Budget, Span, compute_span, shows_lineage
from ...recipe.spreads import check_starts, run_to_coverage, stretch_to_coverage
from ...recipe.starts.lettering import warn_if_illegible
from ...recipe.traits import compute_traits
from ...recipe.worlds.registry import get_world_type
from ...tasks import Progress, Task
from ..lineage.readout import describe_highlight
from ..sources.text import draw_letters
from ..storage.history_mesh import Layout, lay_out_history
from ..storage.inputs import clear_missing_data_names, list_input_settings
from ..worlds.registry import get_display
from ..worlds.tree_cache import fill_cache


class TracedHighlight(NamedTuple):
    picked: list[int]
    """The picked records."""
    lit: Flags
    readout: list[tuple[str, str]]


class FigureData(NamedTuple):
    recipe: Recipe
    run: Run
    span: Span
    layout: Layout
    highlight: TracedHighlight
    fate: Fate
    warning: str | None
    """Why the history is shorter than the recipe asked for, if it is."""

    @property
    def history(self) -> History:
        return self.span.history


def compute_figure_data(
    recipe: Recipe,
    past: Span | None = None,
    keep_picks: bool = True,
    first: int | None = None,
    budget: Budget | None = None,
) -> Task[FigureData]:
    """Run a recipe and derive all that the mesh stores.

    `past` has generations of the same run, which are then not computed again. `first` is the first generation to hold,
    if not the one that `run.keep` gives. A highlighted cell that turns out not to be alive, or not to be held, is an
    error if `keep_picks`, and is otherwise dropped.
    """
    settings = list_input_settings(recipe.world.kind)
    recipe = recipe.updated(clear_missing_data_names({setting.key: recipe[setting.key] for setting in settings}))
    recipe = draw_letters(resolve_rule_and_bounds(recipe))
    if past is None and recipe.playback.end_frame:
        recipe = yield from stretch_to_coverage(recipe)
    run = make_run(recipe if keep_picks else recipe.updated({"highlight.cells": []}))
    if past is None:
        warn_if_illegible(recipe)
    check_starts(recipe, run)
    recipe, whole = yield from run_to_coverage(recipe, run, MAX_ELEMENTS)
    if whole:
        past = Span(whole, (yield from compute_traits(recipe, run, whole)) if shows_lineage(recipe) else None)
    first = get_first_kept(recipe) if first is None else min(first, recipe.run.generations)
    span, warning = yield from compute_span(recipe, run, first, past, budget)
    history = span.history

    picks = resolve_picks(recipe, run.world)
    if warning or not keep_picks:
        picks = [
            (cell, generation)
            for cell, generation in picks
            if generation in history.generations and cell in history.alive(generation)
        ]
    recipe = replace_picks(recipe, run.world, picks).updated({"run.generations": history.last_generation})
    highlight = trace_highlight(recipe, history)

    # Where generations are not stacked, links have no time axis to flow along, so they stay straight.
    eased = (yield from ease_links(history, span.eased)) if get_world_type(recipe).has(Feature.STACKED) else None
    world_attributes = yield from get_display(recipe.world.kind).compute_attributes(history)
    yield from fill_cache(recipe.world.kind)
    layout = yield from lay_out_history(run, span._replace(eased=eased), world_attributes)
    fate = find_fate(run, history)
    # Writing the mesh comes next, so a slice that has run out of time should end here.
    yield Progress("Storing", 2, 2)
    return FigureData(recipe, run, span, layout, highlight, fate, warning)


def trace_highlight(recipe: Recipe, history: History) -> TracedHighlight:
    """Return a recipe's highlight. It is an error if a picked cell is not alive."""
    picked = find_picked_records(recipe, history)
    lit = trace_lineage(history, picked, recipe.highlight.mode)
    return TracedHighlight(picked, lit, describe_highlight(history, picked, recipe.highlight.mode, lit))
