"""Operators that make a figure, or start one again."""

from typing import Any, ClassVar

import bpy

from ..engine.chance import next_seed
from ..recipe.presets import PLAIN, load_recipe
from ..scene.camera import aim_camera, camera_is_as_staged
from ..scene.computing import Computed, computing
from ..scene.figure import Figure, figures_in
from ..scene.film import Film
from ..scene.placing import hide_startup_cube, is_untouched, place
from ..scene.presetting import recipe_in_scene, remember_preset
from ..scene.staging import match_look, stage
from ..work import Work
from .base import Operator
from .context import activate, active_figure
from .drafts import Draft
from .viewing import look_through_camera
from .working import LongOperator


def add_figure(operator: Operator, context: Any, computed: Computed, preset: str = "Untitled") -> Figure:
    """Add a figure at generation 0, where it can be seen."""
    scene = context.scene
    untouched = is_untouched(scene)
    figure = Figure.create(computed)
    place(figure, scene)
    activate(context, figure.object)
    figure.show(0)
    if untouched:
        hidden = hide_startup_cube(scene)
        operator.report({"INFO"}, "Staged the scene" + (" and hid the startup cube" if hidden else ""))
        stage(scene, [figure])
    if camera_is_as_staged(scene):
        aim_camera(scene, [figure])
        match_look(scene, figure)
        look_through_camera(context, figure)
    remember_preset(figure, preset, recipe_in_scene(figure, scene))
    return figure


def restart(context: Any, figure: Figure, computed: Computed) -> None:
    film = Film(figure, context.scene)
    if not film.edited:
        # Its keys follow cells that are about to go.
        film.clear()
    figure.replace(computed)
    Draft(figure).discard()
    figure.show(0)


class _New(LongOperator):
    """Reseeds the active figure if it is of this world, and otherwise adds one."""

    world: ClassVar[str]
    needs_figure = False

    def work(self, context: Any) -> Work[Computed]:
        figure = self._reseeded(context)
        if figure:
            figure.check_editable()
            draft = Draft(figure)
            return computing(draft.afresh(draft.edits.get("run.seed", next_seed(figure.stored.run.seed))))
        recipe = load_recipe(PLAIN[self.world])
        seed = recipe.run.seed
        while any(
            (each.kind, each.stored.run.seed) == (self.world, seed) for each in figures_in(context.scene.objects)
        ):
            seed = next_seed(seed)
        return computing(recipe.updated({"run.seed": seed}))

    def conclude(self, context: Any, result: Computed) -> None:
        if figure := self._reseeded(context):
            restart(context, figure, result)
        else:
            add_figure(self, context, result, PLAIN[self.world])

    def _reseeded(self, context: Any) -> Figure | None:
        figure = active_figure(context)
        if figure is None or figure.kind != self.world or self.properties.add:
            return None
        # A board that was sized for a pattern, or drawn on, is not one that random cells should replace.
        return figure if self.world == "sphere" or Draft(figure)["start.kind"] == "random" else None


def add_property() -> Any:
    return bpy.props.BoolProperty(
        name="Add", description="Add a figure even if one is active", options={"SKIP_SAVE", "HIDDEN"}
    )


class NewSphere(_New):
    bl_idname = "stratalife.new_sphere"
    bl_label = "New Sphere"
    bl_description = "Start Life on a sphere from new random cells. An active sphere is reseeded and keeps its look"
    world = "sphere"
    add: add_property()  # type: ignore[valid-type]


class NewPlane(_New):
    bl_idname = "stratalife.new_plane"
    bl_label = "2D"
    bl_description = "Start Life on a flat board from new random cells. An active board of random cells is reseeded"
    world = "plane"
    add: add_property()  # type: ignore[valid-type]


class NewVolume(_New):
    bl_idname = "stratalife.new_volume"
    bl_label = "3D"
    bl_description = (
        "Start Life in a volume from new random cells, and run it. An active one of random cells is reseeded"
    )
    world = "volume"
    add: add_property()  # type: ignore[valid-type]

    def conclude(self, context: Any, result: Computed) -> None:
        super().conclude(context, result)
        if self.options.is_invoke and not bpy.app.background:
            operators: Any = bpy.ops
            operators.stratalife.run()


class Restart(LongOperator):
    bl_idname = "stratalife.restart"
    bl_label = "Restart"
    bl_description = "Run again from generation 0 with these settings. Drawn cells stay unless the start is new"

    def work(self, context: Any) -> Work[Computed]:
        self.figure(context).check_editable()
        return computing(Draft(self.figure(context)).restarted())

    def conclude(self, context: Any, result: Computed) -> None:
        restart(context, self.figure(context), result)


class SelectFigure(Operator):
    bl_idname = "stratalife.select_figure"
    bl_label = "Select Figure"
    bl_description = "Make this figure active, to see its settings"
    bl_options = {"UNDO", "INTERNAL"}
    needs_figure = False

    name: bpy.props.StringProperty(name="Name", description="The figure's object")  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        activate(context, Figure(context.scene.objects.get(self.name)).object)
