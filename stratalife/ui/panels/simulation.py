"""The Simulation panel: the world's size and edges, and how the run starts."""

from bpy.types import Context, UILayout

from ...engine.worlds.edges import EDGE_TYPES
from ...recipe.schema.features import Feature
from ...recipe.schema.run_settings import OWN_MESH
from ...scene.figure.figure import Figure
from ..operators.changes import STRATALIFE_OT_forget_changes, STRATALIFE_OT_revert
from ..operators.finders import STRATALIFE_OT_find_seeds, STRATALIFE_OT_use_seed
from ..operators.new_figure import STRATALIFE_OT_restart
from ..operators.sources import (
    STRATALIFE_OT_start_from_mesh,
    STRATALIFE_OT_start_from_picture,
    STRATALIFE_OT_start_from_text,
)
from ..operators.surfaces import STRATALIFE_OT_start_from_vertex_group
from ..properties import get_properties
from ..properties.draft import Draft
from ..session import SESSION
from ..tools import StartTool
from .widgets import FigurePanel, draw_paragraph, draw_settings, draw_tool_button

# The settings that are shown for each value of start.kind.
_START_KEYS = {
    "random": ["start.density", "start.region"],
    "solid": ["start.region"],
    "pattern": ["start.fill"],
    "net": ["start.fill"],
    "text": ["start.fill"],
}


class STRATALIFE_PT_world(FigurePanel):
    bl_idname = "STRATALIFE_PT_world"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Simulation"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draft = Draft(figure)
        column = layout.column(align=True)
        has_faces = figure.world_type.has(Feature.FACES)
        if has_faces:
            draw_settings(column, figure, "world.shape")
        draw_size(column, draft)
        if figure.world_type.has(Feature.EDGES):
            draw_settings(column, figure, "world.edges")
        if figure.world_type.has(Feature.RULE_BOUNDS) and (edges := EDGE_TYPES.get(draft["world.edges"])):
            has_axis = edges.has_axis or (edges.has_shift and draft["world.shift"])
            draw_settings(column, figure, *["world.shift"] * edges.has_shift, *["world.axis"] * bool(has_axis))

        draw_settings(layout, figure, "start.kind", *_START_KEYS.get(draft["start.kind"], []))
        if draft["start.kind"] == "points":
            draw_tool_button(layout, context, StartTool.bl_idname, "CURSOR", "Click Where It Starts")
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_start_from_picture.bl_idname, text="Image...")
        row.operator(STRATALIFE_OT_start_from_text.bl_idname, text="Text...")
        if figure.world_type.dimensions == 3:
            row.operator(STRATALIFE_OT_start_from_mesh.bl_idname, text="Mesh...")
        if has_faces:
            layout.operator(STRATALIFE_OT_start_from_vertex_group.bl_idname, text="Vertex Group...")

        draw_settings(layout, figure, "run.spontaneous", "run.seed", "run.generations", "run.keep")
        draw_restart(layout, draft)

        layout.operator(STRATALIFE_OT_find_seeds.bl_idname, icon="VIEWZOOM")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for offer in SESSION.offers.get(("seeds", figure.object.session_uid), []):
            column = grid.column(align=True)
            column.template_icon(offer.icon, scale=5)
            is_current = offer.value == figure.stored_recipe.run.seed
            column.operator(
                STRATALIFE_OT_use_seed.bl_idname, text=f"{offer.value}: {offer.about}", depress=is_current
            ).seed = offer.value

        if changes := figure.stored_recipe.run.changes:
            generations = ", ".join(str(change["generation"]) for change in changes)
            draw_paragraph(layout, context, f"Changed at generation {generations}.")
            layout.operator(STRATALIFE_OT_forget_changes.bl_idname, icon="TRASH")


def draw_size(layout: UILayout, draft: Draft) -> None:
    figure = draft.figure
    if not figure.world_type.has(Feature.FACES) or draft["world.shape"] != OWN_MESH:
        for side in figure.world_type.sides:
            layout.prop(get_properties(figure.object), side.name)


def draw_restart(layout: UILayout, draft: Draft, text: str = "Restart") -> None:
    row = layout.row(align=True)
    row.operator(STRATALIFE_OT_restart.bl_idname, text=text, icon="FILE_REFRESH", depress=bool(draft.edits))
    if draft.edits:
        row.operator(STRATALIFE_OT_revert.bl_idname, text="", icon="LOOP_BACK")
