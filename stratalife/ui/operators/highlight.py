"""Operators that light a cell's line."""

from typing import Any

import bpy
from mathutils import Vector

from ...scene.figure.figure import find_figures
from ...scene.lineage.picker import pick_record
from ...scene.lineage.suggestion import suggest_cell
from ...scene.stage.camera import angles_to_rotation
from ...scene.worlds.lookup import get_placement
from ..context import activate_object, get_active_figure, get_mouse_ray, redraw_regions
from .base import BaseOperator


class STRATALIFE_OT_trace(BaseOperator):
    bl_idname = "stratalife.trace"
    bl_label = "Trace Ancestry"
    bl_description = "Light up what a cell came from, or what the Trace setting asks for"
    needs_figure = False

    cell: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Cell", description="The number of a cell that lives in the present", min=0, options={"SKIP_SAVE"}
    )
    at: bpy.props.IntVectorProperty(  # type: ignore[valid-type]
        name="At", description="Its coordinates instead, on a plane or in a volume", options={"SKIP_SAVE"}
    )
    generation: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Generation", description="The cell's generation, if not the present", min=0, options={"SKIP_SAVE"}
    )
    add: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Add", description="Keep the cells picked so far", options={"SKIP_SAVE"}
    )

    def act(self, context: Any) -> None:
        figure = self.figure(context)
        placed = self.properties.is_property_set("at")
        at = self.generation if self.properties.is_property_set("generation") else None
        figure.highlight([tuple(self.at[: figure.world.dimensions]) if placed else self.cell], at, self.add)

    def invoke(self, context: Any, event: Any) -> Any:
        if any(map(self.properties.is_property_set, ("cell", "at"))) or context.region_data is None:
            return self.execute(context)
        return self._click(context, (event.mouse_region_x, event.mouse_region_y))

    def _click(self, context: Any, pixel: tuple[int, int]) -> Any:
        up = context.region_data.view_rotation @ Vector((0, 1, 0))
        hit = pick_record(find_figures(context.visible_objects), *get_mouse_ray(context, pixel), up)
        figure = hit.figure if hit else get_active_figure(context)
        if hit and hit.cell is not None:
            hit.figure.highlight([hit.cell], hit.generation, self.add)
            activate_object(context, hit.figure.object)
        elif figure and figure.stored_recipe.highlight.cells and not self.add:
            figure.clear_highlight()
        else:
            return {"CANCELLED"}
        redraw_regions(context)
        return {"FINISHED"}


class STRATALIFE_OT_clear_highlight(BaseOperator):
    bl_idname = "stratalife.clear_highlight"
    bl_label = "Clear Highlight"
    bl_description = "Show the whole history again"

    def act(self, context: Any) -> None:
        self.figure(context).clear_highlight()


class STRATALIFE_OT_suggest_cell(BaseOperator):
    bl_idname = "stratalife.suggest_cell"
    bl_label = "Suggest Cell"
    bl_description = "Light the ancestry of a cell whose line is deep and shows well from the camera"

    def act(self, context: Any) -> None:
        figure, camera = self.figure(context), context.scene.camera
        context.view_layer.update()
        turn = camera.matrix_world.to_quaternion() if camera else angles_to_rotation(*get_placement(figure).best_view)
        figure.highlight([suggest_cell(figure, turn.to_matrix(), figure.generation)])
