"""Operators that set and erase cells in the present."""

import json
import math
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.types import Context, Event
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ...errors import StratalifeError
from ...formats.patterns.pattern import LineError
from ...recipe.changes import add_drawing, get_step_values_at
from ...recipe.run import parse_rule_setting
from ...recipe.schema.toml import read_cells
from ...recipe.worlds.pattern_cells import place_pattern
from ...scene.editing.data import FigureData
from ...scene.editing.overgrowing import compute_starts
from ...scene.editing.runs import compute_change
from ...scene.figure.figure import Figure, get_placement
from ...scene.lineage.picker import find_cell_under_ray
from ...tasks import Task
from ..context import get_mouse_ray, pause_on_generation
from ..previews.patterns import get_chosen_pattern, make_pattern_property
from .base import OperatorResult
from .changes import ChangeOperator

_DRAW_COLOR = (1, 0.9, 0.6, 1)
_ERASE_COLOR = (1, 0.25, 0.3, 1)
_SAMPLE_SPACING = 3
"""A drag is sampled every so many pixels, so that a quick stroke skips no cell."""


def _compute_drawing(figure: Figure, cells: Any, erase: bool = False) -> Task[FigureData]:
    """Return the task that sets or erases the cells in the present, and runs the future again."""
    generation = figure.generation
    figure.check_present_held()
    return compute_change(figure, add_drawing(figure.stored_recipe, generation, cells, erase), generation)


class STRATALIFE_OT_draw(ChangeOperator):
    bl_idname = "stratalife.draw"
    bl_label = "Draw"
    bl_description = "Bring cells to life in this generation, or erase them. Later generations are computed again"

    cells: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Cells", description="A list such as [[0, 0], [1, 0]]. A stroke fills this in", options={"SKIP_SAVE"}
    )
    erase: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Erase", description="Empty the cells. A stroke that starts on a living cell erases", options={"SKIP_SAVE"}
    )

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        return _compute_drawing(figure, figure.world.find_cells(read_cells(self.cells)), self.erase)

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        # The handler is set only during a stroke. After that, `modal` and `cancel` are those of the task.
        self._draw_handler = None
        if self.cells or context.region_data is None:
            return super().invoke(context, event)
        return self._begin_stroke(context, event)

    def modal(self, context: Context, event: Event) -> OperatorResult:
        if self._draw_handler is None:
            return super().modal(context, event)
        if event.type in ("MOUSEMOVE", "LEFTMOUSE"):
            self._extend_stroke(context, Vector((event.mouse_region_x, event.mouse_region_y)))
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self.cancel(context)
            self.cells = json.dumps(self.get_figure(context).world.get_cell_names(np.array(self._stroke)))
            return self.call_and_report_errors(self.start_task, context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        if self._draw_handler is None:
            super().cancel(context)
            return
        bpy.types.SpaceView3D.draw_handler_remove(self._draw_handler, "WINDOW")
        self._draw_handler = None
        context.area.tag_redraw()

    def _begin_stroke(self, context: Context, event: Event) -> OperatorResult:
        figure = self.get_figure(context)
        self._mouse = Vector((event.mouse_region_x, event.mouse_region_y))
        if find_cell_under_ray(get_placement(figure), *get_mouse_ray(context, self._mouse[:])) is None:
            return {"CANCELLED"}
        pause_on_generation(context, figure)
        self._placement = get_placement(figure)
        self._stroke: list[int] = []
        self._extend_stroke(context, self._mouse)
        if not self._stroke:
            return {"CANCELLED"}
        self.erase = self.erase or self._stroke[0] in figure.read_history().alive(figure.generation)
        self._draw_handler = bpy.types.SpaceView3D.draw_handler_add(self._draw_stroke, (), "WINDOW", "POST_VIEW")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _extend_stroke(self, context: Context, mouse: Vector) -> None:
        """Add the cells under the line from the mouse's last position to this one."""
        steps = max(math.ceil((mouse - self._mouse).length / _SAMPLE_SPACING), 1)
        for step in range(1, steps + 1):
            pixel = self._mouse.lerp(mouse, step / steps)[:]
            cell = find_cell_under_ray(self._placement, *get_mouse_ray(context, pixel))
            if cell is not None and cell not in self._stroke:
                self._stroke.append(cell)
        self._mouse = mouse
        context.area.tag_redraw()

    def _draw_stroke(self) -> None:
        """Mark each cell of the stroke with an octahedron. Running the future again at every move would be slow."""
        corners = np.concatenate([np.eye(3), -np.eye(3)]) * self._placement.cell_width * 0.45
        faces = corners[[[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)]].reshape(-1, 3)
        points = (self._placement.compute_cell_positions(np.array(self._stroke))[:, None] + faces).reshape(-1, 3)
        positions = [(self._placement.matrix @ Vector(point))[:] for point in points.tolist()]

        shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
        shader.uniform_float("color", _ERASE_COLOR if self.erase else _DRAW_COLOR)
        batch_for_shader(shader, "TRIS", {"pos": positions}).draw(shader)


class STRATALIFE_OT_place(ChangeOperator):
    bl_idname = "stratalife.place"
    bl_label = "Place Pattern"
    bl_description = "Add a pattern from the library to this generation"

    pattern: make_pattern_property()  # type: ignore[valid-type]
    cell: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Cell", description="Where its middle goes, such as [4, -2]. A click fills this in", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if not self.cell and context.region_data is not None:
            figure = self.get_figure(context)
            pixel = (event.mouse_region_x, event.mouse_region_y)
            cell = find_cell_under_ray(get_placement(figure), *get_mouse_ray(context, pixel))
            if cell is None:
                return {"CANCELLED"}
            pause_on_generation(context, figure)
            self.cell = json.dumps(figure.world.get_cell_name(cell))
        return super().invoke(context, event)

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        pattern = get_chosen_pattern(context, self.pattern)
        world = figure.world
        anchor = int(world.find_cells(read_cells(f"[{self.cell}]"))[0]) if self.cell else world.middle_cell
        try:
            cells = place_pattern(pattern, world, anchor)
        except LineError as error:
            raise StratalifeError(f"It does not fit there: {error.cause}") from None

        step_values = get_step_values_at(figure.stored_recipe, figure.generation)
        rule = parse_rule_setting(step_values["run.rule"], world)
        if rule.to_text(world.dimensions) != pattern.rule:
            self.report_warnings(f"The pattern is made for the rule {pattern.rule}, which is not the one in force")
        return _compute_drawing(figure, cells)


class STRATALIFE_OT_set_start(ChangeOperator):
    bl_idname = "stratalife.set_start"
    bl_label = "Set Start"
    bl_description = "Start again from the cell at a point"

    point: bpy.props.FloatVectorProperty(  # type: ignore[valid-type]
        name="Point", description="In the world's own space. A click fills this in", options={"SKIP_SAVE"}
    )
    add: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Add", description="Keep the other starts. Each has its own family", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if context.region_data and not self.properties.is_property_set("point"):
            figure = self.get_figure(context)
            ray = get_mouse_ray(context, (event.mouse_region_x, event.mouse_region_y))
            cell = find_cell_under_ray(get_placement(figure), *ray)
            if cell is None:
                return {"CANCELLED"}
            self.point = figure.world.centres(np.array([cell]))[0].tolist()
        return super().invoke(context, event)

    def make_task(self, context: Context) -> Task[FigureData]:
        return compute_starts(self.get_figure(context), self.point[:], self.add)


CLASSES = (STRATALIFE_OT_set_start, STRATALIFE_OT_draw, STRATALIFE_OT_place)
