"""Operators that start a figure from the user's picture, text or mesh, or colour its founders from a picture."""

from pathlib import Path
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe.schema.recipe import Recipe
from ...recipe.starts.pictures import make_family_settings
from ...recipe.starts.sources import start_from_lettering, start_from_pixels, start_from_triangles
from ...scene.figure.data import FigureData, compute_figure_data
from ...scene.figure.figure import is_figure
from ...scene.presets import adjust_settings
from ...scene.sources import rasterize_text, read_closed_surface, read_picture
from ...tasks import Task
from ..properties.draft import Draft
from .base import BaseOperator, FileOperator, path_property
from .new_figure import restart_figure
from .tasks import TaskOperator


def _threshold_property() -> Any:
    about = "A cell lives where the picture is at least this bright, or this opaque if it has a transparent background"
    return bpy.props.FloatProperty(name="Threshold", description=about, default=0.5, min=0, max=1, subtype="FACTOR")


def _invert_property() -> Any:
    return bpy.props.BoolProperty(name="Invert", description="The other cells live")


class _FromSource(TaskOperator):
    """Subclasses write `starting`. A dialog comes first, and Adjust Last Operation changes the result."""

    bl_options = {"REGISTER", "UNDO"}

    def starting(self, context: Any, recipe: Recipe) -> Recipe:
        raise NotImplementedError

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Start")

    def work(self, context: Any) -> Task[FigureData]:
        figure = self.figure(context)
        figure.check_editable()
        return compute_figure_data(self.starting(context, Draft(figure).restarted()))

    def conclude(self, context: Any, result: FigureData) -> None:
        restart_figure(context, self.figure(context), result)


class STRATALIFE_OT_start_from_picture(FileOperator, _FromSource):
    bl_idname = "stratalife.start_from_picture"
    bl_label = "Start From Picture"
    bl_description = "Start from a picture: a map round the sphere, or a logo on the plane. The recipe keeps the cells"

    filepath: path_property("The picture")  # type: ignore[valid-type]
    threshold: _threshold_property()  # type: ignore[valid-type]
    invert: _invert_property()  # type: ignore[valid-type]

    def starting(self, context: Any, recipe: Recipe) -> Recipe:
        return start_from_pixels(recipe, read_picture(self.path), self.threshold, self.invert)


class STRATALIFE_OT_start_from_text(_FromSource):
    bl_idname = "stratalife.start_from_text"
    bl_label = "Start From Text"
    bl_description = "Start from a line of text. Each letter needs about eight cells"

    text: bpy.props.StringProperty(name="Text", description="One line", default="LIFE")  # type: ignore[valid-type]
    font: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Font", description="A font file. If empty, Blender's own", subtype="FILE_PATH"
    )
    threshold: _threshold_property()  # type: ignore[valid-type]
    invert: _invert_property()  # type: ignore[valid-type]

    def starting(self, context: Any, recipe: Recipe) -> Recipe:
        font = Path(bpy.path.abspath(self.font)) if self.font else None
        return start_from_lettering(recipe, rasterize_text(self.text, font), self.threshold, self.invert)


def _surfaces(self: Any, context: Any, typed: str) -> list[str]:
    return [each.name for each in context.scene.objects if each.type == "MESH" and not is_figure(each)]


class STRATALIFE_OT_start_from_mesh(_FromSource):
    bl_idname = "stratalife.start_from_mesh"
    bl_label = "Start From Mesh"
    bl_description = "Start from the cells inside a closed mesh, scaled to stand in the middle of the volume"

    source: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Object", description="The name of a closed mesh object", search=_surfaces
    )
    invert: _invert_property()  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        self.source = self.source or next(iter(_surfaces(self, context, "")[::-1]), "")
        return super().invoke(context, event)

    def starting(self, context: Any, recipe: Recipe) -> Recipe:
        if self.source not in context.scene.objects:
            raise StratalifeError(f"The scene has no object named {self.source!r}. Choose a closed mesh.")
        return start_from_triangles(recipe, read_closed_surface(context.scene.objects[self.source]), self.invert)


class STRATALIFE_OT_color_from_picture(FileOperator):
    bl_idname = "stratalife.color_from_picture"
    bl_label = "Founders From Picture"
    bl_description = "Give each founder the colour that a picture has at its place. The recipe keeps a small copy"

    filepath: path_property("The picture")  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        adjust_settings(self.figure(context), context.scene, make_family_settings(read_picture(self.path)))


class STRATALIFE_OT_resize_palette(BaseOperator):
    bl_idname = "stratalife.resize_palette"
    bl_label = "Resize Palette"
    bl_description = "Add a colour to the founders' palette, or drop its last"

    by: bpy.props.IntProperty(name="By", description="How many colours to add", default=1)  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        figure = self.figure(context)
        palette = figure.stored_recipe.family.palette
        resized = [*palette, *["#ffffff"] * self.by][: max(len(palette) + self.by, 1)]
        adjust_settings(figure, context.scene, {"family.palette": resized})
