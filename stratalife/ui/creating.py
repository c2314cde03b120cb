"""Operators that make a figure, run it again, and stage it."""

from typing import Any

import bpy

from ..engine.chance import next_seed
from ..recipe.presets import load_recipe
from ..scene.figure import Computed, Figure, computing, figures_in
from ..scene.output import show_look
from ..scene.placing import hide_startup_cube, is_untouched, place
from ..scene.staging import is_staged, stage
from ..work import Work
from .base import LongOperator, Operator, activate, active_figure
from .properties import draft, drafted_recipe, drop_draft


class NewSphere(LongOperator):
    bl_idname = "stratalife.new_sphere"
    bl_label = "New Sphere"
    bl_description = "Start Life on a sphere from new random cells. An active figure is reseeded and keeps its look"
    needs_figure = False

    add: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Add", description="Add a figure even if one is active", options={"SKIP_SAVE", "HIDDEN"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Add a figure that plays Life on a sphere" if properties.add else cls.bl_description

    def work(self, context: Any) -> Work[Computed]:
        figure = None if self.add else active_figure(context)
        if figure is None:
            recipe = load_recipe()
            seed, taken = recipe.run.seed, {each.stored.run.seed for each in figures_in(context.scene.objects)}
            while seed in taken:
                seed = next_seed(seed)
            return computing(recipe.updated({"run.seed": seed}))
        figure.check_editable()
        seed = draft(figure).get("run.seed", next_seed(figure.stored.run.seed))
        return computing(drafted_recipe(figure).updated({"run.seed": seed}))

    def conclude(self, context: Any, result: Computed) -> None:
        figure = None if self.add else active_figure(context)
        if figure is None:
            figure = self._add(context, result)
        else:
            _rerun(figure, result)
        if len(figures_in(context.scene.objects)) == 1:
            figure.show(0)

    def _add(self, context: Any, computed: Computed) -> Figure:
        scene = context.scene
        untouched = is_untouched(scene)
        figure = Figure.create(computed)
        place(figure, scene)
        activate(context, figure)
        if untouched:
            hidden = hide_startup_cube(scene)
            _stage(context, [figure])
            self.report({"INFO"}, "Staged the scene" + (" and hid the startup cube" if hidden else ""))
        return figure


class Rerun(LongOperator):
    bl_idname = "stratalife.rerun"
    bl_label = "Apply"
    bl_description = "Run again with these World settings, without a new seed"

    def work(self, context: Any) -> Work[Computed]:
        self.figure(context).check_editable()
        return computing(drafted_recipe(self.figure(context)))

    def conclude(self, context: Any, result: Computed) -> None:
        _rerun(self.figure(context), result)


class SelectFigure(Operator):
    bl_idname = "stratalife.select_figure"
    bl_label = "Select Figure"
    bl_description = "Make this figure active, to see its settings"
    bl_options = {"UNDO", "INTERNAL"}
    needs_figure = False

    name: bpy.props.StringProperty(name="Name", description="The figure's object")  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        activate(context, Figure(context.scene.objects.get(self.name)))


class StageScene(Operator):
    bl_idname = "stratalife.stage_scene"
    bl_label = "Stage Scene"
    bl_description = (
        "Set up a camera, background, colour management and glow for the selected figures, "
        "so that F12 gives the finished picture. Nothing is deleted"
    )

    def act(self, context: Any) -> None:
        _stage(context, figures_in(context.selected_objects) or [self.figure(context)])


class ShowLook(Operator):
    bl_idname = "stratalife.show_look"
    bl_label = "Show the Look"
    bl_description = (
        "Switch this viewport to Material Preview with the scene's world and no grid. Solid shading hides the look"
    )
    needs_figure = False

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.space_data is not None and context.space_data.type == "VIEW_3D"

    def act(self, context: Any) -> None:
        show_look(context.space_data)
        if not is_staged(context.scene):
            self.report({"INFO"}, "Stage Scene adds the dark background and the true colours")


def _rerun(figure: Figure, computed: Computed) -> None:
    figure.replace(computed)
    drop_draft(figure)


def _stage(context: Any, figures: list[Figure]) -> None:
    stage(context.scene, figures)
    view = getattr(context.space_data, "region_3d", None)
    if view is not None:
        view.view_perspective = "CAMERA"
        view.view_location = figures[0].object.matrix_world.translation
        view.view_distance = (context.scene.camera.location - view.view_location).length
        # Centre the picture in what the sidebar leaves free.
        covered = sum(region.width for region in context.area.regions if region.type == "UI") / context.area.width
        view.view_camera_offset, view.view_camera_zoom = (0.22 * covered, 0), 18
