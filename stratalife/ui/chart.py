"""A chart of the counts, drawn over the viewport so that it can be seen during playback."""

from typing import Literal, NamedTuple, cast

import blf
import bpy
import gpu
import numpy as np
from bpy.types import Context, SpaceView3D
from gpu.types import GPUShader
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

from ..errors import StratalifeError
from ..scene.figure.storage import read_all_counts
from .context import get_active_figure

_Color = tuple[float, float, float, float]


class _Series(NamedTuple):
    """One line of the chart. `column` is its column in the figure's counts."""

    column: int
    label: str
    label_x: int
    color: _Color


_WIDTH = 300
_HEIGHT = 110
_PADDING = 8
_WHITE = (0.9, 0.9, 0.9, 1)
_BACKGROUND = (0.02, 0.03, 0.06, 0.85)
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

    canvas = _Canvas(context)
    first = generations.start
    generation_width = _WIDTH / max(len(counts) - 1, 1)
    gpu.state.blend_set("ALPHA")
    canvas.draw_rectangle(-_PADDING, -22, _WIDTH + _PADDING, _HEIGHT + 26, _BACKGROUND)

    rows = np.unique(np.linspace(0, len(counts) - 1, 2 * _WIDTH).round().astype(int))
    for series in _SERIES:
        # Each series has its own scale, because the lives on a line soon outnumber the living cells many times.
        values = counts[:, series.column]
        heights = values[rows] / max(values.max(), 1) * _HEIGHT
        canvas.draw_line(np.column_stack([rows * generation_width, heights]), series.color)
    present_x = (present - first) * generation_width
    canvas.draw_line([(present_x, -3), (present_x, _HEIGHT)], _WHITE)

    for series in _SERIES:
        label = f"{counts[generation - first, series.column]:,} {series.label}"
        canvas.draw_text(label, series.label_x, _HEIGHT + 9, series.color)
    since = f", since generation {first:,}" if first else ""
    canvas.draw_text(f"Generation {generation:,} of {generations[-1]:,}{since}", 0, -16, _WHITE)
    gpu.state.blend_set("NONE")


class _Canvas:
    """Draws in the chart's coordinates: pixels from its lower left corner, before the interface's scale is applied."""

    def __init__(self, context: Context) -> None:
        self._viewport_size = (context.region.width, context.region.height)
        self._scale = context.preferences.system.ui_scale
        toolbar_width = sum(region.width for region in context.area.regions if region.type == "TOOLS")
        self._origin = np.array([toolbar_width + 20 * self._scale, 50 * self._scale])

    def draw_rectangle(self, left: float, bottom: float, right: float, top: float, color: _Color) -> None:
        corners = [(left, bottom), (right, bottom), (left, top), (right, top)]
        self._draw_batch(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRI_STRIP", corners, color)

    def draw_line(self, points: ArrayLike, color: _Color) -> None:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", self._viewport_size)
        shader.uniform_float("lineWidth", 1.5 * self._scale)
        self._draw_batch(shader, "LINE_STRIP", points, color)

    def draw_text(self, text: str, x: float, y: float, color: _Color) -> None:
        blf.size(0, 11 * self._scale)
        blf.color(0, *color)
        blf.position(0, self._origin[0] + x * self._scale, self._origin[1] + y * self._scale, 0)
        blf.draw(0, text)

    def _draw_batch(
        self, shader: GPUShader, primitive: Literal["TRI_STRIP", "LINE_STRIP"], points: ArrayLike, color: _Color
    ) -> None:
        shader.uniform_float("color", color)
        pixels = self._origin + np.array(points) * self._scale
        positions = [(x, y, 0.0) for x, y in pixels.tolist()]
        batch_for_shader(shader, primitive, {"pos": positions}).draw(shader)
