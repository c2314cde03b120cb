"""Operators that make a figure, or start one again."""

from typing import Any, ClassVar

import bpy

from ...engine.randomness import next_seed
from ...recipe.presets.catalog import load_recipe
from ...recipe.worlds.registry import WORLD_TYPES
from ...recipe.worlds.world_type import Feature, WorldType
from ...scene.figure.data import FigureData, compute_figure_data
from ...scene.figure.figure import Figure, find_figures
from ...scene.film.film import Film
from ...scene.presets import read_scene_recipe, remember_preset
from ...scene.stage.arrangement import hide_startup_cube, is_startup_scene, place_figure
from ...scene.stage.camera import aim_camera, is_camera_unmoved
from ...scene.stage.setup import match_stage_to_look, set_up_stage
from ...tasks import Task
from ..context import activate_object, get_active_figure
from ..properties.draft import Draft
from .base import BaseOperator
from .tasks import TaskOperator
from .view import look_through_camera


def add_figure(operator: BaseOperator, context: Any, data: FigureData, preset: str = "Untitled") -> Figure:
    """Add a figure at generation 0, where it can be seen."""
    scene = context.scene
    untouched = is_startup_scene(scene)
    figure = Figure.create(data)
    place_figure(figure, scene)
    activate_object(context, figure.object)
    figure.show(0)
    if untouched:
        hidden = hide_startup_cube(scene)
        operator.report({"INFO"}, "Staged the scene" + (" and hid the startup cube" if hidden else ""))
        set_up_stage(scene, [figure])
    if is_camera_unmoved(scene):
        aim_camera(scene, [figure])
        match_stage_to_look(scene, figure)
        look_through_camera(context, figure)
    remember_preset(figure, preset, read_scene_recipe(figure, scene))
    return figure


def restart_figure(context: Any, figure: Figure, data: FigureData) -> None:
    film = Film(figure, context.scene)
    if not film.edited:
        # Its keys follow cells that are about to go.
        film.clear()
    figure.replace_history(data)
    Draft(figure).discard()
    figure.show(0)


class _New(TaskOperator):
    """Reseeds the active figure if it is of this world, and otherwise adds one."""

    world_type: ClassVar[WorldType]
    needs_figure = False

    def work(self, context: Any) -> Task[FigureData]:
        figure = self._reseeded(context)
        if figure:
            figure.check_editable()
            draft = Draft(figure)
            return compute_figure_data(
                draft.afresh(draft.edits.get("run.seed", next_seed(figure.stored_recipe.run.seed)))
            )
        recipe = load_recipe(self.world_type.default_preset)
        seed = recipe.run.seed
        while any(
            (each.world_type, each.stored_recipe.run.seed) == (self.world_type, seed)
            for each in find_figures(context.scene.objects)
        ):
            seed = next_seed(seed)
        return compute_figure_data(recipe.updated({"run.seed": seed}))

    def conclude(self, context: Any, result: FigureData) -> None:
        if figure := self._reseeded(context):
            restart_figure(context, figure, result)
        else:
            add_figure(self, context, result, self.world_type.default_preset)
        if self.world_type.runs_when_added and self.options.is_invoke and not bpy.app.background:
            operators: Any = bpy.ops
            operators.stratalife.run()

    def _reseeded(self, context: Any) -> Figure | None:
        figure = get_active_figure(context)
        if figure is None or figure.world_type is not self.world_type or self.properties.add:
            return None
        # A board that was sized for a pattern, or drawn on, is not one that random cells should replace.
        return figure if not self.world_type.has(Feature.PATTERNS) or Draft(figure)["start.kind"] == "random" else None


def add_property() -> Any:
    return bpy.props.BoolProperty(
        name="Add", description="Add a figure even if one is active", options={"SKIP_SAVE", "HIDDEN"}
    )


def _make_new_operator(world_type: WorldType) -> type[_New]:
    members = {
        "bl_idname": f"stratalife.new_{world_type.key}",
        "bl_label": world_type.button_label,
        "bl_description": world_type.button_description,
        "world_type": world_type,
        "__annotations__": {"add": add_property()},
    }
    return type(f"STRATALIFE_OT_new_{world_type.key}", (_New,), members)


NEW_OPERATORS = [_make_new_operator(world_type) for world_type in WORLD_TYPES.values()]


class STRATALIFE_OT_restart(TaskOperator):
    bl_idname = "stratalife.restart"
    bl_label = "Restart"
    bl_description = "Run again from generation 0 with these settings. Drawn cells stay unless the start is new"

    def work(self, context: Any) -> Task[FigureData]:
        self.figure(context).check_editable()
        return compute_figure_data(Draft(self.figure(context)).restarted())

    def conclude(self, context: Any, result: FigureData) -> None:
        restart_figure(context, self.figure(context), result)


class STRATALIFE_OT_select_figure(BaseOperator):
    bl_idname = "stratalife.select_figure"
    bl_label = "Select Figure"
    bl_description = "Make this figure active, to see its settings"
    bl_options = {"UNDO", "INTERNAL"}
    needs_figure = False

    name: bpy.props.StringProperty(name="Name", description="The figure's object")  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        activate_object(context, Figure(context.scene.objects.get(self.name)).object)
