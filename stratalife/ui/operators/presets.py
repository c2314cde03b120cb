"""Operators that give a figure a preset or a look."""

import bpy
from bpy.types import Context, Event, OperatorProperties

from ...recipe.presets.catalog import load_recipe
from ...recipe.schema.features import Feature
from ...recipe.schema.looks import LOOKS
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.run_settings import RUN_SECTIONS
from ...scene.editing.change import change_figure
from ...scene.editing.data import FigureData, compute_figure_data
from ...scene.editing.influences import update_influences
from ...scene.editing.masking import check_maskable
from ...scene.editing.on_objects import add_mask
from ...scene.editing.overgrowing import compute_other_growth, compute_overgrowth, overgrows
from ...scene.editing.presets import (
    apply_recipe,
    apply_scene_settings,
    find_preset_differences,
    get_figure_preset,
    get_look_values,
    remember_preset,
)
from ...scene.editing.props import get_their_object
from ...scene.editing.runs import compute_change
from ...scene.editing.scene_recipe import read_scene_recipe
from ...scene.figure.figure import Figure, find_figures
from ...scene.film.film import Film
from ...scene.stage.camera import is_camera_unmoved
from ...scene.stage.startup import is_blank_scene
from ...scene.storage.inputs import clear_missing_data_names, find_modifier
from ...tasks import Task
from ..context import get_active_figure, pause_playback
from ..previews.presets import get_chosen_preset, make_preset_property
from ..properties.draft import Draft
from .base import BaseOperator, OperatorResult
from .film import ask_to_replace_keys
from .finders import forget_offers
from .new_figure import add_figure, show_look
from .overgrow import get_object_to_overgrow, list_points_in_view, present_overgrowth
from .tasks import TaskOperator
from .view import look_through_camera

_TITLE_PRESET = "in-and-out"


class STRATALIFE_OT_apply_preset(TaskOperator):
    bl_idname = "stratalife.apply_preset"
    bl_label = "Apply Preset"
    bl_description = "Give the active figure this preset's cells, look and shots, or add a figure if none is active"
    needs_figure = False

    preset: make_preset_property()  # type: ignore[valid-type]
    add: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Add", description="Add a figure even if one is active", options={"SKIP_SAVE", "HIDDEN"}
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if self._replaces_edited_keys(context):
            return ask_to_replace_keys(self, context, event)
        return super().invoke(context, event)

    def _replaces_edited_keys(self, context: Context) -> bool:
        """Return whether the figure has edited keys, or the preset's film would replace another that has."""
        active = None if self.add else get_active_figure(context)
        has_shots = bool(get_chosen_preset(context, self.preset).recipe.film.shots)
        for figure in find_figures(context.scene.objects):
            if find_modifier(figure.object) is not None:
                film = Film(figure, context.scene)
                is_replaced = (active is not None and figure.object == active.object) or (has_shots and film.is_keyed)
                if is_replaced and film.is_edited:
                    return True
        return False

    def make_task(self, context: Context) -> Task[FigureData]:
        pause_playback(context)
        preset = get_chosen_preset(context, self.preset)
        self._preset_name = preset.name
        figure = None if self.add else get_active_figure(context)
        self._owner = None
        if overgrows(preset.recipe) and not is_blank_scene(context.scene):
            self._owner = get_their_object(figure) if figure else get_object_to_overgrow(context)
        if self._owner is None:
            return compute_figure_data(preset.recipe)
        if figure:
            check_maskable(self._owner, figure if figure.world_type.has(Feature.MASK) else None)
            return compute_other_growth(figure, preset.recipe, self._owner)
        return compute_overgrowth(preset.recipe, self._owner, list_points_in_view(context, self._owner))

    def apply_result(self, context: Context, result: FigureData) -> None:
        scene = context.scene
        figure = get_active_figure(context)
        if figure and not self.add:
            apply_recipe(figure, scene, result)
            Draft(figure).discard()
            forget_offers(figure)
            if self._owner:
                # A board has had a place of its own on the object.
                figure.object.matrix_world = self._owner.matrix_world
                add_mask(figure, self._owner)
                update_influences([figure.object])
        elif self._owner:
            figure = present_overgrowth(self, context, result, self._owner, self._preset_name)
        else:
            figure = add_figure(self, context, result)
            apply_scene_settings(figure, scene, result.recipe)
        _present_preset(context, figure, self._preset_name)


class STRATALIFE_OT_new_title(TaskOperator):
    bl_idname = "stratalife.new_title"
    bl_label = "New Title"
    bl_description = "Add words or a logo that Life forms from an empty frame, holds, and dissolves"
    needs_figure = False

    def make_task(self, context: Context) -> Task[FigureData]:
        pause_playback(context)
        return compute_figure_data(load_recipe(_TITLE_PRESET))

    def apply_result(self, context: Context, result: FigureData) -> None:
        was_blank = is_blank_scene(context.scene)
        figure = add_figure(self, context, result)
        apply_scene_settings(figure, context.scene, result.recipe)
        _present_preset(context, figure, _TITLE_PRESET)
        if self.options.is_invoke and was_blank:
            show_look(context, figure)


def _present_preset(context: Context, figure: Figure, name: str) -> None:
    remember_preset(figure, name, read_scene_recipe(figure, context.scene))
    if is_camera_unmoved(context.scene):
        look_through_camera(context, figure)


class STRATALIFE_OT_apply_look(BaseOperator):
    bl_idname = "stratalife.apply_look"
    bl_label = "Apply Look Only"
    bl_description = "Give the active figure this preset's finish and colours, and keep its cells"

    preset: make_preset_property()  # type: ignore[valid-type]

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        preset = get_chosen_preset(context, self.preset)
        change_figure(figure, clear_missing_data_names(get_look_values(preset.recipe, figure.kind)))
        return {"FINISHED"}


class STRATALIFE_OT_set_look(BaseOperator):
    bl_idname = "stratalife.set_look"
    bl_label = "Set Look"
    bl_description = "Give the figure a built-in finish and colours"

    look: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Look", description="The look", items=[(name, name.title(), look.about) for name, look in LOOKS.items()]
    )

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return LOOKS[properties.look].about

    def execute(self, context: Context) -> OperatorResult:
        change_figure(self.get_figure(context), {"look.name": self.look})
        return {"FINISHED"}


class STRATALIFE_OT_revert_to_preset(TaskOperator):
    bl_idname = "stratalife.revert_to_preset"
    bl_label = "Revert to Preset"
    bl_description = "Go back to what the figure's preset had"

    key: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Setting", description="A key such as view.window. If empty, all that differ", options={"SKIP_SAVE"}
    )

    def make_task(self, context: Context) -> Task[FigureData | None]:
        figure = self.get_figure(context)
        figure.check_editable()
        if self.key:
            settings = [get_setting(self.key)]
        else:
            settings = list(find_preset_differences(figure, context.scene, Draft(figure).edits))
        _, preset_recipe = get_figure_preset(figure)
        self._values = clear_missing_data_names({setting.key: preset_recipe[setting.key] for setting in settings})

        run_values = {key: value for key, value in self._values.items() if get_setting(key).section in RUN_SECTIONS}
        recipe = figure.stored_recipe.updated(run_values)
        if recipe == figure.stored_recipe:
            return None
        return (yield from compute_change(figure, recipe, 0))

    def apply_result(self, context: Context, result: FigureData | None) -> None:
        figure = self.get_figure(context)
        change_figure(figure, self._values, result)
        Draft(figure).discard(list(self._values))


CLASSES = (
    STRATALIFE_OT_new_title,
    STRATALIFE_OT_apply_preset,
    STRATALIFE_OT_apply_look,
    STRATALIFE_OT_set_look,
    STRATALIFE_OT_revert_to_preset,
)
