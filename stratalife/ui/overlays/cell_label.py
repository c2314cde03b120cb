"""The words over the viewport while cells are being picked: what to do, and then what is known of the picked cell."""

from typing import cast

import bpy
import gpu
import numpy as np
from bpy.types import Context, SpaceView3D
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ...errors import StratalifeError
from ...recipe.run import resolve_picks
from ...scene.figure.figure import Figure, get_placement
from ..context import get_active_figure
from ..panels.next_step import CLICK_A_CELL
from ..tools import TraceTool, get_current_tool
from .canvas import BACKGROUND, WHITE, Canvas, measure_free_span

_ROW_HEIGHT = 16
_PADDING = 8
_GAP = 46
_GREY = (0.62, 0.66, 0.75, 1)
_GOLD = (1, 0.85, 0.45, 1)


def draw_cell_label() -> None:
    """This is a draw handler of the 3D viewport."""
    context = bpy.context
    figure = get_active_figure(context)
    shows_overlays = cast(SpaceView3D, context.space_data).overlay.show_overlays
    if (
        figure is None
        or not shows_overlays
        or context.mode != "OBJECT"
        or get_current_tool(context) != TraceTool.bl_idname
    ):
        return
    try:
        if not figure.stored_recipe.highlight.cells:
            _draw_invitation(context, CLICK_A_CELL[figure.stored_recipe.highlight.mode])
        elif pixel := _find_picked_pixel(context, figure):
            _draw_readout(context, pixel, figure.readout)
    except StratalifeError:
        # The sidebar says what is wrong with a damaged figure.
        return
    gpu.state.blend_set("NONE")


def _draw_invitation(context: Context, text: str) -> None:
    canvas = Canvas(context, (sum(measure_free_span(context)) / 2, 30 * context.preferences.system.ui_scale))
    half = canvas.measure_text(text) / 2
    canvas.draw_rectangle(-half - 2 * _PADDING, -10, half + 2 * _PADDING, 18, BACKGROUND)
    canvas.draw_text(text, -half, 0, WHITE)


def _find_picked_pixel(context: Context, figure: Figure) -> Vector | None:
    """Return where the cell that was picked last is drawn, or None if it is not on display."""
    cell, generation = resolve_picks(figure.stored_recipe, figure.world)[-1]
    placement = get_placement(figure)
    depths = placement.compute_depths(np.array([generation]))
    if depths[0] < 0:
        return None
    cells = np.array([cell])
    deepest = placement.compute_deepest_positions(cells)
    position = deepest + (placement.compute_cell_positions(cells) - deepest) * depths[0]
    return location_3d_to_region_2d(context.region, context.region_data, placement.matrix @ Vector(position[0]))


def _draw_readout(context: Context, pixel: Vector, rows: list[list[str]]) -> None:
    """Draw the table on the side of the cell that is away from the middle, where it hides least, if it fits there."""
    canvas = Canvas(context, pixel[:])
    scale = context.preferences.system.ui_scale
    width = max((canvas.measure_text(f"{label}     {value}") for label, value in rows), default=0) + 2 * _PADDING
    height = len(rows) * _ROW_HEIGHT + _PADDING
    first, last = ((edge - pixel.x) / scale for edge in measure_free_span(context))
    is_right = last > _GAP + width if first + last < 0 else first > -_GAP - width
    left = _GAP if is_right else -_GAP - width
    bottom = min(max(-height / 2, -pixel.y / scale), (context.region.height - pixel.y) / scale - height)
    canvas.draw_rectangle(left, bottom, left + width, bottom + height, BACKGROUND)
    canvas.draw_line([(side * (1 if is_right else -1), 0) for side in (_GAP / 2, _GAP)], _GOLD)
    for index, (label, value) in enumerate(rows, 1):
        y = bottom + height - index * _ROW_HEIGHT
        canvas.draw_text(label, left + _PADDING, y, _GOLD if index == 1 else _GREY)
        canvas.draw_text(value, left + width - _PADDING - canvas.measure_text(value), y, WHITE)
