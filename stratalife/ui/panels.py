"""The Stratalife tab of the 3D viewport's sidebar."""

from typing import Any

import bpy

from ..errors import StratalifeError
from ..recipe.schema import setting
from ..scene.figure import Figure, figures_in
from ..scene.inputs import PRESENT
from ..scene.spectrum import COLORS
from ..scene.staging import is_staged
from .base import active_figure, progress_shown
from .creating import NewSphere, Rerun, SelectFigure, ShowLook, StageScene
from .playing import Pause, Rewind, Run, SetSpeed, Step
from .properties import DRAFT_KEYS, draft, property_name
from .tracing import ClearHighlight, CutFromHere, TraceTool, UseTool, is_current
from .widgets import big, draw_inputs, paragraph


class _Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Stratalife"


class _FigurePanel(_Panel):
    """Shown while a figure that is in good order is active."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        figure = active_figure(context)
        return figure is not None and _fault(figure) is None

    def draw(self, context: Any) -> None:
        self.draw_figure(self.layout, context, Figure(context.view_layer.objects.active))

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        raise NotImplementedError


def _fault(figure: Figure) -> str | None:
    try:
        figure.census()
    except StratalifeError as error:
        return str(error)
    return None


class MainPanel(_Panel):
    bl_idname = "STRATALIFE_PT_main"
    bl_label = "Stratalife"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        figure = active_figure(context)
        for label, done, total in progress_shown:
            layout.progress(factor=done / total, text=f"{label} (Esc cancels)")
        big(layout, 1.3 if figure else 2).operator(NewSphere.bl_idname, icon="MESH_UVSPHERE")
        if figure is None:
            paragraph(layout, context, "The Game of Life on a sphere, with its whole history inside.")
            for other in figures_in(context.visible_objects):
                button = layout.operator(SelectFigure.bl_idname, text=other.object.name, translate=False)
                button.name = other.object.name
        elif fault := _fault(figure):
            paragraph(layout.box(), context, fault)
        else:
            self._draw_playback(layout, context, figure)
            self._draw_counts(layout, context, figure)
            self._draw_next_steps(layout, context, figure)

    @staticmethod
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

    @staticmethod
    def _draw_counts(layout: Any, context: Any, figure: Figure) -> None:
        column = layout.box().column(align=True)
        for label, count in figure.census().labelled(figure.stored.world.kind):
            row = column.row()
            name, value = row.row(), row.row()
            name.alignment, value.alignment = "LEFT", "RIGHT"
            name.label(text=label)
            value.label(text=count)
        if figure.generation == figure.last:
            paragraph(column, context, "The last one so far: Run goes on.")

    @staticmethod
    def _draw_next_steps(layout: Any, context: Any, figure: Figure) -> None:
        tracing = is_current(context, TraceTool.bl_idname)
        row = layout.row(align=True)
        row.operator(
            UseTool.bl_idname, text=TraceTool.bl_label, icon="EYEDROPPER", depress=tracing
        ).tool = TraceTool.bl_idname
        if figure.stored.highlight.cells:
            row.operator(ClearHighlight.bl_idname, text="", icon="X")
        if tracing:
            paragraph(layout, context, "Click a bright cell. Shift-click adds.")
        shading = context.space_data.shading
        if shading.type != "RENDERED" and not (shading.type == "MATERIAL" and shading.use_scene_world):
            layout.operator(ShowLook.bl_idname, icon="SHADING_TEXTURE")
        layout.operator(StageScene.bl_idname, icon="OUTLINER_OB_CAMERA" if is_staged(context.scene) else "CAMERA_DATA")


class WorldPanel(_FigurePanel):
    bl_idname = "STRATALIFE_PT_world"
    bl_label = "World"

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        column = layout.column(align=True)
        for key in DRAFT_KEYS:
            column.prop(figure.object.stratalife, property_name(key))
        if draft(figure):
            layout.operator(Rerun.bl_idname, icon="CHECKMARK")
            paragraph(layout, context, "Apply keeps the seed. New Sphere draws another.")


class ViewPanel(_FigurePanel):
    bl_idname = "STRATALIFE_PT_view"
    bl_label = "View"

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        inputs = figure.inputs
        draw_inputs(layout, inputs, "view.gradient", "view.horizon", "view.generations")
        draw_inputs(layout, inputs, "view.window", "view.window_right", "view.window_up")
        for switch, *details in [
            ("view.fur", "view.fur_width", "view.fur_brightness"),
            ("view.turn", "view.turn_speed"),
            ("view.cut", "view.cut_fixed"),
        ]:
            draw_inputs(layout, inputs, switch, *(details if inputs[switch] else []))
        layout.operator(CutFromHere.bl_idname, icon="MOD_BOOLEAN")


class LookPanel(_FigurePanel):
    bl_idname = "STRATALIFE_PT_look"
    bl_label = "Look"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        inputs = figure.inputs
        own = ["look.cell_object"] if inputs["look.cells"] == "object" else []
        draw_inputs(layout, inputs, "look.cells", *own, "look.cell_size")
        draw_inputs(layout, inputs, "look.past_cells")
        draw_inputs(layout, inputs, "look.links", "look.link_width")
        draw_inputs(layout, inputs, "look.shells", "look.shell_step")
        layout.label(text="Colors, from past to present")
        row = layout.row(align=True)
        for name in COLORS:
            row.prop(*inputs.slot(f"look.{name}"), text="")
        draw_inputs(layout, inputs, "view.smallest_shell", "view.viewport_links")


def draw_add_menu(self: Any, context: Any) -> None:
    self.layout.operator_context = "INVOKE_REGION_WIN"
    self.layout.operator(NewSphere.bl_idname, text="Stratasphere", icon="MESH_UVSPHERE").add = True


def keep_counts_live() -> None:
    """Blender does not redraw sidebars during playback, so each drawing of the viewport asks it to."""
    context: Any = bpy.context
    if context.screen.is_animation_playing and active_figure(context):
        for region in context.area.regions:
            if region.type == "UI" and region.active_panel_category == _Panel.bl_category:
                region.tag_redraw()
