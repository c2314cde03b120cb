"""What a newcomer should do next."""

from typing import cast

from bpy.types import Context, SpaceView3D

from ...scene.editing.masking import get_own_object
from ...scene.figure.figure import Figure
from ...scene.masks.mask import list_masks
from ...scene.stage.backdrop import is_staged
from ..context import is_running
from ..tools import TOOLS, TraceTool, get_current_tool

CLICK_A_CELL = {
    "ancestors": "Click a cell to see its ancestors",
    "descendants": "Click a cell to see its descendants",
    "shared": "Shift-click cells to see the ancestors that they share",
}


def shows_look(context: Context) -> bool:
    shading = cast(SpaceView3D, context.space_data).shading
    return shading.type == "RENDERED" or (shading.type == "MATERIAL" and shading.use_scene_world)


def describe_next_step(context: Context, figure: Figure) -> str:
    tool = get_current_tool(context)
    highlight = figure.stored_recipe.highlight
    if tool in TOOLS and tool != TraceTool.bl_idname:
        return str(TOOLS[tool].bl_description)
    if is_running(context):
        return "Press Pause to stop at this generation"
    if figure.generation == 0 < figure.last_generation:
        return "Press Run to watch it grow"
    if not figure.inputs["view.skin"] and get_own_object(figure) and not list_masks(figure):
        return "To let Life change its material, go to Your Object"
    if not highlight.cells:
        return CLICK_A_CELL[highlight.mode] if tool in TOOLS else "Press Trace Ancestry, then click a cell"
    if is_staged(context.scene):
        return "Press F12 to render it, or add shots under Animate"
    return "To render it, go to Output"
