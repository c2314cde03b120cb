"""Choosing the generations that a figure computes to run on, to go to another generation, or to render some frames."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from bpy.types import Object, Scene

from ...errors import StratalifeError, warn_user
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...tasks import Task
from .. import timeline
from ..film.film import Film
from ..ownership import is_editable
from . import storage
from .data import FigureData, compute_figure_data
from .figure import Figure, find_figures
from .inputs import PRESENT
from .spans import Budget
from .user_layers import has_user_layers

_BATCH_SECONDS = 6


def count_capacity(figure: Figure, max_bytes: int) -> int:
    """Return about how many generations the figure can hold, if they are like its newest."""
    records = storage.read_all_counts(figure.mesh)[:, 0]
    links_per_record = len(figure.mesh.edges) / max(records[1:].sum(), 1)
    size = storage.estimate_bytes(figure.stored_recipe, records[-1:], np.ceil(records[-1:] * links_per_record))
    fitting = MAX_GENERATIONS if has_user_layers(figure.object) else int(max_bytes // size[0])
    return min(fitting, figure.stored_recipe.run.keep or fitting)


def compute_batch(figure: Figure, needed: range, max_bytes: int) -> Task[FigureData]:
    """Return a task that runs on past the last generation, and that holds the `needed` ones whatever it lets go.

    A mesh can only be rewritten whole, so batches grow with the history to keep the total cost linear. Half of a full
    span is left for the past.
    """
    wanted = max(20, len(figure.generations) // 4, math.ceil(_BATCH_SECONDS * figure.playback.speed))
    last = min(figure.last_generation + wanted, needed.start + count_capacity(figure, max_bytes) // 2)
    return _compute_span(figure, figure.first_generation, max(last, figure.last_generation + 1), needed, max_bytes)


def compute_jump(figure: Figure, generation: int, max_bytes: int) -> Task[FigureData]:
    """Return a task that computes a generation that the figure does not hold, with as much of its past as fits."""
    keep = figure.stored_recipe.run.keep
    # A run that is small now may have grown by then, so the world's size bounds the guess too.
    capacity = keep or min(count_capacity(figure, max_bytes), max_bytes // (4 * (figure.world.cell_count or 1)) + 1)
    first = max(generation - max(capacity, 1) + 1, 0)
    if first <= figure.last_generation < generation:
        first = figure.first_generation
    # Near the run's start, the room that the past does not need goes to the future.
    last = max(generation, min(len(figure.generations) - 1, keep - 1 if keep else MAX_GENERATIONS))
    return _compute_span(figure, first, last, range(generation, generation + 1), max_bytes)


def _compute_span(figure: Figure, first: int, last: int, needed: range, max_bytes: int) -> Task[FigureData]:
    figure.check_editable()
    last = min(last, MAX_GENERATIONS)
    recipe = figure.add_coloring(figure.stored_recipe.updated({"run.generations": last}))
    if recipe.run.keep:
        first = max(first, min(last - recipe.run.keep + 1, needed.start))
    # The user's own layers would go with the records that they are on.
    budget = None if has_user_layers(figure.object) else Budget(max_bytes, needed)
    return compute_figure_data(recipe, figure.read_span(), keep_picks=False, first=first, budget=budget)


def hold_generations_of_frames(scene: Scene, objects: Iterable[Object], frames: Sequence[float]) -> Task[None]:
    """Give the figures among these objects the generations that some frames show, or raise an error if they cannot.

    This is for a copy of a scene that is about to be rendered. Keyframes stay as they are.
    """
    for figure in find_figures(objects):
        try:
            figure.check()
        except StratalifeError:
            continue
        held = figure.generations
        shown = figure.playback.find_generations_shown(scene, frames)
        if shown is None and (missing := figure.missing_generation) is not None:
            shown = range(missing, missing + 2)
        if shown is None or (shown.start in held and shown[-1] in held):
            continue

        if shown.start >= held.start and not is_editable(figure.mesh):
            # A linked figure cannot go on, so it holds its last generation, as it does in the viewport.
            continue
        figure.check_editable()
        recipe = figure.add_coloring(figure.stored_recipe.updated({"run.generations": shown[-1]}))
        # The first picture has as long a past as the figure holds now.
        first = max(shown.start - len(held) + 1, 0) if held.start or recipe.run.keep else 0
        data = yield from compute_figure_data(recipe, figure.read_span(), keep_picks=False, first=first)
        if data.warning:
            raise StratalifeError(
                f"Frames {frames[0]:g} to {frames[-1]:g} show generations {shown.start:,} to {shown[-1]:,} of "
                f"{figure.object.name}, and only those up to {data.history.last_generation:,} fit in it at once. "
                "Render fewer frames at a time."
            )
        figure.store_history(data)


def move_span(figure: Figure, scene: Scene, data: FigureData) -> None:
    """Store another span of the figure's run, and key it. The generation on display stays, if the span has it."""
    shown = float(figure.inputs[PRESENT])
    old_frame = figure.playback.find_frame(scene, shown)
    old_end = figure.playback.get_last_frame(scene)
    old_last = figure.last_generation
    had_picks = len(figure.stored_recipe.highlight.cells)
    figure.replace_history(data)
    playback = figure.playback
    if old_frame is not None:
        playback.extend_keys(scene, figure.generations)
        # The keys start afresh when they come to the end of Blender's timeline.
        has_moved = abs((playback.find_frame(scene, shown) or 0) - old_frame) > 1
        if has_moved and figure.first_generation <= shown <= min(old_last, figure.last_generation):
            playback.show(scene, shown)
    if scene.frame_end == old_end:
        fit_range_to_figures(scene, scene.frame_start)
    if len(data.recipe.highlight.cells) < had_picks:
        warn_user("A highlighted cell's generation is no longer in memory, so its highlight has ended.")


def fit_range_to_figures(scene: Scene, least_end: int) -> None:
    """End a frame range of ours where the last figure's keys do, or at `least_end` if that is later."""
    end = least_end
    for figure in find_figures(scene.objects):
        # A damaged figure has no keys that play.
        with suppress(StratalifeError):
            end = max(end, Film(figure, scene).last_frame or end)
    timeline.set_end_unless_theirs(scene, end)
