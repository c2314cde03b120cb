"""Operators that set up how a figure is seen."""

from typing import Any, cast

import bpy
from bpy.types import Context, Event, SpaceView3D

from ...recipe.schema.features import Feature
from ...scene.editing.change import change_figure
from ...scene.editing.cut import cut_from
from ...scene.editing.presets import get_figure_preset
from ...scene.figure.figure import Figure, find_figures, get_placement
from ...scene.stage.backdrop import has_backdrop
from ...scene.stage.render_settings import apply_render_settings
from ...scene.stage.setup import PARTS, find_free_parts, match_stage_to_look, remove_stage, set_up_stage
from ..context import get_active_figure, get_region_3d
from ..material_preview import begin_material_preview
from .base import BaseOperator, OperatorResult

FORMATS = {"16:9": (1920, 1080), "4:3": (1600, 1200), "Square": (1440, 1440), "Portrait": (1080, 1920)}


def look_through_camera(context: Context, figure: Figure) -> None:
    """Switch the current 3D viewport, if there is one, to the camera view, and make it orbit the figure."""
    view = get_region_3d(context)
    if view is not None:
        view.view_perspective = "CAMERA"
        view.view_location = get_placement(figure).matrix.translation
        view.view_distance = (context.scene.camera.location - view.view_location).length
        # Centre the picture in what the sidebar leaves free.
        sidebar_width = sum(region.width for region in context.area.regions if region.type == "UI")
        sidebar_share = sidebar_width / context.area.width
        view.view_camera_offset = (0.22 * sidebar_share, 0)
        view.view_camera_zoom = 14


def _part_property(name: str, description: str) -> Any:
    return bpy.props.BoolProperty(name=name, description=description, default=True, options={"SKIP_SAVE"})


class STRATALIFE_OT_stage_scene(BaseOperator):
    bl_idname = "stratalife.stage_scene"
    bl_label = "Set Up Camera and Render"
    bl_description = (
        "Set up a camera, background, glow, colour management and samples for the selected figures, "
        "so that F12 gives the finished picture. You choose the parts, and nothing is deleted"
    )

    camera: _part_property("Camera", "Frame the selected figures with a camera")  # type: ignore[valid-type]
    background: _part_property(  # type: ignore[valid-type]
        "Background", "Use a world in the look's colour, and for a solid look a lamp and a ground"
    )
    glow: _part_property(  # type: ignore[valid-type]
        "Glow", "Switch the compositor on, and add a glow after any nodes of your own"
    )
    color_management: _part_property(  # type: ignore[valid-type]
        "Color Management", "Use the plain view transform at exposure 0, which keeps the colours true"
    )
    samples: _part_property(  # type: ignore[valid-type]
        "Samples", "Use 32 samples and enough transparent bounces, and EEVEE in place of Workbench"
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        self.get_figure(context)
        self._fill_in_parts(context)
        if bpy.app.background:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self, width=340, confirm_text="Set Up")

    def draw(self, context: Context) -> None:
        for part in PARTS:
            row = self.layout.row()
            row.prop(self, part)
            if part not in self._free_parts:
                row.label(text="Replaces yours" if getattr(self, part) else "You have your own")
        self.layout.label(text="Restore Previous Setup puts things back.", icon="INFO")

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        self._fill_in_parts(context)
        parts = [part for part in PARTS if getattr(self, part)]
        others = [other for other in find_figures(context.selected_objects) if other.object != figure.object]
        set_up_stage(context.scene, [figure, *others], get_figure_preset(figure)[1].camera, parts)
        if kept := [part for part in PARTS if part not in parts and part not in self._free_parts]:
            names = ", ".join(self.properties.bl_rna.properties[part].name.lower() for part in kept)
            self.report({"INFO"}, f"Kept your own {names}")
        if self.camera:
            look_through_camera(context, figure)
        return {"FINISHED"}

    def _fill_in_parts(self, context: Context) -> None:
        """Switch each part that the caller has not set on, unless the user has their own."""
        self._free_parts = find_free_parts(context.scene)
        for part in PARTS:
            if not self.properties.is_property_set(part):
                setattr(self, part, part in self._free_parts)


class STRATALIFE_OT_unstage_scene(BaseOperator):
    bl_idname = "stratalife.unstage_scene"
    bl_label = "Restore Previous Setup"
    bl_description = (
        "Put back the camera, world and settings that Stratalife replaced. What you have changed since stays"
    )
    needs_figure = False

    def execute(self, context: Context) -> OperatorResult:
        kept = remove_stage(context.scene)
        note = f". Kept what you have changed or still use: {', '.join(kept)}" if kept else ""
        self.report({"INFO"}, f"Restored the previous setup{note}")
        return {"FINISHED"}


class _ViewportOperator(BaseOperator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and get_region_3d(context) is not None


class STRATALIFE_OT_show_look(_ViewportOperator):
    bl_idname = "stratalife.show_look"
    bl_label = "Preview Materials"
    bl_description = "Switch this viewport to Material Preview, since Solid shading shows only flat colours"

    def execute(self, context: Context) -> OperatorResult:
        begin_material_preview(cast(SpaceView3D, context.space_data))
        if not has_backdrop(context.scene):
            self.report(
                {"INFO"}, "Set Up Camera and Render, under Output, adds the dark background and the true colours"
            )
        return {"FINISHED"}


class STRATALIFE_OT_cut_from_here(_ViewportOperator):
    bl_idname = "stratalife.cut_from_here"
    bl_label = "Cut From This View"
    bl_description = "Cut away the side of the sphere that faces this view, and keep the cut there as the view moves"

    @classmethod
    def poll(cls, context: Context) -> bool:
        figure = get_active_figure(context)
        return super().poll(context) and figure is not None and figure.world_type.has(Feature.CUT)

    def execute(self, context: Context) -> OperatorResult:
        view = get_region_3d(context)
        figure = self.get_figure(context)
        eye = view.view_matrix.inverted()
        if view.is_perspective:
            cut_from(figure, eye.translation)
        else:
            cut_from(figure, figure.object.matrix_world.translation + eye.col[2].xyz)
        return {"FINISHED"}


class STRATALIFE_OT_set_format(BaseOperator):
    bl_idname = "stratalife.set_format"
    bl_label = "Set Format"
    bl_description = "Give the picture this shape, and keep the figure framed"

    format: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Format",
        description="The picture's shape",
        items=[(name, name, f"{x} x {y}") for name, (x, y) in FORMATS.items()],
    )

    def execute(self, context: Context) -> OperatorResult:
        change_figure(self.get_figure(context), {"render.resolution": FORMATS[self.format]})
        apply_render_settings(context.scene, FORMATS[self.format])
        return {"FINISHED"}


class STRATALIFE_OT_key_background(BaseOperator):
    bl_idname = "stratalife.key_background"
    bl_label = "Insert Background Keyframe"
    bl_description = (
        "Insert a keyframe on the background's colour. The World that Stratalife set up then follows its keyframes"
    )

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        figure.check_editable()
        figure.object.keyframe_insert(figure.inputs.get_path("look.background"))
        match_stage_to_look(context.scene, figure)
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_stage_scene,
    STRATALIFE_OT_unstage_scene,
    STRATALIFE_OT_show_look,
    STRATALIFE_OT_cut_from_here,
    STRATALIFE_OT_set_format,
    STRATALIFE_OT_key_background,
)
