"""The world and how it starts."""

from typing import Any

from ...recipe.worlds.world_type import Feature
from ...scene.figure.figure import Figure
from ...session import SESSION
from ..operators.changes import STRATALIFE_OT_forget_changes, STRATALIFE_OT_revert
from ..operators.finders import STRATALIFE_OT_find_seeds, STRATALIFE_OT_use_seed
from ..operators.new_figure import STRATALIFE_OT_restart
from ..operators.sources import (
    STRATALIFE_OT_start_from_mesh,
    STRATALIFE_OT_start_from_picture,
    STRATALIFE_OT_start_from_text,
)
from ..properties.draft import Draft
from .widgets import FigurePanel, draw_draft

_START = {
    "random": ["start.density", "start.region"],
    "solid": ["start.region"],
    "pattern": ["start.fill"],
    "net": ["start.fill"],
}


class STRATALIFE_PT_world(FigurePanel):
    bl_idname = "STRATALIFE_PT_world"
    bl_label = "World"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        draft = Draft(figure)
        column = layout.column(align=True)
        for side in figure.world_type.sides:
            column.prop(figure.object.stratalife, side.name)
        if figure.world_type.has(Feature.EDGES):
            draw_draft(column, figure, "world.edges")
        draw_draft(layout, figure, "start.kind", *_START.get(draft["start.kind"], []))
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_start_from_picture.bl_idname, text="Picture...")
        row.operator(STRATALIFE_OT_start_from_text.bl_idname, text="Text...")
        if figure.world_type.dimensions == 3:
            row.operator(STRATALIFE_OT_start_from_mesh.bl_idname, text="Mesh...")
        draw_draft(layout, figure, "run.spontaneous", "run.seed", "run.generations")
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_restart.bl_idname, icon="FILE_REFRESH", depress=bool(draft.edits))
        if draft.edits:
            row.operator(STRATALIFE_OT_revert.bl_idname, text="", icon="LOOP_BACK")
        layout.operator(STRATALIFE_OT_find_seeds.bl_idname, icon="VIEWZOOM")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for offer in SESSION.offers.get(("seeds", figure.object.session_uid), []):
            column = grid.column(align=True)
            column.template_icon(offer.icon, scale=5)
            chosen = offer.value == figure.stored_recipe.run.seed
            column.operator(
                STRATALIFE_OT_use_seed.bl_idname, text=f"{offer.value}: {offer.about}", depress=chosen
            ).seed = offer.value
        if changes := figure.stored_recipe.run.changes:
            generations = ", ".join(str(each["generation"]) for each in changes)
            row = layout.row()
            row.label(text=f"Changed at generation {generations}")
            row.operator(STRATALIFE_OT_forget_changes.bl_idname, text="", icon="TRASH")
