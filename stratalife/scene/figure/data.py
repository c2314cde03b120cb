"""Computing all that a figure stores. This is the slow work, and it changes nothing in Blender."""

from typing import NamedTuple

from ...engine.arrays import Flags
from ...engine.fate import Fate, find_fate
from ...engine.history import History
from ...engine.lineage import trace_lineage
from ...engine.run import Run
from ...engine.stepping import compute_history_to_limit
from ...recipe.run import find_picked_records, make_run, replace_picks, resolve_picks, resolve_rule_and_bounds
from ...recipe.schema.recipe import Recipe
from ...recipe.traits import compute_traits
from ...recipe.worlds.registry import get_world_type
from ...recipe.worlds.world_type import Feature
from ...tasks import Task
from ..lineage.readout import describe_highlight
from ..worlds.lookup import get_display
from .eased_links import EasedLinks, ease_links
from .inputs import clear_missing_data_names, list_input_settings
from .storage import MAX_ELEMENTS, Layout, lay_out_history


class TracedHighlight(NamedTuple):
    picked: list[int]
    """The picked records."""
    lit: Flags
    readout: list[tuple[str, str]]


class FigureData(NamedTuple):
    recipe: Recipe
    run: Run
    history: History
    layout: Layout
    highlight: TracedHighlight
    fate: Fate
    warning: str | None
    """Why the history is shorter than the recipe asked for, if it is."""


def compute_figure_data(
    recipe: Recipe, past: History | None = None, past_eased: EasedLinks | None = None, keep_picks: bool = True
) -> Task[FigureData]:
    """Run a recipe and derive all that the mesh stores.

    `past` and `past_eased` are the results for the first generations of the same run, which are then not computed
    again. A highlighted cell that turns out not to be alive is an error if `keep_picks`, and is otherwise dropped.
    """
    settings = list_input_settings(recipe.world.kind)
    recipe = recipe.updated(clear_missing_data_names({setting.key: recipe[setting.key] for setting in settings}))
    recipe = resolve_rule_and_bounds(recipe)
    run = make_run(recipe)
    history, warning = yield from compute_history_to_limit(run, recipe.run.generations, past, MAX_ELEMENTS)

    picks = resolve_picks(recipe, run.world)
    if warning or not keep_picks:
        picks = [
            (cell, generation)
            for cell, generation in picks
            if generation <= history.last_generation and cell in history.alive(generation)
        ]
    recipe = replace_picks(recipe, run.world, picks).updated({"run.generations": history.last_generation})
    highlight = trace_highlight(recipe, history)

    # Where generations are not stacked, links have no time axis to flow along, so they stay straight.
    eased = (yield from ease_links(history, past_eased)) if get_world_type(recipe).has(Feature.STACKED) else None
    traits = yield from compute_traits(recipe, run, history)
    world_attributes = yield from get_display(recipe.world.kind).compute_attributes(history)
    layout = lay_out_history(run, history, eased, traits, world_attributes)
    return FigureData(recipe, run, history, layout, highlight, find_fate(run, history), warning)


def trace_highlight(recipe: Recipe, history: History) -> TracedHighlight:
    """Return a recipe's highlight. It is an error if a picked cell is not alive."""
    picked = find_picked_records(recipe, history)
    lit = trace_lineage(history, picked, recipe.highlight.mode)
    return TracedHighlight(picked, lit, describe_highlight(history, picked, recipe.highlight.mode, lit))
