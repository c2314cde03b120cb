"""Operators that edit a film's list of shots, and write its keyframes."""

from typing import Any

import bpy
from bpy.types import Context, Event, OperatorProperties

from ...errors import StratalifeError
from ...recipe.presets.catalog import load_recipe
from ...recipe.schema.scene_settings import SHOTS
from ...scene.editing.change import change_figure
from ...scene.film.film import Film
from ..context import pause_playback
from ..properties import get_properties
from .base import BaseOperator, OperatorResult
from .view import look_through_camera


def ask_to_replace_keys(operator: BaseOperator, context: Context, event: Event) -> OperatorResult:
    """Ask whether to replace the user's keyframes, and execute the operator if so."""
    question = "Replace Your Keyframes on the Figure and the Film Camera?"
    return context.window_manager.invoke_confirm(operator, event, title=question, confirm_text="Replace")


def _index_property() -> Any:
    return bpy.props.IntProperty(name="Index", description="The shot's place in the list, from 0", min=0)


class _ShotListOperator(BaseOperator):
    """Edits the list of shots and keys the film again. It asks first if the user has edited the keyframes."""

    def edit_shots(self, shots: list[dict[str, Any]]) -> None:
        """Change the list in place."""
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if Film(self.get_figure(context), context.scene).replaces_edits:
            return ask_to_replace_keys(self, context, event)
        return self.execute(context)

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        shots = list(figure.object_settings["film.shots"])
        if getattr(self.properties, "index", -1) >= len(shots):
            raise StratalifeError(f"There is no shot {self.properties.index}: the film has {len(shots)}.")
        self.edit_shots(shots)
        pause_playback(context)
        change_figure(figure, {"film.shots": shots}, has_film=bool(shots))
        if context.scene.camera:
            look_through_camera(context, figure)
        return {"FINISHED"}


class STRATALIFE_OT_add_shot(_ShotListOperator):
    bl_idname = "stratalife.add_shot"
    bl_label = "Add Shot"
    bl_description = "Add a shot to the film, and animate the camera and the figure"

    shot: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Shot",
        description="The shot",
        items=[(name, name.title(), description) for name, (_, description) in SHOTS.items()],
    )

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return f"{SHOTS[properties.shot][1]}. Adds it to the film, and animates the camera and the figure"

    def edit_shots(self, shots: list[dict[str, Any]]) -> None:
        get_properties(bpy.context.window_manager).shot_index = len(shots)
        shots.append({"shot": self.shot})


class STRATALIFE_OT_remove_shot(_ShotListOperator):
    bl_idname = "stratalife.remove_shot"
    bl_label = "Remove Shot"
    bl_description = "Take this shot out of the film. With none left, the figure plays its generations again"

    index: _index_property()  # type: ignore[valid-type]

    def edit_shots(self, shots: list[dict[str, Any]]) -> None:
        del shots[self.index]


class STRATALIFE_OT_move_shot(_ShotListOperator):
    bl_idname = "stratalife.move_shot"
    bl_label = "Move Shot Up"
    bl_description = "Play this shot before the one above it"

    index: _index_property()  # type: ignore[valid-type]

    def edit_shots(self, shots: list[dict[str, Any]]) -> None:
        shots.insert(max(self.index - 1, 0), shots.pop(self.index))


class STRATALIFE_OT_open_shot(BaseOperator):
    bl_idname = "stratalife.open_shot"
    bl_label = "Open Shot"
    bl_description = "Show this shot's caption and camera settings below the list"
    bl_options = {"INTERNAL"}

    index: _index_property()  # type: ignore[valid-type]

    def execute(self, context: Context) -> OperatorResult:
        get_properties(context.window_manager).shot_index = self.index
        return {"FINISHED"}


class STRATALIFE_OT_tell_story(_ShotListOperator):
    bl_idname = "stratalife.tell_story"
    bl_label = "Make a 30-Second Film"
    bl_description = "Replace the shots with a film that grows the figure, traces an ancestry and dives inside"

    def edit_shots(self, shots: list[dict[str, Any]]) -> None:
        shots[:] = load_recipe("story").film.shots


class STRATALIFE_OT_key_film(_ShotListOperator):
    bl_idname = "stratalife.key_film"
    bl_label = "Update Animation"
    bl_description = "Write the shots' keyframes again, after you have moved the figure or the camera"

    def edit_shots(self, shots: list[dict[str, Any]]) -> None:
        """Keep the list as it is."""


class STRATALIFE_OT_clear_film(_ShotListOperator):
    bl_idname = "stratalife.clear_film"
    bl_label = "Remove Animation"
    bl_description = (
        "Remove the film's keyframes and its camera. The list of shots stays, and so does anything that you added"
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if Film(self.get_figure(context), context.scene).is_edited:
            return ask_to_replace_keys(self, context, event)
        return self.execute(context)

    def execute(self, context: Context) -> OperatorResult:
        change_figure(self.get_figure(context), has_film=False)
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_add_shot,
    STRATALIFE_OT_remove_shot,
    STRATALIFE_OT_move_shot,
    STRATALIFE_OT_open_shot,
    STRATALIFE_OT_tell_story,
    STRATALIFE_OT_key_film,
    STRATALIFE_OT_clear_film,
)
