"""Operators that start a figure from the user's picture, text or mesh, or colour its founders from a picture."""

from typing import Any

import bpy
from bpy.types import Context, Event

from ...errors import StratalifeError
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.starts.pictures import make_family_settings
from ...recipe.starts.sources import start_from_pixels, start_from_triangles
from ...recipe.worlds.surface import list_udim_tiles
from ...scene.editing.artwork import keep_picture
from ...scene.editing.change import change_figure
from ...scene.editing.data import FigureData, compute_figure_data
from ...scene.figure.figure import is_figure
from ...scene.sources.objects import has_surface, read_closed_surface
from ...scene.sources.pictures import read_picture
from ...scene.sources.text import start_from_text
from ...tasks import Task
from ..context import get_active_figure
from ..properties.draft import Draft
from ..properties.fields import make_setting_property
from .base import BaseOperator, OperatorResult
from .file_browser import (
    ImportOperator,
    filepath_property,
    filter_type_property,
    to_absolute_path,
)
from .new_figure import restart_figure
from .tasks import TaskOperator

_PLACEMENT_NAMES = ("scale", "x", "y", "tile", "fill")
_CHANNEL_ITEMS = [
    ("AUTO", "Automatic", "The alpha of a cut-out, such as a logo, and the brightness of any other image"),
    ("BRIGHTNESS", "Brightness", "Cells live where the image is bright"),
    ("ALPHA", "Alpha", "Cells live where the image is opaque"),
]


def _line_property() -> Any:
    return bpy.props.StringProperty(name="Next Line", description="Another line, if you like", options={"SKIP_SAVE"})


def _threshold_property() -> Any:
    description = "A cell lives where the image is at least this bright or this opaque"
    return bpy.props.FloatProperty(
        name="Threshold", description=description, default=0.5, min=0, max=1, subtype="FACTOR"
    )


def _invert_property() -> Any:
    return bpy.props.BoolProperty(name="Invert", description="The other cells live")


def _list_mesh_names(self: BaseOperator, context: Context, edit_text: str) -> list[str]:
    """Return the names of the scene's objects that have faces, but for figures. Blender filters them by the text."""
    return [obj.name for obj in context.scene.objects if has_surface(obj) and not is_figure(obj)]


class StartFromSourceOperator(TaskOperator):
    """Shows a dialog, then restarts the figure from new cells. Adjust Last Operation changes the result."""

    bl_options = {"REGISTER", "UNDO"}

    def replace_start(self, context: Context, recipe: Recipe) -> Recipe:
        """Return the recipe with the source's cells as its start."""
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Start")

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        figure.check_editable()
        return compute_figure_data(self.replace_start(context, Draft(figure).make_restart_recipe()))

    def apply_result(self, context: Context, result: FigureData) -> None:
        restart_figure(self.get_figure(context), result)


class _PlacedSourceOperator(StartFromSourceOperator):
    """Starts from something flat. Its fill, size and position are the figure's, unless they are given."""

    __annotations__ = {
        name: make_setting_property(get_setting(f"start.{name}"), options={"SKIP_SAVE"}) for name in _PLACEMENT_NAMES
    }

    def draw_properties(self, context: Context, *own_groups: tuple[str, ...]) -> None:
        self.layout.use_property_split = True
        self.layout.use_property_decorate = False
        figure = get_active_figure(context)
        tile = [("tile",)] if figure and list_udim_tiles(figure.stored_recipe) else []
        for names in [*own_groups, ("scale", "x", "y"), *tile, ("fill", "threshold", "invert")]:
            column = self.layout.column(align=True)
            for name in names:
                column.prop(self, name, text=" " if name.startswith("line") else None)

    def read_placement(self, context: Context) -> None:
        draft = Draft(self.get_figure(context))
        for name in _PLACEMENT_NAMES:
            if not self.properties.is_property_set(name):
                setattr(self, name, draft[f"start.{name}"])

    def apply_placement(self, context: Context, recipe: Recipe) -> Recipe:
        self.read_placement(context)
        # Rounding undoes single precision.
        return recipe.updated({f"start.{name}": round(getattr(self, name), 6) for name in _PLACEMENT_NAMES})


class STRATALIFE_OT_start_from_picture(ImportOperator, _PlacedSourceOperator):  # type: ignore[misc]
    bl_idname = "stratalife.start_from_picture"
    bl_label = "Start From Image"
    bl_description = "Start from an image: a map round a sphere, a logo on a board, or through a surface's UV map"

    filepath: filepath_property("The picture")  # type: ignore[valid-type]
    filter_image: filter_type_property("pictures")  # type: ignore[valid-type]
    filter_folder: filter_type_property("folders")  # type: ignore[valid-type]
    threshold: _threshold_property()  # type: ignore[valid-type]
    invert: _invert_property()  # type: ignore[valid-type]
    channel: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Channel", description="What decides where cells live", items=_CHANNEL_ITEMS
    )

    def draw(self, context: Context) -> None:
        self.draw_properties(context, ("channel",))

    def invoke(self, context: Context, event: Event) -> OperatorResult:  # type: ignore[override]
        self.read_placement(context)
        return super().invoke(context, event)

    def replace_start(self, context: Context, recipe: Recipe) -> Recipe:
        pixels = read_picture(to_absolute_path(self.filepath))
        recipe = self.apply_placement(context, recipe)
        return start_from_pixels(recipe, pixels, self.threshold, self.invert, self.channel)

    def apply_result(self, context: Context, result: FigureData) -> None:
        super().apply_result(context, result)
        figure = self.get_figure(context)
        if figure.recipe.view.resolve:
            path = to_absolute_path(self.filepath)
            change_figure(figure, {"view.image": keep_picture(figure.recipe, path.name, read_picture(path)).view.image})


class STRATALIFE_OT_start_from_text(_PlacedSourceOperator):
    bl_idname = "stratalife.start_from_text"
    bl_label = "Start From Text"
    bl_description = "Start from a word or a few lines. Each letter should be about eight cells wide"

    text: bpy.props.StringProperty(name="Text", description="The first line", default="LIFE")  # type: ignore[valid-type]
    line_2: _line_property()  # type: ignore[valid-type]
    line_3: _line_property()  # type: ignore[valid-type]
    font: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Font", description="A font file. If empty, Blender's own", subtype="FILE_PATH"
    )
    threshold: _threshold_property()  # type: ignore[valid-type]
    invert: _invert_property()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        self.read_placement(context)
        start = self.get_figure(context).stored_recipe.start
        if start.kind == "text" and not self.properties.is_property_set("text", ghost=False):
            self.text, self.line_2, self.line_3 = [*start.text.split("\n", 2), "", ""][:3]
            self.font, self.threshold, self.invert = start.font, start.threshold, start.invert
        return super().invoke(context, event)

    def draw(self, context: Context) -> None:
        self.draw_properties(context, ("text", "line_2", "line_3"), ("font",))

    def replace_start(self, context: Context, recipe: Recipe) -> Recipe:
        text = "\n".join([self.text, self.line_2, self.line_3]).strip()
        return start_from_text(self.apply_placement(context, recipe), text, self.font, self.threshold, self.invert)


class STRATALIFE_OT_start_from_mesh(StartFromSourceOperator):
    bl_idname = "stratalife.start_from_mesh"
    bl_label = "Start From Mesh"
    bl_description = "Start from the cells inside a closed mesh, scaled to stand in the middle of the volume"

    source: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Object", description="The name of a closed mesh object", search=_list_mesh_names
    )
    invert: _invert_property()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        names = _list_mesh_names(self, context, "")
        if names and not self.source:
            self.source = names[-1]
        return super().invoke(context, event)

    def replace_start(self, context: Context, recipe: Recipe) -> Recipe:
        if self.source not in context.scene.objects:
            raise StratalifeError(f"The scene has no object named {self.source!r}. Choose a closed mesh.")
        return start_from_triangles(recipe, read_closed_surface(context.scene.objects[self.source]), self.invert)


class STRATALIFE_OT_color_from_picture(ImportOperator):
    bl_idname = "stratalife.color_from_picture"
    bl_label = "Colors From Image"
    bl_description = "Colour the first cells from an image. Their descendants inherit those colours"

    filepath: filepath_property("The picture")  # type: ignore[valid-type]
    filter_image: filter_type_property("pictures")  # type: ignore[valid-type]
    filter_folder: filter_type_property("folders")  # type: ignore[valid-type]

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        pixels = read_picture(to_absolute_path(self.filepath))
        change_figure(figure, make_family_settings(pixels))
        return {"FINISHED"}


class STRATALIFE_OT_resize_palette(BaseOperator):
    bl_idname = "stratalife.resize_palette"
    bl_label = "Resize Palette"
    bl_description = "Add a colour to the palette, or remove its last"

    by: bpy.props.IntProperty(name="By", description="How many colours to add", default=1)  # type: ignore[valid-type]

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        palette = figure.stored_recipe.family.palette
        length = max(len(palette) + self.by, 1)
        resized = [palette[index] if index < len(palette) else "#ffffff" for index in range(length)]
        change_figure(figure, {"family.palette": resized})
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_start_from_picture,
    STRATALIFE_OT_start_from_text,
    STRATALIFE_OT_start_from_mesh,
    STRATALIFE_OT_color_from_picture,
    STRATALIFE_OT_resize_palette,
)
