"""Operators that overgrow an object, and choose where that starts."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object

from ...errors import StratalifeError
from ...recipe.presets.catalog import load_recipe
from ...recipe.worlds.surface import MAX_COVER_CELLS
from ...scene.editing.data import FigureData
from ...scene.editing.on_objects import create_on_object
from ...scene.editing.overgrowing import DEFAULT_PRESET, compute_overgrowth
from ...scene.editing.playhead import show_unless_theirs
from ...scene.figure.figure import Figure, is_figure
from ...scene.sources.objects import has_surface
from ...scene.worlds.placement import transform_points
from ...tasks import Task
from ..context import get_region_3d
from ..tools import StartTool
from .base import BaseOperator
from .new_figure import present_new_figure
from .tasks import TaskOperator

_PRESET_ITEMS = [
    (DEFAULT_PRESET, "Gold", "Gold veins on dark glaze"),
    ("roots", "Roots", "Roots and moss"),
    ("lava", "Lava", "Burning veins in a black crust"),
    ("frost", "Frost", "Feathers of ice"),
]


def growth_property() -> Any:
    return bpy.props.EnumProperty(name="Growth", description="What creeps over the object", items=_PRESET_ITEMS)


def get_object_to_overgrow(context: Context) -> Object | None:
    active = context.view_layer.objects.active
    candidates = [each for each in context.selected_objects if has_surface(each) and not is_figure(each)]
    return active if active in candidates else next(iter(candidates), None)


def list_points_in_view(context: Context, owner: Object) -> list[tuple[float, ...]]:
    """Return a point in front of an object as the user sees it, a little below its middle. With no view, none."""
    view = get_region_3d(context)
    if view is None:
        return []
    corners = transform_points(np.array([corner[:] for corner in owner.bound_box]), owner.matrix_world)
    _, up, toward = np.array(view.view_rotation.to_matrix()).T
    shift = toward * np.ptp(corners @ toward) * 0.5 - up * np.ptp(corners @ up) * 0.2
    return [tuple((corners.mean(axis=0) + shift).tolist())]


def present_overgrowth(operator: BaseOperator, context: Context, data: FigureData, owner: Object, name: str) -> Figure:
    """Add the figure, show it half grown, and hand the user the tool that moves its start."""
    figure = create_on_object(data, owner)
    present_new_figure(operator, context, figure, name, was_blank=False)
    show_unless_theirs(figure, figure.last_generation * 2 // 5)
    if operator.options.is_invoke and get_region_3d(context):
        # Blender's outline of a selected figure would hide its veins.
        figure.object.select_set(False)
        bpy.ops.wm.tool_set_by_id(name=StartTool.bl_idname)
    operator.report({"INFO"}, f"Click {owner.name} to choose where it starts. Shift-click adds another start")
    return figure


class STRATALIFE_OT_overgrow(TaskOperator):
    bl_idname = "stratalife.overgrow"
    bl_label = "Overgrow Selected"
    bl_description = "Let veins and a second material creep over the selected object, from where you click it"
    bl_options = {"REGISTER", "UNDO"}
    needs_figure = False

    preset: growth_property()  # type: ignore[valid-type]
    cells: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Cells",
        description="About how many cells cover the object. More give finer veins. At 0, the preset decides",
        min=0,
        max=MAX_COVER_CELLS,
        soft_max=100_000,
        step=1000,
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        # Adjust Last Operation polls while the result is active, so a figure passes too.
        if not (any(map(has_surface, context.selected_objects)) or is_figure(context.view_layer.objects.active)):
            cls.poll_message_set("Select a mesh, text or curve first")
            return False
        return super().poll(context)

    def make_task(self, context: Context) -> Task[FigureData]:
        owner = get_object_to_overgrow(context)
        if owner is None:
            raise StratalifeError("Select a mesh, text or curve that is not a figure.")
        self._owner = owner
        points = list_points_in_view(context, owner)
        return compute_overgrowth(load_recipe(self.preset), owner, points, self.cells or None)

    def apply_result(self, context: Context, result: FigureData) -> None:
        present_overgrowth(self, context, result, self._owner, self.preset)


CLASSES = (STRATALIFE_OT_overgrow,)
