"""Operators that save, rename, delete, import and export the user's presets."""

from dataclasses import replace
from typing import Any

import bpy

from ...files import check_output, write_text
from ...formats.png import write_png
from ...recipe.presets.catalog import Preset, find_free_name, read_preset
from ...recipe.presets.thumbnails import draw_thumbnail, run_and_draw_thumbnail
from ...recipe.presets.user_presets import NameTakenError, delete_preset, format_preset, rename_preset, save_preset
from ...scene.figure.figure import find_figures
from ...scene.presets import get_figure_preset, read_scene_recipe, remember_preset
from ..context import redraw_regions
from ..previews.presets import get_catalog, get_chosen_preset, preset_property
from ..properties.draft import Draft
from .base import BaseOperator, FileOperator, check_existing_property, offer_choice, path_property


def name_property() -> Any:
    return bpy.props.StringProperty(name="Name", description="The preset's name", options={"SKIP_SAVE"})


def replace_property() -> Any:
    return bpy.props.BoolProperty(
        name="Replace", description="Replace a preset of the same name", options={"SKIP_SAVE", "HIDDEN"}
    )


class PresetFileOperator(BaseOperator):
    """Subclasses write `store`. If the name is taken, the user is asked. Undo cannot reach files."""

    bl_options: set[Any] = set()
    needs_figure = False

    def store(self, context: Any) -> Preset:
        raise NotImplementedError

    def act(self, context: Any) -> Any:
        try:
            preset = self.store(context)
        except NameTakenError as error:
            if bpy.app.background:
                raise
            given: Any = self.as_keywords()
            offer_choice(context, str(error), type(self).bl_idname, {"Replace It": {**given, "replace": True}})
            return {"CANCELLED"}
        context.window_manager.stratalife.preset = preset.name
        self.report({"INFO"}, f"Saved the preset {preset.name}")
        redraw_regions(context)
        return None


class STRATALIFE_OT_save_preset(PresetFileOperator):
    bl_idname = "stratalife.save_preset"
    bl_label = "Save Preset"
    bl_description = "Save the figure, its look, its camera angle and its shots as a preset of your own"
    needs_figure = True

    name: name_property()  # type: ignore[valid-type]
    about: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Description", description="A line that says what it shows", options={"SKIP_SAVE"}
    )
    replace: replace_property()  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        figure = self.figure(context)
        name, preset = get_figure_preset(figure)
        self.about = self.about or preset.description
        if self.name:
            return self.execute(context)
        self.name = find_free_name(name, get_catalog())
        return context.window_manager.invoke_props_dialog(self, width=380, confirm_text="Save")

    def store(self, context: Any) -> Preset:
        figure, scene = self.figure(context), context.scene
        recipe = replace(read_scene_recipe(figure, scene), description=self.about)
        shown = figure.last if recipe.playback.still < 0 else figure.generation
        picture = draw_thumbnail(recipe, figure.history().until(shown))
        preset = save_preset(self.name, recipe, write_png(picture), self.replace)
        remember_preset(figure, preset.name, recipe)
        if Draft(figure).edits:
            self.warn("Edits that wait for Restart or Commit are not in the preset")
        return preset


class STRATALIFE_OT_rename_preset(PresetFileOperator):
    bl_idname = "stratalife.rename_preset"
    bl_label = "Rename Preset"
    bl_description = "Give this preset of yours another name"

    preset: preset_property()  # type: ignore[valid-type]
    name: name_property()  # type: ignore[valid-type]
    replace: replace_property()  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        self.name = self.preset = get_chosen_preset(context, self.preset).name
        return context.window_manager.invoke_props_dialog(self, width=380, confirm_text="Rename")

    def store(self, context: Any) -> Preset:
        old = get_chosen_preset(context, self.preset).name
        preset = rename_preset(old, self.name, self.replace)
        for figure in find_figures(each for each in bpy.data.objects if not each.library):
            if get_figure_preset(figure)[0] == old:
                remember_preset(figure, preset.name, get_figure_preset(figure)[1])
        return preset


class STRATALIFE_OT_delete_preset(BaseOperator):
    bl_idname = "stratalife.delete_preset"
    bl_label = "Delete Preset"
    bl_description = "Delete this preset of yours. Figures made from it stay as they are"
    bl_options: set[Any] = set()
    needs_figure = False

    preset: preset_property()  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        title = f"Delete {get_chosen_preset(context, self.preset).name!r}? This cannot be undone."
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Delete", translate=False)

    def act(self, context: Any) -> None:
        delete_preset(get_chosen_preset(context, self.preset).name)
        context.window_manager.stratalife.preset = next(iter(get_catalog().presets))


class STRATALIFE_OT_import_preset(PresetFileOperator, FileOperator):
    bl_idname = "stratalife.import_preset"
    bl_label = "Import Preset"
    bl_description = "Add a recipe file to your presets. It is read as data, and never executed"

    filepath: path_property("The .toml file")  # type: ignore[valid-type]
    replace: replace_property()  # type: ignore[valid-type]

    def store(self, context: Any) -> Preset:
        name, recipe, _ = read_preset(self.path)
        if name in get_catalog().presets and get_catalog().presets[name].built_in:
            name = find_free_name(name, get_catalog())
        return save_preset(name, recipe, write_png(run_and_draw_thumbnail(recipe)), self.replace)


class STRATALIFE_OT_export_preset(FileOperator):
    bl_idname = "stratalife.export_preset"
    bl_label = "Export Preset"
    bl_description = "Save this preset as a .toml file, to share or to use on the command line"
    bl_options: set[Any] = set()
    needs_figure = False

    preset: preset_property()  # type: ignore[valid-type]
    filepath: path_property("The .toml file")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        return get_chosen_preset(context, self.preset).path.name

    def act(self, context: Any) -> None:
        name, recipe, _ = get_chosen_preset(context, self.preset)
        check_output(self.path, ".toml")
        write_text(self.path, format_preset(name, recipe))
        self.report({"INFO"}, f"Wrote {self.path.name}")
