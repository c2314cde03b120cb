"""Operators that set up how a figure is seen."""

from typing import Any

import bpy

from ...recipe.worlds.world_type import Feature
from ...scene.figure.cut import cut_from
from ...scene.figure.figure import Figure, find_figures
from ...scene.film.film import Film
from ...scene.new_scene import preview_materials
from ...scene.presets import get_figure_preset
from ...scene.stage.backdrop import is_staged
from ...scene.stage.render_settings import apply_render_settings
from ...scene.stage.setup import match_stage_to_look, set_up_stage
from ..context import get_active_figure
from .base import BaseOperator


def look_through_camera(context: Any, figure: Figure) -> None:
    view = getattr(context.space_data, "region_3d", None)
    if view is not None:
        view.view_perspective = "CAMERA"
        view.view_location = figure.object.matrix_world.translation
        view.view_distance = (context.scene.camera.location - view.view_location).length
        # Centre the picture in what the sidebar leaves free.
        covered = sum(region.width for region in context.area.regions if region.type == "UI") / context.area.width
        view.view_camera_offset, view.view_camera_zoom = (0.22 * covered, 0), 14


class STRATALIFE_OT_stage_scene(BaseOperator):
    bl_idname = "stratalife.stage_scene"
    bl_label = "Stage Scene"
    bl_description = (
        "Set up a camera, background, colour management and glow for the selected figures, "
        "so that F12 gives the finished picture. Nothing is deleted"
    )

    def act(self, context: Any) -> None:
        figure, scene = self.figure(context), context.scene
        filming = scene.camera if Film(figure, scene).keyed else None
        others = [each for each in find_figures(context.selected_objects) if each.object != figure.object]
        set_up_stage(scene, [figure, *others], get_figure_preset(figure)[1].camera)
        if filming:
            scene.camera = filming
            match_stage_to_look(scene, figure)
        look_through_camera(context, self.figure(context))


class _InViewport(BaseOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and getattr(context.space_data, "region_3d", None) is not None


class STRATALIFE_OT_show_look(_InViewport):
    bl_idname = "stratalife.show_look"
    bl_label = "Show the Look"
    bl_description = (
        "Switch this viewport to Material Preview, with the scene's world and no grid. Solid hides the look"
    )

    def act(self, context: Any) -> None:
        preview_materials(context.space_data)
        if not is_staged(context.scene):
            self.report({"INFO"}, "Stage Scene adds the dark background and the true colours")


class STRATALIFE_OT_cut_from_here(_InViewport):
    bl_idname = "stratalife.cut_from_here"
    bl_label = "Cut From Here"
    bl_description = "Cut away the side of the sphere that faces this view, and keep the cut there as the view moves"

    @classmethod
    def poll(cls, context: Any) -> bool:
        figure = get_active_figure(context)
        return super().poll(context) and figure is not None and figure.world_type.has(Feature.CUT)

    def act(self, context: Any) -> None:
        view, figure = context.space_data.region_3d, self.figure(context)
        eye, centre = view.view_matrix.inverted(), figure.object.matrix_world.translation
        cut_from(figure, eye.translation if view.is_perspective else centre + eye.col[2].xyz)


FORMATS = {"16:9": (1920, 1080), "4:3": (1600, 1200), "Square": (1440, 1440), "Portrait": (1080, 1920)}


class STRATALIFE_OT_set_format(BaseOperator):
    bl_idname = "stratalife.set_format"
    bl_label = "Set Format"
    bl_description = "Give the picture this shape, and keep the figure framed"

    format: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Format",
        description="The picture's shape",
        items=[(name, name, f"{x} x {y}") for name, (x, y) in FORMATS.items()],
    )

    def act(self, context: Any) -> None:
        apply_render_settings(context.scene, FORMATS[self.format])
