"""A chart of the counts, drawn over the viewport so that it can be seen during playback."""

from typing import NamedTuple, cast

import bpy
import gpu
import numpy as np
from bpy.types import SpaceView3D

from ...errors import StratalifeError
from ...scene.storage.history_mesh import read_all_counts
from ..context import get_active_figure
from .canvas import BACKGROUND, WHITE, Canvas, Color, measure_free_span


class _Series(NamedTuple):
    """One line of the chart. `column` is its column in the figure's counts."""

    column: int
    label: str
    label_x: int
    color: Color


_WIDTH = 300
_HEIGHT = 110
_PADDING = 8
_SERIES = [_Series(0, "alive", 0, (0.35, 0.88, 1, 1)), _Series(2, "on a line to the present", 100, (1, 0.65, 0.25, 1))]


def draw_chart() -> None:
    """Draw the active figure's chart, if it is switched on. This is a draw handler of the 3D viewport."""
    context = bpy.context
    figure = get_active_figure(context)
    if figure is None or not cast(SpaceView3D, context.space_data).overlay.show_overlays:
        return
    try:
        if not figure.object_settings["playback.chart"]:
            return
        present = figure.present
        generation = figure.generation
        generations = figure.generations
        counts = read_all_counts(figure.mesh)
    except StratalifeError:
        return

    scale = context.preferences.system.ui_scale
    canvas = Canvas(context, (measure_free_span(context)[0] + 20 * scale, 50 * scale))
    first = generations.start
    generation_width = _WIDTH / max(len(counts) - 1, 1)
    canvas.draw_rectangle(-_PADDING, -22, _WIDTH + _PADDING, _HEIGHT + 26, BACKGROUND)

    rows = np.unique(np.linspace(0, len(counts) - 1, 2 * _WIDTH).round().astype(int))
    for series in _SERIES:
        # Each series has its own scale, because the lives on a line soon outnumber the living cells many times.
        values = counts[:, series.column]
        heights = values[rows] / max(values.max(), 1) * _HEIGHT
        canvas.draw_line(np.column_stack([rows * generation_width, heights]), series.color)
    present_x = (present - first) * generation_width
    canvas.draw_line([(present_x, -3), (present_x, _HEIGHT)], WHITE)

    for series in _SERIES:
        label = f"{counts[generation - first, series.column]:,} {series.label}"
        canvas.draw_text(label, series.label_x, _HEIGHT + 9, series.color)
    since = f", since generation {first:,}" if first else ""
    canvas.draw_text(f"Generation {generation:,} of {generations[-1]:,}{since}", 0, -16, WHITE)
    gpu.state.blend_set("NONE")
