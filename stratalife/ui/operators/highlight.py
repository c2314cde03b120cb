"""Operators that highlight a cell's lineage."""

import bpy
from bpy.types import Context, Event
from mathutils import Vector

from ...scene.editing.highlights import highlight_cells
from ...scene.editing.playhead import show_unless_theirs
from ...scene.figure.figure import find_figures, get_placement
from ...scene.lineage.picker import pick_record
from ...scene.lineage.suggestion import suggest_cell
from ...scene.stage.camera import angles_to_rotation
from ..context import (
    activate_object,
    get_active_figure,
    get_mouse_ray,
    is_playing,
    pause_playback,
    redraw_regions,
    shows_materials,
)
from .base import BaseOperator, OperatorResult


class STRATALIFE_OT_trace(BaseOperator):
    bl_idname = "stratalife.trace"
    bl_label = "Trace Ancestry"
    bl_description = "Highlight a cell's ancestors, or its descendants if the Ancestry panel asks for those"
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

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        cell = tuple(self.at[: figure.world.dimensions]) if self.properties.is_property_set("at") else self.cell
        generation = self.generation if self.properties.is_property_set("generation") else None
        highlight_cells(figure, [cell], generation, self.add)
        return {"FINISHED"}

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        has_cell = self.properties.is_property_set("cell") or self.properties.is_property_set("at")
        if has_cell or context.region_data is None:
            return self.execute(context)
        return self._trace_at_pixel(context, (event.mouse_region_x, event.mouse_region_y))

    def _trace_at_pixel(self, context: Context, pixel: tuple[int, int]) -> OperatorResult:
        """Highlight the cell under the pixel. A click beside it clears the highlight, or else selects as usual."""
        up = context.region_data.view_rotation @ Vector((0, 1, 0))
        figures = find_figures(context.visible_objects)
        hit = pick_record(figures, *get_mouse_ray(context, pixel), up[:], shows_materials(context))
        figure = hit.figure if hit else get_active_figure(context)
        if hit and hit.cell is not None:
            if is_playing(context) and hit.figure.stored_recipe.highlight.mode != "descendants":
                # Otherwise the cell would sink out of sight at once.
                pause_playback(context)
                show_unless_theirs(hit.figure, max(hit.generation, hit.figure.generation))
            highlight_cells(hit.figure, [hit.cell], hit.generation, self.add)
            activate_object(context, hit.figure.object)
        elif figure and figure.stored_recipe.highlight.cells and not self.add:
            highlight_cells(figure, [])
        else:
            return {"CANCELLED"} if hit else {"CANCELLED", "PASS_THROUGH"}
        redraw_regions(context)
        return {"FINISHED"}


class STRATALIFE_OT_clear_highlight(BaseOperator):
    bl_idname = "stratalife.clear_highlight"
    bl_label = "Clear Highlight"
    bl_description = "Show the whole history again"

    def execute(self, context: Context) -> OperatorResult:
        highlight_cells(self.get_figure(context), [])
        return {"FINISHED"}


class STRATALIFE_OT_suggest_cell(BaseOperator):
    bl_idname = "stratalife.suggest_cell"
    bl_label = "Suggest Cell"
    bl_description = "Pick a cell that has many ancestors and is easy to see from the camera"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        camera = context.scene.camera
        context.view_layer.update()
        rotation = (
            camera.matrix_world.to_quaternion() if camera else angles_to_rotation(*get_placement(figure).best_view)
        )
        highlight_cells(figure, [suggest_cell(figure, rotation.to_matrix(), figure.generation)])
        return {"FINISHED"}


CLASSES = (STRATALIFE_OT_trace, STRATALIFE_OT_clear_highlight, STRATALIFE_OT_suggest_cell)
