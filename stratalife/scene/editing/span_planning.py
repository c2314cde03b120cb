"""Choosing the generations that a figure computes to run on, to go to another generation, or to render some frames."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from bpy.types import Mesh, Object, Scene

from ...errors import StratalifeError, warn_user
from ...recipe.schema.run_settings import MAX_GENERATIONS
from ...recipe.spans import Budget, estimate_bytes
from ...recipe.spreads import ends_by_coverage
from ...tasks import Task
from ..blender.ownership import is_editable
from ..figure.figure import Figure, find_figures
from ..film.film import Film
from ..storage import history_mesh
from .change import change_figure
from .data import FigureData, compute_figure_data
from .history import lacks_lineage, store_history
from .runs import compute_again, with_color_by

_BATCH_SECONDS = 6


def count_capacity(figure: Figure, max_bytes: int) -> int:
    """Return about how many generations the figure can hold, if they are like its newest."""
    records = history_mesh.read_all_counts(figure.mesh)[:, 0]
    links_per_record = len(figure.mesh.edges) / max(records[1:].sum(), 1)
    size = estimate_bytes(figure.stored_recipe, records[-1:], np.ceil(records[-1:] * links_per_record))
    fitting = int(max_bytes // size[0])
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


def move_span(figure: Figure, data: FigureData | None, is_running: bool = False) -> None:
    """Give the figure another span of its run, if there is one, and make its keys play up to the last generation."""
    had_picks = len(figure.stored_recipe.highlight.cells)
    change_figure(figure, data=data, plays_on=True, is_running=is_running)
    if len(figure.stored_recipe.highlight.cells) < had_picks:
        warn_user("A highlighted cell's generation is no longer in memory, so its highlight has ended.")


def _compute_span(figure: Figure, first: int, last: int, needed: range, max_bytes: int) -> Task[FigureData]:
    figure.check_editable()
    last = min(last, MAX_GENERATIONS)
    recipe = with_color_by(figure, figure.stored_recipe.updated({"run.generations": last}))
    if recipe.run.keep:
        first = max(first, min(last - recipe.run.keep + 1, needed.start))
    return compute_figure_data(
        recipe, figure.read_span(), keep_picks=False, first=first, budget=Budget(max_bytes, needed)
    )


def hold_generations_of_frames(scene: Scene, objects: Iterable[Object], frames: Sequence[float]) -> Task[None]:
    """Give the figures among these objects the generations that some frames show, or raise an error if they cannot.

    This is for a copy of a scene that is about to be rendered. Keyframes stay as they are.
    """
    for figure, shown in _list_generations_shown(scene, objects, frames):
        held = figure.generations
        if shown.start in held and shown[-1] in held:
            if lacks_lineage(figure):
                store_history(figure, (yield from compute_again(figure, figure.stored_recipe)))
            continue

        if shown.start >= held.start and not is_editable(figure.mesh):
            # A linked figure cannot go on, so it holds its last generation, as it does in the viewport.
            continue
        figure.check_editable()
        recipe = with_color_by(figure, figure.stored_recipe.updated({"run.generations": shown[-1]}))
        # The first picture has as long a past as the figure holds now.
        first = max(shown.start - len(held) + 1, 0) if held.start or recipe.run.keep else 0
        data = yield from compute_figure_data(recipe, figure.read_span(), keep_picks=False, first=first)
        if data.warning:
            raise StratalifeError(
                f"Frames {frames[0]:g} to {frames[-1]:g} show generations {shown.start:,} to {shown[-1]:,} of "
                f"{figure.object.name}, and only those up to {data.history.last_generation:,} fit in it at once. "
                "Render fewer frames at a time."
            )
        store_history(figure, data)


def _list_generations_shown(
    scene: Scene, objects: Iterable[Object], frames: Sequence[float]
) -> list[tuple[Figure, range]]:
    """Return a figure for each mesh, and the generations that it and its linked duplicates show in some frames."""
    by_mesh: dict[Mesh, tuple[Figure, range]] = {}
    for figure in find_figures(objects):
        with suppress(StratalifeError):
            figure.check()
            missing = figure.missing_generation
            unkeyed = (
                range(figure.generation, figure.generation + 1) if missing is None else range(missing, missing + 2)
            )
            shown = figure.playback.find_generations_shown(scene, frames) or unkeyed
            _, others = by_mesh.get(figure.mesh, (figure, shown))
            by_mesh[figure.mesh] = figure, range(min(shown.start, others.start), max(shown.stop, others.stop))
    return list(by_mesh.values())


def find_obstacle(figure: Figure, scene: Scene) -> str | None:
    """Return why a figure cannot play past the end of its keys, as the start of a sentence. None if it can."""
    if Film(figure, scene).is_keyed:
        return "A film plays Generation"
    if ends_by_coverage(figure.stored_recipe):
        return "The spread stops at its Coverage"
    if not figure.is_editable:
        return f"{figure.object.name} is linked from another file"
    return figure.playback.obstacle
