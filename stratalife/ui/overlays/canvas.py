"""Drawing over the 3D viewport."""

from collections.abc import Sequence
from typing import Literal

import blf
import gpu
import numpy as np
from bpy.types import Context
from gpu.types import GPUShader
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

Color = tuple[float, float, float, float]
WHITE = (0.9, 0.9, 0.9, 1)
BACKGROUND = (0.02, 0.03, 0.06, 0.85)
_TEXT_SIZE = 11


def measure_free_span(context: Context) -> tuple[int, int]:
    """Return the first and the last column of pixels between the toolbar and the sidebar."""
    widths = {region.type: region.width for region in context.area.regions}
    return widths["TOOLS"], context.area.width - widths["UI"]


class Canvas:
    """Draws in pixels from an origin, before the interface's scale is applied."""

    def __init__(self, context: Context, origin: Sequence[float]) -> None:
        self._viewport_size = (context.region.width, context.region.height)
        self._scale = context.preferences.system.ui_scale
        self._origin = np.array(origin)

    def draw_rectangle(self, left: float, bottom: float, right: float, top: float, color: Color) -> None:
        corners = [(left, bottom), (right, bottom), (left, top), (right, top)]
        gpu.state.blend_set("ALPHA")
        self._draw_batch(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRI_STRIP", corners, color)

    def draw_line(self, points: ArrayLike, color: Color) -> None:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", self._viewport_size)
        shader.uniform_float("lineWidth", 1.5 * self._scale)
        self._draw_batch(shader, "LINE_STRIP", points, color)

    def draw_text(self, text: str, x: float, y: float, color: Color) -> None:
        blf.size(0, _TEXT_SIZE * self._scale)
        blf.color(0, *color)
        blf.position(0, self._origin[0] + x * self._scale, self._origin[1] + y * self._scale, 0)
        blf.draw(0, text)

    def measure_text(self, text: str) -> float:
        blf.size(0, _TEXT_SIZE * self._scale)
        return float(blf.dimensions(0, text)[0] / self._scale)

    def _draw_batch(
        self, shader: GPUShader, primitive: Literal["TRI_STRIP", "LINE_STRIP"], points: ArrayLike, color: Color
    ) -> None:
        shader.uniform_float("color", color)
        pixels = self._origin + np.array(points) * self._scale
        positions = [(x, y, 0.0) for x, y in pixels.tolist()]
        batch_for_shader(shader, primitive, {"pos": positions}).draw(shader)
