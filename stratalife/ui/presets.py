"""Operators that give a figure a preset or a look."""

from typing import Any

import bpy

from ..recipe.looks import LOOKS
from ..recipe.schema import setting
from ..recipe.sections.run import RUN_SECTIONS
from ..scene.camera import camera_is_as_staged
from ..scene.computing import Computed, computing
from ..scene.film import Film
from ..scene.mounting import find_modifier
from ..scene.presetting import (
    adjust,
    apply_recipe,
    differences,
    look_of,
    present_recipe,
    preset_of,
    recipe_in_scene,
    remember_preset,
)
from ..work import Work
from .base import Operator
from .browser import chosen_preset, preset_property
from .context import active_figure, pause
from .creating import add_figure, add_property
from .drafts import Draft
from .filming import ask_to_replace_keys
from .finding import forget_offers
from .viewing import look_through_camera
from .working import LongOperator


class ApplyPreset(LongOperator):
    bl_idname = "stratalife.apply_preset"
    bl_label = "Apply Preset"
    bl_description = "Give the active figure this preset's cells, look and shots, or add a figure if none is active"
    needs_figure = False

    preset: preset_property()  # type: ignore[valid-type]
    add: add_property()  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> Any:
        figure = None if self.add else active_figure(context)
        if figure is None or find_modifier(figure.object) is None or not Film(figure, context.scene).edited:
            return super().invoke(context, event)
        return ask_to_replace_keys(self, context, event)

    def work(self, context: Any) -> Work[Computed]:
        pause(context)
        preset = chosen_preset(context, self.preset)
        self._name = preset.name
        return computing(preset.recipe)

    def conclude(self, context: Any, result: Computed) -> None:
        scene, figure = context.scene, active_figure(context)
        if figure and not self.add:
            apply_recipe(figure, scene, result)
            Draft(figure).discard()
            forget_offers(figure)
        else:
            figure = add_figure(self, context, result)
            present_recipe(figure, scene, result.recipe)
        remember_preset(figure, self._name, recipe_in_scene(figure, scene))
        if camera_is_as_staged(scene):
            look_through_camera(context, figure)


class ApplyLook(Operator):
    bl_idname = "stratalife.apply_look"
    bl_label = "Only Its Look"
    bl_description = "Give the active figure this preset's finish and colours, and keep its cells"

    preset: preset_property()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        figure = self.figure(context)
        adjust(figure, context.scene, look_of(chosen_preset(context, self.preset).recipe, figure.kind))


class SetLook(Operator):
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
        adjust(self.figure(context), context.scene, {"look.name": self.look})


class RevertToPreset(LongOperator):
    bl_idname = "stratalife.revert_to_preset"
    bl_label = "Revert to Preset"
    bl_description = "Go back to what the figure's preset had"

    key: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Setting", description="A key such as view.window. If empty, all that differ", options={"SKIP_SAVE"}
    )

    def work(self, context: Any) -> Work[Computed | None]:
        figure = self.figure(context)
        figure.check_editable()
        chosen = [setting(self.key)] if self.key else differences(figure, context.scene, Draft(figure).edits)
        self._values = {each.key: preset_of(figure)[1][each.key] for each in chosen}
        of_run = {key: value for key, value in self._values.items() if setting(key).section in RUN_SECTIONS}
        recipe = figure.stored.updated(of_run)
        return None if recipe == figure.stored else (yield from figure.changing(recipe, 0))

    def conclude(self, context: Any, result: Computed | None) -> None:
        figure = self.figure(context)
        if result:
            figure.replace(result)
        Draft(figure).discard(list(self._values))
        adjust(figure, context.scene, self._values)
