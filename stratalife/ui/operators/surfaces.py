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
from ...scene.editing.change import create_figure
from ...scene.editing.data import FigureData, compute_figure_data
from ...scene.figure.figure import is_figure
from ...scene.sources.objects import count_own_corners, has_surface, read_objects
from ...scene.sources.remesh import DEFAULT_REMESH_CELLS, MAX_REMESH_CELLS, MIN_REMESH_CELLS
from ...scene.sources.surfaces import make_surface_recipe, read_vertex_group, start_from_weights
from ...scene.stage.startup import is_blank_scene
from ...tasks import Task
from .base import BaseOperator, OperatorResult
from .new_figure import present_new_figure
from .sources import StartFromSourceOperator
from .tasks import TaskOperator

_FACES_ITEMS = [
    ("AUTO", "Automatic", "Use the faces as they are if Life lasts on them or the object deforms, and else remesh"),
    ("KEEP", "As They Are", "Each of the object's faces is a cell"),
    ("REMESH", "Remesh", "Cover the same shape with even quads"),
]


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
        "Play Life on the faces of the selected mesh, text, curve or metaball, with its past sinking inside. "
        "The object is hidden, and not changed"
    )
    bl_options = {"REGISTER", "UNDO"}
    needs_figure = False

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
        description="Move with the object as its child, and bend with it if the faces are used as they are",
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
        layout.prop(self, "faces")
        row = layout.row()
        row.active = self.faces != "KEEP"
        row.prop(self, "cells")
        layout.prop(self, "vertex_group", icon="GROUP_VERTEX")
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
        wants_bending = self.follow and len(sources) == 1 and count_own_corners(source) == len(faces.corners)
        must_bend = wants_bending and following.can_deform(source)
        self._is_kept = self.faces == "KEEP" or (self.faces == "AUTO" and (must_bend or suits_life(faces)))
        self._bends = wants_bending and self._is_kept
        return self._compute(faces, source, group)

    def _compute(self, faces: Faces, source: Object, group: tuple[Faces, Any] | None) -> Task[FigureData]:
        recipe = load_recipe(SurfaceType.default_preset)
        recipe = yield from make_surface_recipe(recipe, faces, source, None if self._is_kept else self.cells)
        if group:
            # Random births everywhere would hide where Life began.
            recipe = start_from_weights(recipe.updated({"run.spontaneous": 0}), *group)
        return (yield from compute_figure_data(recipe))

    def apply_result(self, context: Context, result: FigureData) -> None:
        sources = _list_sources(context)
        source = sources[0]
        was_blank = is_blank_scene(context.scene, replaced=sources)
        figure = create_figure(result, choose_collection(source.users_collection))
        figure.object.name = figure.mesh.name = f"Life on {source.name}"
        following.take_place(figure, source, as_child=self.follow)
        if self._bends:
            figure.inputs.set_object("view.source", source)
        following.hide_sources(sources)
        present_new_figure(self, context, figure, "Untitled", was_blank)

        origin = "its own faces" if self._is_kept else "a remesh"
        self.report({"INFO"}, f"{figure.world.cell_count:,} cells, from {origin}. {source.name} is hidden")
        if self.follow and not self._bends and following.can_deform(source):
            self.report_warnings(f"To bend with {source.name}, the figure needs its faces as they are, and no others.")
        if reason := following.explain_lost_following(figure):
            self.report_warnings(reason)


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


CLASSES = (STRATALIFE_OT_life_on_selected, STRATALIFE_OT_start_from_vertex_group)
