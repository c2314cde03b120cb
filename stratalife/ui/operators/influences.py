"""Operators that add, edit, update and remove influences."""

from typing import Any

import bpy
from bpy.types import Context, Event

from ...errors import StratalifeError
from ...recipe.influences import DEFAULT_DENSITIES, get_density
from ...recipe.spreads import is_spread
from ...scene.blender.colors import hex_to_working_color, working_color_to_hex
from ...scene.blender.ownership import get_role
from ...scene.editing.influences import (
    InfluenceChange,
    apply_influences,
    compute_added,
    compute_edited,
    compute_updated,
)
from ...scene.editing.masking import get_own_object
from ...scene.figure.figure import is_figure
from ...scene.influences.links import Source, read_links
from ...tasks import Task
from ..context import get_active_figure, pause_playback
from .base import OperatorResult
from .tasks import TaskOperator

_EFFECT_ITEMS = [
    ("seed", "Seed", "Bring cells to life"),
    ("kill", "Kill", "Empty the cells"),
    ("block", "Block", "Let nothing be born there"),
    ("slow", "Slow", "Make a spread go slower there"),
]
_KIND_ITEMS = [
    ("OBJECT", "Object", "An object, as it moves. Flat text is stamped onto the cells behind it"),
    ("COLLECTION", "Collection", "All of a collection's objects"),
    ("GROUP", "Vertex Group", "A vertex group of the object that the figure lies on"),
    ("IMAGE", "Image", "Where an image of this file is bright or opaque, through the UV map"),
]


def _list_candidates(context: Context, kind: str) -> dict[str, Any]:
    """Return by name what can be chosen. For a vertex group that is its object."""
    figure = get_active_figure(context)
    owner = get_own_object(figure) if figure else None
    if kind == "GROUP":
        return dict.fromkeys(owner.vertex_groups.keys(), owner) if owner else {}
    if kind == "OBJECT":
        objects = [each for each in context.view_layer.objects if each.type not in ("CAMERA", "LIGHT", "ARMATURE")]
        return {each.name: each for each in objects if each != owner and not is_figure(each)}
    blocks: Any = context.scene.collection.children_recursive if kind == "COLLECTION" else bpy.data.images
    return {each.name: each for each in blocks if not get_role(each) and getattr(each, "type", "") != "RENDER_RESULT"}


def _index_property() -> Any:
    return bpy.props.IntProperty(name="Influence", description="Its place in the list", options={"HIDDEN"})


class _InfluenceOperator(TaskOperator):
    def apply_result(self, context: Context, result: InfluenceChange) -> None:
        apply_influences(self.get_figure(context), result)


class _InfluenceDialog(_InfluenceOperator):
    """Asks for an influence's values, and then bakes it in slices."""

    effect: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Effect", description="What it does to the cells that it touches", items=_EFFECT_ITEMS
    )
    distance: bpy.props.FloatProperty(  # type: ignore[valid-type]
        name="Distance", description="How far it reaches. 0 suits the object", min=0, max=1e6, subtype="DISTANCE"
    )
    density: bpy.props.FloatProperty(  # type: ignore[valid-type]
        name="Density",
        description="The share of the touched cells that are seeded in each generation",
        default=DEFAULT_DENSITIES["seed"],
        min=0,
        max=1,
        subtype="FACTOR",
    )
    strength: bpy.props.FloatProperty(  # type: ignore[valid-type]
        name="Strength",
        description="How much slower the spread goes",
        default=DEFAULT_DENSITIES["slow"],
        min=0,
        max=1,
        subtype="FACTOR",
    )
    color: bpy.props.FloatVectorProperty(  # type: ignore[valid-type]
        name="Family Color",
        description="What the seeded cells and their descendants show under Color By Family",
        default=(1, 0.3, 0.05),
        min=0,
        max=1,
        subtype="COLOR",
    )
    is_asking: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Asking", description="Set by the operator while its dialog is open", options={"HIDDEN", "SKIP_SAVE"}
    )

    def ask(self, context: Context) -> OperatorResult:
        pause_playback(context)
        self.is_asking = True
        return context.window_manager.invoke_props_dialog(self, width=340, confirm_text="Bake")

    def execute(self, context: Context) -> OperatorResult:
        if not self.is_asking:
            return super().execute(context)
        status = self.start_task(context)
        if status == {"RUNNING_MODAL"}:
            context.window_manager.modal_handler_add(self)
        return status

    def draw_values(self, has_distance: bool) -> None:
        self.layout.prop(self, "effect", expand=True)
        names = {"seed": ["density", "color"], "slow": ["strength"]}.get(self.effect, [])
        for name in ["distance"] * has_distance + names:
            self.layout.prop(self, name)

    def read_values(self) -> dict[str, Any]:
        density = {"seed": self.density, "slow": self.strength}.get(self.effect)
        return {
            "distance": float(f"{self.distance:.6g}") or None,
            "density": density and round(density, 4),
            "color": working_color_to_hex(self.color) if self.effect == "seed" else None,
        }


class STRATALIFE_OT_add_influence(_InfluenceDialog):
    bl_idname = "stratalife.add_influence"
    bl_label = "Add Influence"
    bl_description = "Let an object, a collection, a vertex group or an image seed, kill, block or slow cells"

    kind: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="From", description="What touches the cells", items=_KIND_ITEMS
    )
    source: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Name",
        description="Which one",
        search=lambda self, context, edit_text: list(_list_candidates(context, self.kind)),
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if self.source:
            return super().invoke(context, event)
        selected = [name for name, each in _list_candidates(context, "OBJECT").items() if each.select_get()]
        if selected:
            self.kind, self.source = "OBJECT", selected[0]
        if not self.properties.is_property_set("effect", ghost=False):
            self.effect = "block" if is_spread(self.get_figure(context).stored_recipe) else "seed"
        return self.ask(context)

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "kind")
        self.layout.prop(self, "source")
        self.draw_values(self.kind in ("OBJECT", "COLLECTION"))

    def make_task(self, context: Context) -> Task[InfluenceChange]:
        source: Source | None = _list_candidates(context, self.kind).get(self.source)
        if source is None:
            label = next(label for kind, label, _ in _KIND_ITEMS if kind == self.kind).lower()
            raise StratalifeError(f"There is no {label} named {self.source!r} that can be an influence.")
        group = self.source if self.kind == "GROUP" else None
        return compute_added(self.get_figure(context), [source], self.effect, vertex_group=group, **self.read_values())


class STRATALIFE_OT_edit_influence(_InfluenceDialog):
    bl_idname = "stratalife.edit_influence"
    bl_label = "Edit Influence"
    bl_description = "Change what this influence does, and how far it reaches"

    index: _index_property()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        figure = self.get_figure(context)
        table = figure.stored_recipe.run.influences[self.index]
        self.effect = table["effect"]
        self.distance = table.get("distance", 0)
        setattr(self, "strength" if self.effect == "slow" else "density", get_density(table))
        if "color" in table:
            self.color = hex_to_working_color(table["color"])
        self._has_distance = table.get("name") in read_links(figure) and "vertex_group" not in table
        return self.ask(context)

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        self.draw_values(self._has_distance)

    def make_task(self, context: Context) -> Task[InfluenceChange]:
        return compute_edited(self.get_figure(context), self.index, {"effect": self.effect, **self.read_values()})


class STRATALIFE_OT_remove_influence(_InfluenceOperator):
    bl_idname = "stratalife.remove_influence"
    bl_label = "Remove Influence"
    bl_description = "Run again without this influence. Its object stays"

    index: _index_property()  # type: ignore[valid-type]

    def make_task(self, context: Context) -> Task[InfluenceChange]:
        return compute_edited(self.get_figure(context), self.index, None)


class STRATALIFE_OT_update_influences(_InfluenceOperator):
    bl_idname = "stratalife.update_influences"
    bl_label = "Update"
    bl_description = "Bake again the influences that have moved, and run again"

    def make_task(self, context: Context) -> Task[InfluenceChange]:
        pause_playback(context)
        return compute_updated(self.get_figure(context))


CLASSES = (
    STRATALIFE_OT_add_influence,
    STRATALIFE_OT_edit_influence,
    STRATALIFE_OT_remove_influence,
    STRATALIFE_OT_update_influences,
)
