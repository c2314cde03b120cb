"""Operators that save, rename, delete, import and export the user's presets."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Context, Event

from ...files import check_output
from ...formats.png import encode_png
from ...recipe.fonts import replace_fonts
from ...recipe.presets.catalog import Preset, find_free_name, read_preset
from ...recipe.presets.user_presets import (
    NameTakenError,
    delete_preset,
    rename_preset,
    save_preset,
    write_preset_file,
)
from ...scene.editing.presets import get_figure_preset, remember_preset
from ...scene.editing.scene_recipe import read_scene_recipe
from ...scene.figure.figure import find_figures
from ..context import redraw_regions
from ..previews.presets import get_catalog, get_chosen_preset, make_preset_property
from ..properties import get_properties
from ..properties.draft import Draft
from ..worlds.thumbnails import draw_thumbnail, run_and_draw_thumbnail
from .base import BaseOperator, OperatorResult, show_choice_menu
from .file_browser import (
    ExportOperator,
    ImportOperator,
    filepath_property,
    filter_glob_property,
    to_absolute_path,
)


def _name_property() -> Any:
    return bpy.props.StringProperty(name="Name", description="The preset's name", options={"SKIP_SAVE"})


def replace_property() -> Any:
    return bpy.props.BoolProperty(
        name="Replace", description="Replace a preset of the same name", options={"SKIP_SAVE", "HIDDEN"}
    )


class WritePresetOperator(BaseOperator):
    """Writes one of the user's presets, and asks if its name is taken. It has no undo, which cannot restore files."""

    bl_options = set()
    needs_figure = False

    def write_preset(self, context: Context) -> Preset:
        """Write the preset's files and return it. Raise `NameTakenError` if that would replace another."""
        raise NotImplementedError

    def execute(self, context: Context) -> OperatorResult:
        try:
            preset = self.write_preset(context)
        except NameTakenError as error:
            if bpy.app.background:
                raise
            properties: Any = self.as_keywords()
            show_choice_menu(context, str(error), type(self).bl_idname, {"Replace It": {**properties, "replace": True}})
            return {"CANCELLED"}
        get_properties(context.window_manager).preset = preset.name
        self.report({"INFO"}, f"Saved the preset {preset.name}")
        redraw_regions(context)
        return {"FINISHED"}


class STRATALIFE_OT_save_preset(WritePresetOperator):
    bl_idname = "stratalife.save_preset"
    bl_label = "Save Preset"
    bl_description = "Save the figure, its look, its camera angle and its shots as a preset of your own"
    needs_figure = True

    name: _name_property()  # type: ignore[valid-type]
    about: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Description", description="A line that says what it shows", options={"SKIP_SAVE"}
    )
    replace: replace_property()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        figure = self.get_figure(context)
        name, preset = get_figure_preset(figure)
        self.about = self.about or preset.description
        if self.name:
            return self.execute(context)
        self.name = find_free_name(name, get_catalog())
        return context.window_manager.invoke_props_dialog(self, width=380, confirm_text="Save")

    def write_preset(self, context: Context) -> Preset:
        figure = self.get_figure(context)
        recipe = replace(read_scene_recipe(figure, context.scene), description=self.about)
        generation = figure.last_generation if recipe.playback.still < 0 else figure.generation
        thumbnail = draw_thumbnail(recipe, figure.read_history().until(generation))
        preset = save_preset(self.name, replace_fonts(recipe, bpy.path.abspath), encode_png(thumbnail), self.replace)
        remember_preset(figure, preset.name, recipe)
        if Draft(figure).edits:
            self.report_warnings("Edits that wait for Restart or Commit are not in the preset")
        return preset


class STRATALIFE_OT_rename_preset(WritePresetOperator):
    bl_idname = "stratalife.rename_preset"
    bl_label = "Rename Preset"
    bl_description = "Give this preset of yours another name"

    preset: make_preset_property()  # type: ignore[valid-type]
    name: _name_property()  # type: ignore[valid-type]
    replace: replace_property()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        self.preset = get_chosen_preset(context, self.preset).name
        self.name = self.preset
        return context.window_manager.invoke_props_dialog(self, width=380, confirm_text="Rename")

    def write_preset(self, context: Context) -> Preset:
        old_name = get_chosen_preset(context, self.preset).name
        preset = rename_preset(old_name, self.name, self.replace)
        for figure in find_figures(obj for obj in bpy.data.objects if not obj.library):
            name, recipe = get_figure_preset(figure)
            if name == old_name:
                remember_preset(figure, preset.name, recipe)
        return preset


class STRATALIFE_OT_delete_preset(BaseOperator):
    bl_idname = "stratalife.delete_preset"
    bl_label = "Delete Preset"
    bl_description = "Delete this preset of yours. Figures made from it stay as they are"
    bl_options = set()
    needs_figure = False

    preset: make_preset_property()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        title = f"Delete {get_chosen_preset(context, self.preset).name!r}? This cannot be undone."
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Delete", translate=False)

    def execute(self, context: Context) -> OperatorResult:
        delete_preset(get_chosen_preset(context, self.preset).name)
        get_properties(context.window_manager).preset = next(iter(get_catalog().presets))
        return {"FINISHED"}


class STRATALIFE_OT_import_preset(WritePresetOperator, ImportOperator):  # type: ignore[misc]
    bl_idname = "stratalife.import_preset"
    bl_label = "Import Preset"
    bl_description = "Add a recipe file to your presets. It is read as data, and never executed"

    filepath: filepath_property("The .toml file")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(".toml")  # type: ignore[valid-type]
    replace: replace_property()  # type: ignore[valid-type]

    def write_preset(self, context: Context) -> Preset:
        name, recipe, _ = read_preset(to_absolute_path(self.filepath))
        if name in get_catalog().presets and get_catalog().presets[name].built_in:
            name = find_free_name(name, get_catalog())
        return save_preset(name, recipe, encode_png(run_and_draw_thumbnail(recipe)), self.replace)


class STRATALIFE_OT_export_preset(ExportOperator):
    bl_idname = "stratalife.export_preset"
    bl_label = "Export Preset"
    bl_description = "Save this preset as a .toml file, to share or to use on the command line"
    needs_figure = False
    suffixes = (".toml",)

    preset: make_preset_property()  # type: ignore[valid-type]
    filepath: filepath_property("The .toml file")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(".toml")  # type: ignore[valid-type]

    def get_default_stem(self, context: Context) -> str:
        return get_chosen_preset(context, self.preset).path.stem

    def execute(self, context: Context) -> OperatorResult:
        name, recipe, _ = get_chosen_preset(context, self.preset)
        path = to_absolute_path(self.filepath)
        check_output(path, *self.suffixes)
        write_preset_file(path, name, recipe)
        self.report({"INFO"}, f"Wrote {path.name}")
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_save_preset,
    STRATALIFE_OT_rename_preset,
    STRATALIFE_OT_delete_preset,
    STRATALIFE_OT_import_preset,
    STRATALIFE_OT_export_preset,
)
