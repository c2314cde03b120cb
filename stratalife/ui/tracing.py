"""The tool that lights a cell's ancestry, and the cut that follows the view."""

from typing import Any

import bpy
from bpy_extras import view3d_utils

from ..scene.figure import figures_in
from ..scene.picking import cut_from, pick
from .base import Operator, activate, active_figure, redraw


class Trace(Operator):
    bl_idname = "stratalife.trace"
    bl_label = "Trace Ancestry"
    bl_description = "Light up everything that a living cell came from"
    needs_figure = False

    cell: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Cell", description="A cell that lives in the present. A click fills this in", min=0, options={"SKIP_SAVE"}
    )
    add: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Add", description="Keep the cells picked so far", options={"SKIP_SAVE"}
    )

    def act(self, context: Any) -> None:
        self.figure(context).highlight([self.cell], add=self.add)

    def invoke(self, context: Any, event: Any) -> Any:
        if self.properties.is_property_set("cell") or context.region_data is None:
            return self.execute(context)
        return self.reporting(self._click, context, (event.mouse_region_x, event.mouse_region_y))

    def _click(self, context: Any, pixel: tuple[int, int]) -> Any:
        view = (context.region, context.region_data, pixel)
        direction = view3d_utils.region_2d_to_vector_3d(*view)
        # An orthographic ray starts at the far clip distance behind the viewer, too far for single precision.
        origin = view3d_utils.region_2d_to_origin_3d(*view, clamp=max(100, 10 * context.region_data.view_distance))
        hit = pick(figures_in(context.visible_objects), context.scene, origin, direction)
        figure = hit.figure if hit else active_figure(context)
        if hit and hit.cell is not None:
            hit.figure.highlight([hit.cell], hit.generation, self.add)
            activate(context, hit.figure)
        elif figure and figure.stored.highlight.cells and not self.add:
            figure.clear_highlight()
        else:
            return {"CANCELLED"}
        redraw(context)
        return {"FINISHED"}


class ClearHighlight(Operator):
    bl_idname = "stratalife.clear_highlight"
    bl_label = "Clear Highlight"
    bl_description = "Show the whole history again"

    def act(self, context: Any) -> None:
        self.figure(context).clear_highlight()


class CutFromHere(Operator):
    bl_idname = "stratalife.cut_from_here"
    bl_label = "Cut From Here"
    bl_description = "Cut away the side that faces this view, and keep the cut there as the view moves"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and getattr(context.space_data, "region_3d", None) is not None

    def act(self, context: Any) -> None:
        view, figure = context.space_data.region_3d, self.figure(context)
        eye = view.view_matrix.inverted()
        cut_from(
            figure, eye.translation if view.is_perspective else figure.object.matrix_world.translation + eye.col[2].xyz
        )


class TraceTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "stratalife.trace_tool"
    bl_label = "Trace Ancestry"
    bl_description = (
        "Click a living cell to light up all that it came from.\nShift-click adds. A click on nothing clears"
    )
    bl_icon = "ops.paint.weight_sample"
    bl_keymap = (
        (Trace.bl_idname, {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        (Trace.bl_idname, {"type": "LEFTMOUSE", "value": "PRESS", "shift": True}, {"properties": [("add", True)]}),
    )


class UseTool(Operator):
    bl_idname = "stratalife.use_tool"
    bl_label = "Use Tool"
    bl_options = {"INTERNAL"}

    tool: bpy.props.StringProperty(name="Tool", description="The tool's id")  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return TraceTool.bl_description

    def act(self, context: Any) -> None:
        bpy.ops.wm.tool_set_by_id(name="builtin.select_box" if is_current(context, self.tool) else self.tool)


def is_current(context: Any, tool: str) -> bool:
    current = context.workspace.tools.from_space_view3d_mode("OBJECT")
    return current is not None and bool(current.idname == tool)
