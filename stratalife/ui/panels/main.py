"""Making a figure, playing it, its counts and its tools."""

from typing import Any

import bpy

from ...recipe.schema import setting
from ...scene.figure import Figure, figures_in
from ...scene.inputs import PRESENT
from ..context import active_figure
from ..creating import NewPlane, NewSphere, NewVolume, SelectFigure
from ..playing import Pause, Rewind, Run, SetSpeed, Step
from ..rebuilding import Rebuild
from ..selecting import TraceSelection
from ..tools import TOOLS, DrawTool, TraceTool, current_tool
from ..tracing import ClearHighlight
from ..viewing import ShowLook, StageScene
from ..working import progress_shown
from .widgets import TAB, Panel, big, fault, paragraph, table, tool_button


class MainPanel(Panel):
    bl_idname = "STRATALIFE_PT_main"
    bl_label = "Stratalife"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        figure = active_figure(context)
        for label, done, total in progress_shown:
            layout.progress(factor=done / total, text=f"{label} (Esc cancels)")
        if context.mode == "EDIT_MESH" and TraceSelection.poll(context):
            big(layout, 1.6).operator(TraceSelection.bl_idname, icon="EYEDROPPER")
            return
        if figure is None:
            _draw_welcome(layout, context)
            return
        row = big(layout, 1.3).split(factor=0.58, align=True)
        row.operator(NewSphere.bl_idname, icon="MESH_UVSPHERE")
        others = row.row(align=True)
        others.operator(NewPlane.bl_idname)
        others.operator(NewVolume.bl_idname)
        if message := fault(figure):
            paragraph(layout.box(), context, message, alert=True)
            big(layout, 1.3).operator(Rebuild.bl_idname, icon="FILE_REFRESH")
        else:
            if figure.outdated:
                paragraph(
                    layout, context, "This figure has an earlier version's nodes. Rebuild adds the newer settings."
                )
                layout.operator(Rebuild.bl_idname, icon="FILE_REFRESH")
            _draw_playback(layout, context, figure)
            _draw_counts(layout.box(), context, figure)
            _draw_tools(layout, context, figure)


def _draw_welcome(layout: Any, context: Any) -> None:
    big(layout, 2.2).operator(NewSphere.bl_idname, icon="MESH_UVSPHERE")
    paragraph(layout, context, "The Game of Life on a sphere, with its whole history inside.")
    row = layout.row(align=True)
    row.label(text="Or play it in")
    row.operator(NewPlane.bl_idname, icon="MESH_GRID")
    row.operator(NewVolume.bl_idname, icon="MESH_CUBE")
    for other in figures_in(context.visible_objects):
        button = layout.operator(
            SelectFigure.bl_idname, text=other.object.name, translate=False, icon="RESTRICT_SELECT_OFF"
        )
        button.name = other.object.name


def _draw_playback(layout: Any, context: Any, figure: Figure) -> None:
    column = layout.column(align=True)
    row = big(column, 1.3)
    row.operator(Rewind.bl_idname, text="", icon="REW")
    if context.screen.is_animation_playing:
        row.operator(Pause.bl_idname, icon="PAUSE", depress=True)
    else:
        row.operator(Run.bl_idname, icon="PLAY")
    row.operator(Step.bl_idname, icon="FRAME_NEXT")
    if figure.playback.edited:
        column.prop(*figure.inputs.slot(PRESENT), text=PRESENT.label)
        column.operator(SetSpeed.bl_idname, text=f"{setting('playback.speed').label}...")
    else:
        column.prop(figure.object.stratalife, "speed")


def _draw_counts(box: Any, context: Any, figure: Figure) -> None:
    table(box, figure.census().labelled(figure.kind))
    at_end = " Run computes more." * (figure.generation == figure.last)
    paragraph(box, context, f"{figure.fate}.{at_end}")


def _draw_tools(layout: Any, context: Any, figure: Figure) -> None:
    row = layout.row(align=True)
    tool_button(row, context, DrawTool, "GREASEPENCIL", "Draw")
    tool_button(row, context, TraceTool, "EYEDROPPER", "Ancestry")
    if figure.stored.highlight.cells:
        row.operator(ClearHighlight.bl_idname, text="", icon="X")
    if tool := TOOLS.get(current_tool(context)):
        paragraph(layout, context, f"{tool.bl_description}.")
    shading = context.space_data.shading
    if shading.type != "RENDERED" and not (shading.type == "MATERIAL" and shading.use_scene_world):
        layout.operator(ShowLook.bl_idname, icon="SHADING_TEXTURE")
    layout.operator(StageScene.bl_idname, icon="CAMERA_DATA")


def keep_counts_live() -> None:
    """Blender does not redraw sidebars during playback, so each drawing of the viewport asks it to."""
    context: Any = bpy.context
    if context.screen.is_animation_playing and active_figure(context):
        for region in context.area.regions:
            if region.type == "UI" and region.active_panel_category == TAB:
                region.tag_redraw()
