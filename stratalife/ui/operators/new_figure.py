"""Operators that make a figure, or start one again."""

from typing import ClassVar

import bpy
from bpy.types import Context, Scene, SpaceView3D

from ...engine.randomness import next_seed
from ...errors import StratalifeError
from ...recipe.presets.catalog import load_recipe
from ...recipe.worlds.registry import WORLD_TYPES
from ...recipe.worlds.world_type import WorldType
from ...scene.blender.timeline import is_playhead_theirs
from ...scene.editing.change import change_figure, create_figure
from ...scene.editing.data import FigureData, compute_figure_data
from ...scene.editing.playhead import show_unless_theirs
from ...scene.editing.presets import remember_preset
from ...scene.editing.props import add_props, remove_props
from ...scene.editing.scene_recipe import read_scene_recipe
from ...scene.figure.figure import Figure, find_figures
from ...scene.stage.arrangement import place_figure
from ...scene.stage.camera import aim_camera, is_camera_unmoved
from ...scene.stage.setup import find_free_parts, match_stage_to_look, set_up_stage
from ...scene.stage.startup import hide_startup_cube, is_blank_scene
from ...tasks import Task
from ..context import activate_object, is_playing
from ..material_preview import begin_material_preview
from ..preferences import should_play_new_figures
from ..properties.draft import Draft
from ..tools import TraceTool
from ..worlds.registry import INTERFACES
from ..worlds.world_interface import WorldInterface
from .base import BaseOperator, OperatorResult
from .tasks import TaskOperator
from .view import look_through_camera


def add_figure(operator: BaseOperator, context: Context, data: FigureData, preset: str = "Untitled") -> Figure:
    """Add a figure at the 3D cursor, and present it."""
    was_blank = is_blank_scene(context.scene)
    figure = create_figure(data)
    place_figure(figure, context.scene)
    add_props(figure)
    present_new_figure(operator, context, figure, preset, was_blank)
    return figure


def present_new_figure(operator: BaseOperator, context: Context, figure: Figure, preset: str, was_blank: bool) -> None:
    """Make a figure active at its first generation. Stage a scene that was blank, and aim a camera that is unmoved."""
    scene = context.scene
    activate_object(context, figure.object)

    show_unless_theirs(figure, figure.first_generation)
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


def show_look(context: Context, figure: Figure, may_switch_shading: bool = True) -> None:
    # Blender's outline of a selected figure would hide the look, and a volume altogether.
    figure.object.select_set(False)
    if may_switch_shading and should_play_new_figures(context) and isinstance(context.space_data, SpaceView3D):
        begin_material_preview(context.space_data)


def start_playing(context: Context, figure: Figure, was_blank: bool) -> None:
    """Run a figure that the user has just added. In a scene that was blank, also show its look and await a click."""
    if not should_play_new_figures(context) or is_playhead_theirs(context.scene):
        return
    show_look(context, figure, was_blank)
    if was_blank and isinstance(context.space_data, SpaceView3D):
        bpy.ops.wm.tool_set_by_id(name=TraceTool.bl_idname)
    bpy.ops.stratalife.run()  # type: ignore[attr-defined]


def restart_figure(figure: Figure, data: FigureData) -> None:
    """Replace the figure's history, drop its unapplied edits and show its first generation."""
    is_reshaped = data.recipe.world.shape != figure.stored_recipe.world.shape
    if is_reshaped:
        remove_props(figure)
    change_figure(figure, data=data)
    if is_reshaped:
        add_props(figure)
    Draft(figure).discard()
    show_unless_theirs(figure, figure.first_generation)


class _NewFigureOperator(TaskOperator):
    world_type: ClassVar[WorldType]
    interface: ClassVar[WorldInterface]
    needs_figure = False

    def make_task(self, context: Context) -> Task[FigureData]:
        recipe = load_recipe(self.world_type.default_preset)
        figures = find_figures(context.scene.objects)
        used_seeds = {other.stored_recipe.run.seed for other in figures if other.world_type is self.world_type}
        seed = recipe.run.seed
        while seed in used_seeds:
            seed = next_seed(seed)
        return compute_figure_data(recipe.updated({"run.seed": seed}))

    def apply_result(self, context: Context, result: FigureData) -> None:
        was_blank = is_blank_scene(context.scene)
        figure = add_figure(self, context, result, self.world_type.default_preset)
        if self.options.is_invoke and (was_blank or self.interface.runs_when_added):
            start_playing(context, figure, was_blank)


def _make_new_operator(world_type: WorldType) -> type[_NewFigureOperator]:
    """Return the operator class for one world, such as `STRATALIFE_OT_new_sphere`."""
    interface = INTERFACES[world_type.key]
    namespace = {
        "bl_idname": f"stratalife.new_{world_type.key}",
        "bl_label": interface.button_label,
        "bl_description": interface.button_description,
        "world_type": world_type,
        "interface": interface,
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
        restart_figure(self.get_figure(context), result)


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
        restart_figure(figure, result)
        if not is_playing(context):
            show_unless_theirs(figure, min(generation, figure.last_generation))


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
