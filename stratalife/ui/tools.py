"""Stratalife's tools in the 3D viewport's toolbar, and the operator that switches to one."""

from typing import Any

import bpy
from bpy.types import Context, OperatorProperties

from ..recipe.schema.features import Feature
from ..scene.editing.change import change_figure
from .context import get_active_figure
from .operators.base import BaseOperator, OperatorResult
from .operators.cells import STRATALIFE_OT_draw, STRATALIFE_OT_place, STRATALIFE_OT_set_start
from .operators.highlight import STRATALIFE_OT_trace

_CLICK = {"type": "LEFTMOUSE", "value": "PRESS"}


class _Tool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname: str
    bl_label: str
    bl_description: str


class TraceTool(_Tool):
    bl_idname = "stratalife.trace_tool"
    bl_label = "Trace Ancestry"
    bl_description = (
        "Click a cell, living or past, to see its ancestors. Shift-click adds another, and a click beside them clears"
    )
    bl_icon = "ops.paint.weight_sample"
    bl_keymap = (
        (STRATALIFE_OT_trace.bl_idname, _CLICK, None),
        (STRATALIFE_OT_trace.bl_idname, {**_CLICK, "shift": True}, {"properties": [("add", True)]}),
    )


class DrawTool(_Tool):
    bl_idname = "stratalife.draw_tool"
    bl_label = "Draw Cells"
    bl_description = "Click or drag to bring cells to life. Start on a living cell, or hold Ctrl, to erase"
    bl_icon = "ops.gpencil.draw"
    bl_keymap = (
        (STRATALIFE_OT_draw.bl_idname, _CLICK, None),
        (STRATALIFE_OT_draw.bl_idname, {**_CLICK, "ctrl": True}, {"properties": [("erase", True)]}),
    )


class PlaceTool(_Tool):
    bl_idname = "stratalife.place_tool"
    bl_label = "Place Pattern"
    bl_description = "Click to add the pattern that is chosen in the sidebar's library"
    bl_icon = "ops.mesh.primitive_grid_add_gizmo"
    bl_keymap = ((STRATALIFE_OT_place.bl_idname, _CLICK, None),)


class StartTool(_Tool):
    bl_idname = "stratalife.start_tool"
    bl_label = "Choose Start"
    bl_description = "Click where the spread starts. Shift-click adds another start, with its own family"
    bl_icon = "ops.generic.cursor"
    bl_keymap = (
        (STRATALIFE_OT_set_start.bl_idname, _CLICK, None),
        (STRATALIFE_OT_set_start.bl_idname, {**_CLICK, "shift": True}, {"properties": [("add", True)]}),
    )


TOOLS: dict[str, Any] = {tool.bl_idname: tool for tool in (TraceTool, DrawTool, PlaceTool, StartTool)}


class STRATALIFE_OT_use_tool(BaseOperator):
    bl_idname = "stratalife.use_tool"
    bl_label = "Use Tool"
    bl_description = "Take up one of Stratalife's tools, or put it down"
    bl_options = {"UNDO", "INTERNAL"}

    tool: bpy.props.StringProperty(name="Tool", description="The tool's id")  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return str(TOOLS.get(properties.tool, cls).bl_description)

    def execute(self, context: Context) -> OperatorResult:
        is_switching_on = get_current_tool(context) != self.tool
        bpy.ops.wm.tool_set_by_id(name=self.tool if is_switching_on else "builtin.select_box")
        figure = get_active_figure(context)
        if is_switching_on and figure and figure.world_type.has(Feature.CLOUD) and self.tool != TraceTool.bl_idname:
            # Slice the volume, so that the layer to draw on is visible.
            change_figure(figure, {"view.slice": True})
        return {"FINISHED"}


def get_current_tool(context: Context) -> str:
    """Return the id of the viewport's active tool in Object Mode, or "" if it has none."""
    tool = context.workspace.tools.from_space_view3d_mode("OBJECT")
    return str(tool.idname) if tool else ""


CLASSES = (STRATALIFE_OT_use_tool,)


def register() -> None:
    for index, tool in enumerate(TOOLS.values()):
        bpy.utils.register_tool(tool, separator=index == 0)


def unregister() -> None:
    for tool in reversed(TOOLS.values()):
        bpy.utils.unregister_tool(tool)
