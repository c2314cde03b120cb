"""Operators that make a figure, or start one again."""

from typing import Any, ClassVar

import bpy
from bpy.types import Context, Event, Scene, SpaceView3D

from ...engine.randomness import next_seed
from ...errors import StratalifeError
from ...recipe.presets.catalog import load_recipe
from ...recipe.worlds.registry import WORLD_TYPES
from ...recipe.worlds.world_type import WorldType
from ...scene.figure.data import FigureData, compute_figure_data
from ...scene.figure.figure import Figure, find_figures
from ...scene.film.film import Film
from ...scene.new_scene import use_material_preview
from ...scene.presets import read_scene_recipe, remember_preset
from ...scene.stage.arrangement import place_figure
from ...scene.stage.camera import aim_camera, is_camera_unmoved
from ...scene.stage.setup import find_free_parts, match_stage_to_look, set_up_stage
from ...scene.stage.startup import hide_startup_cube, is_blank_scene
from ...scene.timeline import is_playhead_theirs
from ...tasks import Task
from ..context import activate_object, get_active_figure, is_playing
from ..preferences import should_play_new_figures
from ..properties.draft import Draft
from ..tools import TraceTool
from .base import BaseOperator, OperatorResult
from .tasks import TaskOperator
from .view import look_through_camera


def add_figure(operator: BaseOperator, context: Context, data: FigureData, preset: str = "Untitled") -> Figure:
    """Add a figure at the 3D cursor, and present it."""
    was_blank = is_blank_scene(context.scene)
    figure = Figure.create(data)
    place_figure(figure, context.scene)
    present_new_figure(operator, context, figure, preset, was_blank)
    return figure


def present_new_figure(operator: BaseOperator, context: Context, figure: Figure, preset: str, was_blank: bool) -> None:
    """Make a figure active at its first generation. Stage a scene that was blank, and aim a camera that is unmoved."""
    scene = context.scene
    activate_object(context, figure.object)

    figure.playback.show_unless_theirs(scene, figure.first_generation)
    if was_blank:
        _stage_blank_scene(operator, scene, figure)
    if is_camera_unmoved(scene):
        aim_camera(scene, [figure])
        match_stage_to_look(scene, figure)
        look_through_camera(context, figure)
    remember_preset(figure, preset, read_scene_recipe(figure, scene))


def _stage_blank_scene(operator: BaseOperator, scene: Scene, figure: Figure) -> None:
    """Hide the startup cube, and stage the scene unless the user has begun on a camera or a world of their own."""
    cube_note = " and hid the startup cube" if hide_startup_cube() else ""
    parts = find_free_parts(scene)
    if {"camera", "background"} <= parts:
        set_up_stage(scene, [figure], parts=parts)
        operator.report({"INFO"}, f"Set up the camera and the background{cube_note}")
    else:
        operator.report(
            {"INFO"},
            f"Added {figure.object.name}{cube_note}. Set Up Camera and Render, under Output, gives the finished look",
        )


def start_playing(context: Context, figure: Figure, was_blank: bool) -> None:
    """Run a figure that the user has just added. In a scene that was blank, also show its look and await a click."""
    if not should_play_new_figures(context) or is_playhead_theirs(context.scene):
        return
    # Blender's outline of a selected figure would hide the look, and a volume altogether.
    figure.object.select_set(False)
    if was_blank and isinstance(context.space_data, SpaceView3D):
        use_material_preview(context.space_data)
        bpy.ops.wm.tool_set_by_id(name=TraceTool.bl_idname)
    bpy.ops.stratalife.run()  # type: ignore[attr-defined]


def restart_figure(context: Context, figure: Figure, data: FigureData) -> None:
    """Replace the figure's history, drop its unapplied edits and show its first generation."""
    film = Film(figure, context.scene)
    if not film.is_edited:
        # The film's keyframes follow cells of the history that is being replaced.
        film.clear()
    figure.replace_history(data)
    Draft(figure).discard()
    if figure.first_generation and not figure.playback.is_edited:
        figure.set_speed(figure.playback.speed)
    figure.playback.show_unless_theirs(context.scene, figure.first_generation)


class _NewFigureOperator(TaskOperator):
    """Adds a figure. From a script without `add`, it reseeds an active one of this world whose start is random."""

    world_type: ClassVar[WorldType]
    needs_figure = False

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if not self.properties.is_property_set("add"):
            self.add = True
        return super().invoke(context, event)

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self._find_figure_to_reseed(context)
        if figure:
            figure.check_editable()
            draft = Draft(figure)
            seed = draft.edits.get("run.seed", next_seed(figure.stored_recipe.run.seed))
            return compute_figure_data(draft.make_fresh_recipe(seed))

        recipe = load_recipe(self.world_type.default_preset)
        figures = find_figures(context.scene.objects)
        used_seeds = {other.stored_recipe.run.seed for other in figures if other.world_type is self.world_type}
        seed = recipe.run.seed
        while seed in used_seeds:
            seed = next_seed(seed)
        return compute_figure_data(recipe.updated({"run.seed": seed}))

    def apply_result(self, context: Context, result: FigureData) -> None:
        was_blank = is_blank_scene(context.scene)
        if figure := self._find_figure_to_reseed(context):
            restart_figure(context, figure, result)
        else:
            add_figure(self, context, result, self.world_type.default_preset)
        if self.options.is_invoke and (was_blank or self.world_type.runs_when_added):
            start_playing(context, self.get_figure(context), was_blank)

    def _find_figure_to_reseed(self, context: Context) -> Figure | None:
        figure = get_active_figure(context)
        if figure is None or figure.world_type is not self.world_type or self.properties.add:
            return None
        return figure if Draft(figure)["start.kind"] == "random" else None


def add_property() -> Any:
    return bpy.props.BoolProperty(
        name="Add", description="Add a figure even if one is active", options={"SKIP_SAVE", "HIDDEN"}
    )


def _make_new_operator(world_type: WorldType) -> type[_NewFigureOperator]:
    """Return the operator class for one world, such as `STRATALIFE_OT_new_sphere`."""
    namespace = {
        "bl_idname": f"stratalife.new_{world_type.key}",
        "bl_label": world_type.button_label,
        "bl_description": world_type.button_description,
        "world_type": world_type,
        "__annotations__": {"add": add_property()},
    }
    return type(f"STRATALIFE_OT_new_{world_type.key}", (_NewFigureOperator,), namespace)


NEW_OPERATORS = [_make_new_operator(world_type) for world_type in WORLD_TYPES.values()]


class STRATALIFE_OT_restart(TaskOperator):
    bl_idname = "stratalife.restart"
    bl_label = "Restart"
    bl_description = (
        "Apply these settings, and start again from generation 0. Drawn cells stay unless the kind of start has changed"
    )

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        figure.check_editable()
        return compute_figure_data(Draft(figure).make_restart_recipe())

    def apply_result(self, context: Context, result: FigureData) -> None:
        restart_figure(context, self.get_figure(context), result)


class STRATALIFE_OT_reseed(TaskOperator):
    bl_idname = "stratalife.reseed"
    bl_label = "New Seed"
    bl_description = "Start this figure again with other random cells. Its look, and a start of your own, are kept"

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        figure.check_editable()
        return compute_figure_data(Draft(figure).make_reseeded_recipe(next_seed(figure.stored_recipe.run.seed)))

    def apply_result(self, context: Context, result: FigureData) -> None:
        figure = self.get_figure(context)
        generation = figure.generation
        restart_figure(context, figure, result)
        if not is_playing(context):
            figure.playback.show_unless_theirs(context.scene, min(generation, figure.last_generation))


class STRATALIFE_OT_select_figure(BaseOperator):
    bl_idname = "stratalife.select_figure"
    bl_label = "Select Figure"
    bl_description = "Make this figure active, to see its settings"
    bl_options = {"UNDO", "INTERNAL"}
    needs_figure = False

    name: bpy.props.StringProperty(name="Name", description="The figure's object")  # type: ignore[valid-type]

    def execute(self, context: Context) -> OperatorResult:
        if self.name not in context.scene.objects:
            raise StratalifeError(f"This scene has no object named {self.name!r}.")
        activate_object(context, Figure(context.scene.objects[self.name]).object)
        return {"FINISHED"}


CLASSES = (*NEW_OPERATORS, STRATALIFE_OT_restart, STRATALIFE_OT_reseed, STRATALIFE_OT_select_figure)
