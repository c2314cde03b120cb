"""The Influences panel, and the notice that one has moved."""

from typing import Any

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ...scene.influences.fingerprints import list_outdated
from ...scene.influences.links import read_links
from ..operators.influences import (
    STRATALIFE_OT_add_influence,
    STRATALIFE_OT_edit_influence,
    STRATALIFE_OT_remove_influence,
    STRATALIFE_OT_update_influences,
)
from ..session import SESSION
from .widgets import FigurePanel, add_tall_row, draw_paragraph

_ICONS: dict[str, Any] = {"seed": "OUTLINER_OB_POINTCLOUD", "kill": "CANCEL", "block": "MOD_PHYSICS", "slow": "TIME"}


class STRATALIFE_PT_influences(FigurePanel):
    bl_idname = "STRATALIFE_PT_influences"
    bl_parent_id = "STRATALIFE_PT_world"
    bl_label = "Influences"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_influences(layout, figure)


def draw_influences(layout: UILayout, figure: Figure) -> None:
    links = read_links(figure)
    column = layout.column(align=True)
    for index, table in enumerate(figure.stored_recipe.run.influences):
        name = table.get("name", "")
        text = f"{table['effect'].title()}: {name}{'' if name in links else ' (baked)'}"
        row = column.row(align=True)
        row.operator(
            STRATALIFE_OT_edit_influence.bl_idname, text=text, translate=False, icon=_ICONS[table["effect"]]
        ).index = index
        row.operator(STRATALIFE_OT_remove_influence.bl_idname, text="", icon="X").index = index
    layout.operator(STRATALIFE_OT_add_influence.bl_idname, text="Add Influence...", icon="ADD")


def draw_outdated_influences(layout: UILayout, context: Context, figure: Figure) -> None:
    if not figure.stored_recipe.run.influences:
        return
    key = figure.object.session_uid, tuple(link.fingerprint for link in read_links(figure).values())
    if key not in SESSION.outdated_influences:
        SESSION.outdated_influences[key] = list_outdated(figure)
    if names := SESSION.outdated_influences[key]:
        draw_paragraph(layout, context, f"Changed since the last bake: {', '.join(names)}.")
        add_tall_row(layout, 1.2).operator(STRATALIFE_OT_update_influences.bl_idname, icon="FILE_REFRESH")
