"""Operators that put Life on the user's objects, and start it from a vertex group."""

from typing import Any

import bpy
from bpy.types import Context, Event, Object

from ...engine.worlds.faces import Faces
from ...errors import StratalifeError
from ...recipe.presets.catalog import load_recipe
from ...recipe.schema.recipe import Recipe
from ...recipe.starts.surfaces import suits_life
from ...recipe.worlds.surface import SurfaceType
from ...scene.blender.linking import choose_collection
from ...scene.editing import following
from ...scene.editing.binding import bind, can_deform
from ...scene.editing.change import create_figure
from ...scene.editing.data import FigureData, compute_figure_data
from ...scene.editing.masking import update_masks
from ...scene.editing.on_objects import show_present_alone
from ...scene.figure.figure import is_figure
from ...scene.sources.objects import has_surface, read_objects
from ...scene.sources.remesh import DEFAULT_REMESH_CELLS, MAX_REMESH_CELLS, MIN_REMESH_CELLS
from ...scene.sources.surfaces import make_surface_recipe, read_vertex_group, start_from_weights
from ...scene.stage.startup import is_blank_scene
from ...tasks import Task
from .base import BaseOperator, OperatorResult
from .new_figure import present_new_figure
from .sources import StartFromSourceOperator
from .tasks import TaskOperator

_FACES_ITEMS = [
    ("AUTO", "Automatic", "Use the faces as they are if Life lasts on them, and else remesh"),
    ("KEEP", "As They Are", "Each of the object's faces is a cell"),
    ("REMESH", "Remesh", "Cover the same shape with even quads"),
]


def keep_object_property(*options: Any) -> Any:
    return bpy.props.BoolProperty(
        name="Keep My Object",
        description="The object stays visible with its own materials, and the living cells lie on it",
        options=set(options),
    )


def _list_sources(context: Context) -> list[Object]:
    """Return the selected objects that have a surface, the active one first. A metaball brings its family."""
    selected = [each for each in context.selected_objects if has_surface(each) and not is_figure(each)]
    selected.sort(key=lambda each: each != context.view_layer.objects.active)
    families = {each.name.partition(".")[0] for each in selected if each.type == "META"}
    relatives = [
        each
        for each in context.view_layer.objects
        if each.type == "META" and each.name.partition(".")[0] in families and each not in selected
    ]
    return selected + relatives


def _list_group_names(self: Any, context: Context, edit_text: str) -> list[str]:
    source: Object | None = context.scene.objects.get(self.source)
    return list(source.vertex_groups.keys()) if source else []


def _list_names_with_groups(self: BaseOperator, context: Context, edit_text: str) -> list[str]:
    return [each.name for each in context.scene.objects if each.vertex_groups and not is_figure(each)]


class STRATALIFE_OT_life_on_selected(TaskOperator):
    bl_idname = "stratalife.life_on_selected"
    bl_label = "Life on Selected"
    bl_description = (
        "Play Life on the selected mesh, text, curve or metaball. The object is not changed: "
        "it is kept under the living cells, or else hidden, with the past sinking inside it"
    )
    bl_options = {"REGISTER", "UNDO"}
    needs_figure = False

    keep_object: keep_object_property("SKIP_SAVE")  # type: ignore[valid-type]
    faces: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Faces", description="What the cells are", items=_FACES_ITEMS, options={"SKIP_SAVE"}
    )
    cells: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Cells",
        description="About how many quads a remesh makes",
        default=DEFAULT_REMESH_CELLS,
        min=MIN_REMESH_CELLS,
        max=MAX_REMESH_CELLS,
        soft_min=1000,
        soft_max=30_000,
    )
    vertex_group: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Start In",
        description="A vertex group in which Life starts. If empty, it starts everywhere",
        search=_list_group_names,
        options={"SKIP_SAVE"},
    )
    follow: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Follow",
        description="Move with the object as its child, and bend with it",
        options={"SKIP_SAVE"},
    )
    source: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Object", description="Set by the operator: whose vertex groups to list", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not super().poll(context):
            return False
        # Adjust Last Operation polls while the result is selected, so a figure passes too.
        if not any(has_surface(each) for each in context.selected_objects):
            cls.poll_message_set("Select a mesh, text, curve or metaball first")
            return False
        return True

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.prop(self, "keep_object")
        layout.prop(self, "faces")
        row = layout.row()
        row.active = self.faces != "KEEP"
        row.prop(self, "cells")
        layout.prop(self, "vertex_group", icon="GROUP_VERTEX")
        if not self.keep_object:
            layout.prop(self, "follow")

    def make_task(self, context: Context) -> Task[FigureData]:
        sources = _list_sources(context)
        if not sources:
            raise StratalifeError("Select a mesh, text, curve or metaball that is not a figure.")
        source = sources[0]
        self.source = source.name
        if not self.properties.is_property_set("follow"):
            self.follow = following.can_move(source)
        faces = read_objects(sources)
        group = read_vertex_group(source, self.vertex_group) if self.vertex_group else None
        self._is_kept = self.faces == "KEEP" or (self.faces == "AUTO" and suits_life(faces))
        return self._compute(faces, source, group)

    def _compute(self, faces: Faces, source: Object, group: tuple[Faces, Any] | None) -> Task[FigureData]:
        recipe = load_recipe(SurfaceType.default_preset)
        recipe = yield from make_surface_recipe(recipe, faces, source, None if self._is_kept else self.cells)
        if group:
            # Random births everywhere would hide where Life began.
            recipe = start_from_weights(recipe.updated({"run.spontaneous": 0}), *group)
        return (yield from compute_figure_data(show_present_alone(recipe) if self.keep_object else recipe))

    def apply_result(self, context: Context, result: FigureData) -> None:
        sources = _list_sources(context)
        source = sources[0]
        follows = self.follow or self.keep_object
        was_blank = not self.keep_object and is_blank_scene(context.scene, replaced=sources)
        figure = create_figure(result, choose_collection(source.users_collection))
        figure.object.name = figure.mesh.name = f"Life on {source.name}"
        following.take_place(figure, source, as_child=follows)
        if follows and len(sources) == 1:
            following.follow(figure, source)
        if not self.keep_object:
            following.hide_sources(sources)
        present_new_figure(self, context, figure, "Untitled", was_blank)

        origin = "its own faces" if self._is_kept else "a remesh"
        fate = "" if self.keep_object else f". {source.name} is hidden"
        self.report({"INFO"}, f"{figure.world.cell_count:,} cells, from {origin}{fate}")
        if follows and can_deform(source) and figure.source is None:
            self.report_warnings(f"To bend with {source.name}, the figure must lie on its own faces, and no others.")


class STRATALIFE_OT_start_from_vertex_group(StartFromSourceOperator):
    bl_idname = "stratalife.start_from_vertex_group"
    bl_label = "Start From Vertex Group"
    bl_description = "Start from random cells where a vertex group has weight, on the object that the surface came from"

    source: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Object", description="The object that has the group", search=_list_names_with_groups
    )
    vertex_group: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Vertex Group", description="Where Life starts", search=_list_group_names
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        names = _list_names_with_groups(self, context, "")
        if not names:
            raise StratalifeError("No object in the scene has a vertex group. Paint one on the figure's source first.")
        if self.source not in names:
            figure_name = self.get_figure(context).object.name
            self.source = max(names, key=figure_name.endswith)
            self.vertex_group = context.scene.objects[self.source].vertex_groups[-1].name
        return super().invoke(context, event)

    def replace_start(self, context: Context, recipe: Recipe) -> Recipe:
        if self.source not in context.scene.objects:
            raise StratalifeError(f"The scene has no object named {self.source!r}.")
        return start_from_weights(recipe, *read_vertex_group(context.scene.objects[self.source], self.vertex_group))


class STRATALIFE_OT_bind(BaseOperator):
    bl_idname = "stratalife.bind"
    bl_label = "Bind Again"
    bl_description = "Tie the cells to the faces that the followed object has now. The run stays as it is"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        figure.check_editable()
        if figure.source is None:
            raise StratalifeError(f"{figure.object.name} follows no object. Choose one under Shape and Motion.")
        bind(figure)
        update_masks(figure)
        return {"FINISHED"}


CLASSES = (STRATALIFE_OT_life_on_selected, STRATALIFE_OT_bind, STRATALIFE_OT_start_from_vertex_group)
