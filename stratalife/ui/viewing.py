"""Operators that set up how a figure is seen."""

from typing import Any

import bpy

from ..scene.backdrop import is_staged
from ..scene.building import show_look
from ..scene.figure import Figure, figures_in
from ..scene.film import Film
from ..scene.placing import cut_from
from ..scene.presetting import preset_of
from ..scene.quality import set_quality
from ..scene.staging import match_look, stage
from .base import Operator
from .context import active_figure


def look_through_camera(context: Any, figure: Figure) -> None:
    view = getattr(context.space_data, "region_3d", None)
    if view is not None:
        view.view_perspective = "CAMERA"
        view.view_location = figure.object.matrix_world.translation
        view.view_distance = (context.scene.camera.location - view.view_location).length
        # Centre the picture in what the sidebar leaves free.
        covered = sum(region.width for region in context.area.regions if region.type == "UI") / context.area.width
        view.view_camera_offset, view.view_camera_zoom = (0.22 * covered, 0), 14


class StageScene(Operator):
    bl_idname = "stratalife.stage_scene"
    bl_label = "Stage Scene"
    bl_description = (
        "Set up a camera, background, colour management and glow for the selected figures, "
        "so that F12 gives the finished picture. Nothing is deleted"
    )

    def act(self, context: Any) -> None:
        figure, scene = self.figure(context), context.scene
        filming = scene.camera if Film(figure, scene).keyed else None
        others = [each for each in figures_in(context.selected_objects) if each.object != figure.object]
        stage(scene, [figure, *others], preset_of(figure)[1].camera)
        if filming:
            scene.camera = filming
            match_look(scene, figure)
        look_through_camera(context, self.figure(context))


class _InViewport(Operator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and getattr(context.space_data, "region_3d", None) is not None


class ShowLook(_InViewport):
    bl_idname = "stratalife.show_look"
    bl_label = "Show the Look"
    bl_description = (
        "Switch this viewport to Material Preview, with the scene's world and no grid. Solid hides the look"
    )

    def act(self, context: Any) -> None:
        show_look(context.space_data)
        if not is_staged(context.scene):
            self.report({"INFO"}, "Stage Scene adds the dark background and the true colours")


class CutFromHere(_InViewport):
    bl_idname = "stratalife.cut_from_here"
    bl_label = "Cut From Here"
    bl_description = "Cut away the side of the sphere that faces this view, and keep the cut there as the view moves"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and getattr(active_figure(context), "kind", "") == "sphere"

    def act(self, context: Any) -> None:
        view, figure = context.space_data.region_3d, self.figure(context)
        eye, centre = view.view_matrix.inverted(), figure.object.matrix_world.translation
        cut_from(figure, eye.translation if view.is_perspective else centre + eye.col[2].xyz)


FORMATS = {"16:9": (1920, 1080), "4:3": (1600, 1200), "Square": (1440, 1440), "Portrait": (1080, 1920)}


class SetFormat(Operator):
    bl_idname = "stratalife.set_format"
    bl_label = "Set Format"
    bl_description = "Give the picture this shape, and keep the figure framed"

    format: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Format",
        description="The picture's shape",
        items=[(name, name, f"{x} x {y}") for name, (x, y) in FORMATS.items()],
    )

    def act(self, context: Any) -> None:
        set_quality(context.scene, FORMATS[self.format])
