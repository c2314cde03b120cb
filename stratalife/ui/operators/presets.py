"""Operators that give a figure a preset or a look."""

from typing import Any

import bpy

from ...recipe.schema.looks import LOOKS
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.run_settings import RUN_SECTIONS
from ...scene.figure.data import FigureData, compute_figure_data
from ...scene.figure.modifier import find_modifier
from ...scene.film.film import Film
from ...scene.presets import (
    adjust_settings,
    apply_recipe,
    apply_scene_settings,
    find_preset_differences,
    get_figure_preset,
    get_look_values,
    read_scene_recipe,
    remember_preset,
)
from ...scene.stage.camera import is_camera_unmoved
from ...tasks import Task
from ..context import get_active_figure, pause_playback
from ..previews.presets import get_chosen_preset, preset_property
from ..properties.draft import Draft
from .base import BaseOperator
from .film import ask_to_replace_keys
from .finders import forget_offers
from .new_figure import add_figure, add_property
from .tasks import TaskOperator
from .view import look_through_camera


class STRATALIFE_OT_apply_preset(TaskOperator):
    bl_idname = "stratalife.apply_preset"
    bl_label = "Apply Preset"
    bl_description = "Give the active figure this preset's cells, look and shots, or add a figure if none is active"
    needs_figure = False

    preset: preset_property()  # type: ignore[valid-type]
    add: add_property()  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        figure = None if self.add else get_active_figure(context)
        if figure is None or find_modifier(figure.object) is None or not Film(figure, context.scene).edited:
            return super().invoke(context, event)
        return ask_to_replace_keys(self, context, event)

    def work(self, context: Any) -> Task[FigureData]:
        pause_playback(context)
        preset = get_chosen_preset(context, self.preset)
        self._name = preset.name
        return compute_figure_data(preset.recipe)

    def conclude(self, context: Any, result: FigureData) -> None:
        scene, figure = context.scene, get_active_figure(context)
        if figure and not self.add:
            apply_recipe(figure, scene, result)
            Draft(figure).discard()
            forget_offers(figure)
        else:
            figure = add_figure(self, context, result)
            apply_scene_settings(figure, scene, result.recipe)
        remember_preset(figure, self._name, read_scene_recipe(figure, scene))
        if is_camera_unmoved(scene):
            look_through_camera(context, figure)


class STRATALIFE_OT_apply_look(BaseOperator):
    bl_idname = "stratalife.apply_look"
    bl_label = "Only Its Look"
    bl_description = "Give the active figure this preset's finish and colours, and keep its cells"

    preset: preset_property()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        figure = self.figure(context)
        adjust_settings(
            figure, context.scene, get_look_values(get_chosen_preset(context, self.preset).recipe, figure.kind)
        )


class STRATALIFE_OT_set_look(BaseOperator):
    bl_idname = "stratalife.set_look"
    bl_label = "Set Look"
    bl_description = "Give the figure a built-in finish and colours"

    look: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Look", description="The look", items=[(name, name.title(), look.about) for name, look in LOOKS.items()]
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return LOOKS[properties.look].about

    def act(self, context: Any) -> None:
        adjust_settings(self.figure(context), context.scene, {"look.name": self.look})


class STRATALIFE_OT_revert_to_preset(TaskOperator):
    bl_idname = "stratalife.revert_to_preset"
    bl_label = "Revert to Preset"
    bl_description = "Go back to what the figure's preset had"

    key: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Setting", description="A key such as view.window. If empty, all that differ", options={"SKIP_SAVE"}
    )

    def work(self, context: Any) -> Task[FigureData | None]:
        figure = self.figure(context)
        figure.check_editable()
        chosen = (
            [get_setting(self.key)] if self.key else find_preset_differences(figure, context.scene, Draft(figure).edits)
        )
        self._values = {each.key: get_figure_preset(figure)[1][each.key] for each in chosen}
        of_run = {key: value for key, value in self._values.items() if get_setting(key).section in RUN_SECTIONS}
        recipe = figure.stored_recipe.updated(of_run)
        return None if recipe == figure.stored_recipe else (yield from figure.compute_change(recipe, 0))

    def conclude(self, context: Any, result: FigureData | None) -> None:
        figure = self.figure(context)
        if result:
            figure.replace_history(result)
        Draft(figure).discard(list(self._values))
        adjust_settings(figure, context.scene, self._values)
