"""Writing a history, its traits and its highlight to a figure's mesh."""

import json
from typing import Any

from bpy.types import Mesh

from ...recipe.run import make_run, resolve_picks
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe, Setting, list_settings
from ...recipe.schema.run_settings import RUN_SECTIONS
from ...recipe.schema.toml import write_recipe
from ...recipe.spans import Span, inherit_within_span, shows_lineage
from ...recipe.worlds.registry import get_sides, get_world_type
from ...tasks import run_task
from ..figure.figure import Figure
from ..masks.mask import list_masks
from ..masks.parts import States, compute_states, update_parts
from ..storage import history_mesh
from ..storage.inputs import (
    FIRST_GENERATION,
    FIRST_PICKED,
    FORWARD,
    KEEP,
    LAST_GENERATION,
    LAST_PICKED,
    LONGEST_DECAY,
    SIDES,
)
from ..storage.user_layers import keep_user_layers
from ..worlds.registry import get_display
from .data import FigureData, TracedHighlight, trace_highlight
from .modifier import set_up_modifier
from .runs import compute_again, with_color_by


def store_recipe(mesh: Mesh, recipe: Recipe) -> None:
    mesh[history_mesh.RECIPE] = write_recipe(recipe, list_settings(recipe.world.kind, *RUN_SECTIONS))


def store_history(figure: Figure, data: FigureData) -> None:
    """Replace the mesh's history, and tell of it to the modifier of each object that has the mesh."""
    mesh = figure.mesh
    # This raises an error if the history is too large for a mask.
    states = _compute_mask_states(figure, data.recipe, data.span)
    for user in figure.list_mesh_users() if data.history.first_generation else ():
        if FIRST_GENERATION not in user.inputs:
            set_up_modifier(user.object, user.recipe)
    with keep_user_layers(figure.object, figure.world, data.run.world, data.layout):
        history_mesh.write_history(mesh, data.layout)
        mesh[history_mesh.FATE] = str(data.fate)
        _write_highlight(figure, data.recipe, data.highlight)
    get_display(figure.kind).update_inputs(figure.world, [user.inputs for user in figure.list_mesh_users()])
    span = {FIRST_GENERATION: data.history.first_generation, LAST_GENERATION: data.history.last_generation}
    sides = dict(zip(SIDES, get_sides(data.recipe), strict=False))
    _set_history_inputs(
        figure, {**span, **sides, KEEP: data.recipe.run.keep, LONGEST_DECAY: data.run.longest_shown_decay}
    )
    _store_mask_states(figure, states)


def store_highlight(figure: Figure, values: dict[str, Any]) -> None:
    """Change the highlight's settings, by key. It is an error if a picked cell is not alive."""
    recipe = figure.stored_recipe.updated(values)
    _write_highlight(figure, recipe, trace_highlight(recipe, figure.read_history()))


def lacks_lineage(figure: Figure) -> bool:
    """Return whether the picture shows traits that were inherited only from the span's first generation."""
    if figure.has_whole_lineage or not figure.is_editable:
        return False
    return shows_lineage(with_color_by(figure, figure.stored_recipe))


def update_traits(figure: Figure, family: dict[str, Any], may_run: bool = True) -> None:
    """Change the family settings, by key, and inherit from generation 0 just if the picture shows that.

    Unless it `may_run` the generations before the span again, the figure is left as one that `lacks_lineage`.
    """
    recipe = with_color_by(figure, figure.stored_recipe.updated(family))
    needs_whole = shows_lineage(recipe) or not figure.first_generation
    if not family and (needs_whole == figure.has_whole_lineage or not may_run):
        return
    if needs_whole and figure.first_generation and may_run:
        store_history(figure, run_task(compute_again(figure, recipe)))
    else:
        span = run_task(inherit_within_span(recipe, make_run(recipe), figure.read_span()))
        history_mesh.write_traits(figure.mesh, span)
        store_recipe(figure.mesh, recipe)
        _store_mask_states(figure, _compute_mask_states(figure, recipe, span))


def _write_highlight(figure: Figure, recipe: Recipe, highlight: TracedHighlight) -> None:
    history_mesh.write_highlight(figure.mesh, highlight.lit, highlight.picked)
    figure.mesh[history_mesh.READOUT] = json.dumps(highlight.readout)
    store_recipe(figure.mesh, recipe)
    generations = [generation for _, generation in resolve_picks(recipe, figure.world)] or [0]
    is_forward = recipe.highlight.mode == "descendants"
    _set_history_inputs(
        figure, {FIRST_PICKED: min(generations), LAST_PICKED: max(generations), FORWARD: int(is_forward)}
    )


def _set_history_inputs(figure: Figure, values: dict[Setting, int]) -> None:
    for user in figure.list_mesh_users():
        inputs = user.inputs
        for setting in filter(inputs.__contains__, values):
            inputs[setting] = values[setting]


def _compute_mask_states(figure: Figure, recipe: Recipe, span: Span) -> States | None:
    is_masked = get_world_type(recipe).has(Feature.MASK) and any(map(list_masks, figure.list_mesh_users()))
    return compute_states(recipe, span) if is_masked else None


def _store_mask_states(figure: Figure, states: States | None) -> None:
    for user in filter(list_masks, figure.list_mesh_users()) if states else ():
        update_parts(user, states)
