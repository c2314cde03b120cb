"""The rule editor, what adds or withholds cells besides the rule, and the rule finder."""

from typing import Any

from ...engine.rules.neighbourhoods import OFFSETS_3D
from ...scene.figure.figure import Figure
from ...session import SESSION
from ..operators.changes import (
    STRATALIFE_OT_commit,
    STRATALIFE_OT_copy_rule,
    STRATALIFE_OT_paste_rule,
    STRATALIFE_OT_revert,
)
from ..operators.finders import STRATALIFE_OT_find_rules, STRATALIFE_OT_save_rule, STRATALIFE_OT_try_rule
from ..properties.draft import Draft
from .widgets import FigurePanel, add_tall_row, draw_draft, draw_paragraph

_LAYER_NAMES = {-1: "Below", 0: "Level", 1: "Above"}


class STRATALIFE_PT_rule(FigurePanel):
    bl_idname = "STRATALIFE_PT_rule"
    bl_label = "Rule"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        draft, shown = Draft(figure), figure.object.stratalife
        row = layout.row(align=True)
        row.alert = draft.rule_fault is not None
        row.prop(shown, "rule", text="")
        row.operator(STRATALIFE_OT_copy_rule.bl_idname, text="", icon="COPYDOWN")
        row.operator(STRATALIFE_OT_paste_rule.bl_idname, text="", icon="PASTEDOWN")
        if draft.rule_fault:
            draw_paragraph(layout, context, draft.rule_fault, alert=True)
        if not figure.world.fixed_neighbours:
            _draw_neighbourhood(layout, shown, figure.world.dimensions == 3)
        counts = len(draft.rule.neighbourhood) + 1
        for name, label in [("birth", "An empty cell is born on"), ("death", "A living cell dies on")]:
            column = layout.column(align=True)
            column.label(text=label)
            grid = column.grid_flow(
                row_major=True, columns=counts if counts <= 10 else 7, even_columns=True, align=True
            )
            for count in range(counts):
                grid.prop(shown, name, index=count, text=str(count), toggle=True)
        layout.prop(shown, "decay")
        _draw_commit(layout, figure, draft)


def _draw_neighbourhood(layout: Any, shown: Any, solid: bool) -> None:
    """Each layer as seen from above, with the cell itself marked."""
    row = layout.row()
    row.alignment = "CENTER"
    for z in _LAYER_NAMES if solid else [0]:
        column = row.column(align=True)
        column.label(text=_LAYER_NAMES[z] if solid else "Neighbours")
        for y in (1, 0, -1) if solid else (-1, 0, 1):
            line = column.row(align=True)
            for x in (-1, 0, 1):
                icon = "BLANK1" if x or y or z else "RADIOBUT_ON"
                line.prop(shown, "neighbourhood", index=OFFSETS_3D.index((x, y, z)), text="", icon=icon, toggle=True)


def _draw_commit(layout: Any, figure: Figure, draft: Draft) -> None:
    row = add_tall_row(layout, 1.2)
    row.enabled = bool(draft.laws)
    row.operator(
        STRATALIFE_OT_commit.bl_idname, text=f"Commit from Generation {figure.generation}", depress=bool(draft.laws)
    )
    row.operator(STRATALIFE_OT_revert.bl_idname, text="", icon="LOOP_BACK")


class STRATALIFE_PT_additions(FigurePanel):
    bl_idname = "STRATALIFE_PT_additions"
    bl_parent_id = STRATALIFE_PT_rule.bl_idname
    bl_label = "Limits and AutoSpawn"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        draw_draft(layout, figure, "run.lower_limit", "run.upper_limit", "run.autospawn", "run.spontaneous")
        _draw_commit(layout, figure, Draft(figure))


class STRATALIFE_PT_finder(FigurePanel):
    bl_idname = "STRATALIFE_PT_finder"
    bl_label = "Find Rules"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        session, row = context.window_manager.stratalife, add_tall_row(layout, 1.2)
        for near, text in [(False, "Find Rules"), (True, "Near This One")]:
            button = row.operator(STRATALIFE_OT_find_rules.bl_idname, text=text)
            button.near, button.masks = near, session.masks and not figure.world.fixed_neighbours
        if not figure.world.fixed_neighbours:
            layout.prop(session, "masks")
        for offer in SESSION.offers.get(("rules", figure.object.session_uid), []):
            box = layout.box().column(align=True)
            box.label(text=offer.value, translate=False)
            row = box.split(factor=0.45)
            row.template_icon(offer.icon, scale=4.2)
            column = row.column(align=True)
            for fact in offer.about.split(", "):
                column.label(text=fact.capitalize())
            row = column.row(align=True)
            row.operator(
                STRATALIFE_OT_try_rule.bl_idname, depress=offer.value == figure.stored_recipe.run.rule
            ).rule = offer.value
            row.operator(STRATALIFE_OT_save_rule.bl_idname, text="Save").rule = offer.value
