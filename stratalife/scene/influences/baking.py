"""Playing the scene to find the cells that an influence touches in each generation."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Object

from ...engine.arrays import Floats, Ints
from ...engine.influences import Touches
from ...errors import StratalifeError
from ...tasks import Progress, Task
from ..blender import timeline
from ..figure.figure import Figure, get_placement, is_figure
from ..masks.mask import list_masks
from ..worlds.placement import transform_points
from .fingerprints import may_bend, may_move
from .links import Source, list_objects
from .touching import find_touched, weigh_by_image, weigh_by_vertex_group

_SLICE_SECONDS = 0.4


def bake_touches(figure: Figure, source: Source, table: dict[str, Any]) -> Task[Touches]:
    """Between the task's steps, the scene is at the frame where the user had it."""
    bpy.context.view_layer.update()
    cells = _Cells(figure)
    if isinstance(source, Image):
        return _collect_weights(
            cells.numbers, weigh_by_image(source, figure, figure.source, cells.numbers, cells.locate()), table
        )
    if isinstance(source, Object) and (group := table.get("vertex_group")):
        return _collect_weights(cells.numbers, weigh_by_vertex_group(source, group, cells.locate()), table)

    owners = [each for each in list_objects(source) if not is_figure(each)]
    for owner in owners:
        if owner.hide_viewport or owner not in bpy.context.view_layer.objects[:]:
            raise StratalifeError(f"{owner.name} is disabled in viewports, so Blender does not move it. Enable it.")

    def sample() -> Ints:
        points = cells.locate()
        touched = [np.flatnonzero(find_touched(each, points, cells.width, table.get("distance", 0))) for each in owners]
        return np.concatenate([np.arange(0), *touched])

    waiting = _list_frames(figure)[::-1] if may_move(figure, source) else []
    found = {} if waiting else {0: [sample()]}
    total = len(waiting)
    while waiting:
        yield Progress(f"Baking {source.name}", total - len(waiting), total)
        with _visit_frames(figure):
            deadline = time.monotonic() + _SLICE_SECONDS
            while waiting and time.monotonic() < deadline:
                generation, frame = waiting.pop()
                timeline.set_frame(bpy.context.scene, frame)
                found.setdefault(generation, []).append(sample())
    sets = {generation: cells.numbers[np.unique(np.concatenate(parts))] for generation, parts in found.items()}
    return Touches.collect({generation: (each, np.ones(len(each))) for generation, each in sets.items()})


class _Cells:
    """The cells that can be touched, and where they are in the world."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self.numbers = np.sort(figure.world.spawn_cells)
        with _hold_board(figure):
            placement = get_placement(figure)
        self.width = placement.cell_width * placement.scale
        self._at_rest = placement.compute_cell_positions(self.numbers)
        self._bends = figure.source is not None and may_bend(figure.source)

    def locate(self) -> Floats:
        placement = get_placement(self._figure)
        return transform_points(
            placement.compute_cell_positions(self.numbers) if self._bends else self._at_rest, placement.matrix
        )


@contextmanager
def _hold_board(figure: Figure) -> Iterator[None]:
    """A figure that has influences does not follow its cells, so they are placed as they will then be."""
    follows = "view.follow" in figure.inputs and figure.inputs["view.follow"]
    if follows:
        figure.inputs["view.follow"] = False
    try:
        yield
    finally:
        if follows:
            figure.inputs["view.follow"] = True


def _collect_weights(cells: Ints, weights: Floats, table: dict[str, Any]) -> Touches:
    """A cell is blocked or killed outright, and seeded or slowed by degrees."""
    is_touched = weights > (0.5 if table["effect"] in ("block", "kill") else 0.01)
    return Touches.collect({0: (cells[is_touched], weights[is_touched].clip(0, 1))})


def _list_frames(figure: Figure) -> list[tuple[int, float]]:
    """Return each generation with the frame that shows it, and with each whole frame since the one before."""
    if figure.first_generation:
        raise StratalifeError("A moving influence needs every generation. Set Keep Last to 0, and restart.")
    scene = bpy.context.scene
    playback = figure.playback
    frames: list[tuple[int, float]] = []
    for generation in figure.generations:
        frame = playback.find_frame(scene, generation)
        if frame is None:
            return []
        low, high = sorted([frames[-1][1] if frames else frame, frame])
        frames += [(generation, each) for each in [*range(math.floor(low) + 1, math.ceil(high)), frame]]
    return frames


@contextmanager
def _visit_frames(figure: Figure) -> Iterator[None]:
    """Switch off the figure and its masks, which would take most of each frame's time, and put the playhead back."""
    scene = bpy.context.scene
    modifiers = [figure.inputs.modifier, *(mask.modifier for mask in list_masks(figure))]
    shown = [modifier for modifier in modifiers if modifier.show_viewport]
    with timeline.visit_frame(scene, scene.frame_float):
        try:
            for modifier in shown:
                modifier.show_viewport = False
            yield
        finally:
            for modifier in shown:
                modifier.show_viewport = True
