"""A chart of the counts, drawn over the viewport so that it can be seen during playback."""

from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..errors import StratalifeError
from ..scene.figure.storage import read_all_counts
from .context import get_active_figure

_WIDTH, _HEIGHT, _PADDING = 300, 110, 8
_SERIES = [(0, "alive", (0.35, 0.88, 1, 1)), (2, "on a line to the present", (1, 0.65, 0.25, 1))]
_WHITE = (0.9, 0.9, 0.9, 1)


def draw_chart() -> None:
    context: Any = bpy.context
    figure = get_active_figure(context)
    try:
        if (
            figure is None
            or not figure.object_settings["playback.chart"]
            or not context.space_data.overlay.show_overlays
        ):
            return
        present, generation, series = figure.present, figure.generation, read_all_counts(figure.object.data)
    except StratalifeError:
        return
    scale, last = context.preferences.system.ui_scale, max(len(series) - 1, 1)
    corner = np.array(
        [sum(each.width for each in context.area.regions if each.type == "TOOLS") + 20 * scale, 50 * scale]
    )

    def draw(kind: str, shader_name: str, color: tuple[float, ...], points: Any) -> None:
        shader: Any = gpu.shader.from_builtin(shader_name)
        shader.uniform_float("color", color)
        if kind == "LINE_STRIP":
            shader.uniform_float("viewportSize", (context.region.width, context.region.height))
            shader.uniform_float("lineWidth", 1.5 * scale)
        placed = np.pad(corner + np.array(points) * scale, ((0, 0), (0, 1)))
        batch_for_shader(shader, kind, {"pos": placed.tolist()}).draw(shader)

    def write(text: str, color: tuple[float, ...], x: float, y: float) -> None:
        blf.size(0, 11 * scale)
        blf.color(0, *color)
        blf.position(0, corner[0] + x * scale, corner[1] + y * scale, 0)
        blf.draw(0, text)

    gpu.state.blend_set("ALPHA")
    left, right, bottom, top = -_PADDING, _WIDTH + _PADDING, -22, _HEIGHT + 26
    draw(
        "TRI_STRIP",
        "UNIFORM_COLOR",
        (0.02, 0.03, 0.06, 0.85),
        [(left, bottom), (right, bottom), (left, top), (right, top)],
    )
    # Each line has its own scale: the lives on a line soon outnumber the living many times.
    shown = np.unique(np.linspace(0, len(series) - 1, 2 * _WIDTH).round().astype(int))
    for column, _, color in _SERIES:
        heights = series[shown, column] / max(series[:, column].max(), 1)
        draw("LINE_STRIP", "POLYLINE_UNIFORM_COLOR", color, np.column_stack([shown / last * _WIDTH, heights * _HEIGHT]))
    draw("LINE_STRIP", "POLYLINE_UNIFORM_COLOR", _WHITE, [(present / last * _WIDTH, y) for y in (-3, _HEIGHT)])
    for (column, name, color), x in zip(_SERIES, (0, 100), strict=True):
        write(f"{series[generation, column]:,} {name}", color, x, _HEIGHT + 9)
    write(f"Generation {generation:,} of {len(series) - 1:,}", _WHITE, 0, -16)
    gpu.state.blend_set("NONE")
