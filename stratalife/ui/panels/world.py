"""The world and how it starts."""

from typing import Any

from ...scene.figure import Figure
from ..changing import ForgetChanges, Revert
from ..creating import Restart
from ..drafts import Draft
from ..finding import FindSeeds, UseSeed, offers
from ..sources import StartFromMesh, StartFromPicture, StartFromText
from .widgets import FigurePanel, draw_draft

_SIDES = {"sphere": ["cells_along"], "plane": ["width", "depth"], "volume": ["width", "depth", "height"]}
_START = {
    "random": ["start.density", "start.region"],
    "solid": ["start.region"],
    "pattern": ["start.fill"],
    "net": ["start.fill"],
}


class WorldPanel(FigurePanel):
    bl_idname = "STRATALIFE_PT_world"
    bl_label = "World"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        draft = Draft(figure)
        column = layout.column(align=True)
        for name in _SIDES[figure.kind]:
            column.prop(figure.object.stratalife, name)
        if figure.kind != "sphere":
            draw_draft(column, figure, "world.edges")
        draw_draft(layout, figure, "start.kind", *_START.get(draft["start.kind"], []))
        row = layout.row(align=True)
        row.operator(StartFromPicture.bl_idname, text="Picture...")
        row.operator(StartFromText.bl_idname, text="Text...")
        if figure.kind == "volume":
            row.operator(StartFromMesh.bl_idname, text="Mesh...")
        draw_draft(layout, figure, "run.spontaneous", "run.seed", "run.generations")
        row = layout.row(align=True)
        row.operator(Restart.bl_idname, icon="FILE_REFRESH", depress=bool(draft.edits))
        if draft.edits:
            row.operator(Revert.bl_idname, text="", icon="LOOP_BACK")
        layout.operator(FindSeeds.bl_idname, icon="VIEWZOOM")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
        for offer in offers.get(("seeds", figure.object.session_uid), []):
            column = grid.column(align=True)
            column.template_icon(offer.icon, scale=5)
            chosen = offer.value == figure.stored.run.seed
            column.operator(UseSeed.bl_idname, text=f"{offer.value}: {offer.about}", depress=chosen).seed = offer.value
        if changes := figure.stored.run.changes:
            generations = ", ".join(str(each["generation"]) for each in changes)
            row = layout.row()
            row.label(text=f"Changed at generation {generations}")
            row.operator(ForgetChanges.bl_idname, text="", icon="TRASH")
