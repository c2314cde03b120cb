"""The Rule panel, its subpanel for population limits and added cells, and the Find Rules panel."""

from bpy.types import Context, Menu, PropertyGroup, UILayout

from ...engine.rules.neighbourhoods import OFFSETS_3D
from ...engine.rules.non_totalistic import find_mixed_counts
from ...engine.rules.rule import Rule
from ...engine.rules.spread import SpreadRule
from ...engine.rules.wide import WideRule
from ...formats.named_rules import NamedRule
from ...recipe.named_rules import find_name_of_rule, list_named_rules
from ...recipe.spreads import is_spread
from ...scene.figure.figure import Figure
from ..context import get_active_figure
from ..operators.changes import (
    STRATALIFE_OT_commit,
    STRATALIFE_OT_copy_rule,
    STRATALIFE_OT_paste_rule,
    STRATALIFE_OT_revert,
)
from ..operators.finders import (
    STRATALIFE_OT_find_rules,
    STRATALIFE_OT_save_rule,
    STRATALIFE_OT_try_rule,
    STRATALIFE_OT_use_rule,
)
from ..properties import get_properties
from ..properties.draft import Draft
from ..session import SESSION
from .spread import draw_spread_settings
from .widgets import FigurePanel, add_button_grid, add_labelled_row, add_tall_row, draw_paragraph, draw_settings

_LAYER_NAMES = {-1: "Below", 0: "Level", 1: "Above"}
_SWITCHES = {"birth": "B: an empty cell is born on", "survival": "S: a living cell survives on"}


class STRATALIFE_MT_rules(Menu):
    bl_idname = "STRATALIFE_MT_rules"
    bl_label = "Well-Known Rules"
    bl_description = "Start again under a well-known rule"

    def draw(self, context: Context) -> None:
        figure = get_active_figure(context)
        for rule in list_named_rules(figure.world) if figure else []:
            text = f"{rule.title}  \u2013  {rule.about}"
            self.layout.operator(STRATALIFE_OT_use_rule.bl_idname, text=text, translate=False).name = rule.title


class STRATALIFE_PT_rule(FigurePanel):
    bl_idname = "STRATALIFE_PT_rule"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Rule"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draft = Draft(figure)
        properties = get_properties(figure.object)
        if named := draw_rule_menu(layout, draft):
            draw_paragraph(layout, context, f"{named.about}.")
        row = layout.row(align=True)
        row.alert = draft.rule_error is not None
        row.prop(properties, "rule", text="")
        row.operator(STRATALIFE_OT_copy_rule.bl_idname, text="", icon="COPYDOWN")
        row.operator(STRATALIFE_OT_paste_rule.bl_idname, text="", icon="PASTEDOWN")
        if draft.rule_error:
            draw_paragraph(layout, context, draft.rule_error, alert=True)

        if isinstance(draft.rule, SpreadRule):
            if not is_spread(figure.stored_recipe):
                draw_spread_settings(layout, figure)
            _draw_commit_buttons(layout, figure, draft)
            return

        if isinstance(draft.rule, WideRule):
            _draw_intervals(layout, context, properties, draft.rule)
        else:
            _draw_switches(layout, context, figure, draft.rule)
        layout.prop(properties, "decay")
        _draw_commit_buttons(layout, figure, draft)


def draw_rule_menu(layout: UILayout, draft: Draft) -> NamedRule | None:
    """Draw the menu of well-known rules, and return the one that the draft has."""
    named = find_name_of_rule(draft.rule, draft.figure.world)
    add_labelled_row(layout, "Rule").menu(STRATALIFE_MT_rules.bl_idname, text=named.title if named else "Well-Known...")
    return named


def _draw_intervals(layout: UILayout, context: Context, properties: PropertyGroup, rule: WideRule) -> None:
    layout.prop(properties, "range")
    for name, label in _SWITCHES.items():
        column = layout.column(align=True)
        column.label(text=label)
        row = column.row(align=True)
        for index, text in enumerate(["From", "To"]):
            row.prop(properties, f"{name}_interval", index=index, text=text)
    draw_paragraph(layout, context, f"of its {rule.size:,} neighbours.")
    if len(rule.birth) != 1 or len(rule.survival) != 1:
        draw_paragraph(layout, context, "The text gives all of this rule's counts.")


def _draw_switches(layout: UILayout, context: Context, figure: Figure, rule: Rule) -> None:
    properties = get_properties(figure.object)
    mixed_counts = find_mixed_counts(rule)
    if not figure.world.fixed_neighbours:
        column = layout.column()
        column.enabled = not any(mixed_counts)
        _draw_neighbourhood(column, properties, is_3d=figure.world.dimensions == 3)
    toggle_count = len(rule.neighbourhood) + 1
    toggles_per_row = toggle_count if toggle_count <= 10 else 7
    for (name, label), mixed in zip(_SWITCHES.items(), mixed_counts, strict=True):
        column = layout.column(align=True)
        column.label(text=label)
        grid = add_button_grid(column, toggles_per_row)
        for count in range(toggle_count):
            grid.prop(properties, name, index=count, text=f"{count}{'*' * (count in mixed)}", toggle=True)
    if any(mixed_counts):
        draw_paragraph(layout, context, "* Only in some arrangements. Its switch makes that all or none.")


def _draw_neighbourhood(layout: UILayout, properties: PropertyGroup, is_3d: bool) -> None:
    """Draw a 3 x 3 grid of toggles for each layer, as seen from above, with the cell itself marked."""
    row = layout.row()
    row.alignment = "CENTER"
    layers = _LAYER_NAMES if is_3d else {0: "Neighbours"}
    # The top row is y = 1 in a volume, and y = -1 on a plane.
    y_offsets = (1, 0, -1) if is_3d else (-1, 0, 1)
    for z, label in layers.items():
        column = row.column(align=True)
        column.label(text=label)
        for y in y_offsets:
            line = column.row(align=True)
            for x in (-1, 0, 1):
                offset = (x, y, z)
                line.prop(
                    properties,
                    "neighbourhood",
                    index=OFFSETS_3D.index(offset),
                    text="",
                    icon="RADIOBUT_ON" if offset == (0, 0, 0) else "BLANK1",
                    toggle=True,
                )


def _draw_commit_buttons(layout: UILayout, figure: Figure, draft: Draft) -> None:
    row = add_tall_row(layout, 1.2)
    row.enabled = bool(draft.step_edits)
    row.operator(
        STRATALIFE_OT_commit.bl_idname,
        text=f"Commit from Generation {figure.generation}",
        depress=bool(draft.step_edits),
    )
    row.operator(STRATALIFE_OT_revert.bl_idname, text="", icon="LOOP_BACK")


class STRATALIFE_PT_additions(FigurePanel):
    bl_idname = "STRATALIFE_PT_additions"
    bl_parent_id = STRATALIFE_PT_rule.bl_idname
    bl_label = "Limits and AutoSpawn"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_settings(layout, figure, "run.lower_limit", "run.upper_limit", "run.autospawn", "run.spontaneous")
        _draw_commit_buttons(layout, figure, Draft(figure))


class STRATALIFE_PT_finder(FigurePanel):
    bl_idname = "STRATALIFE_PT_finder"
    bl_parent_id = "STRATALIFE_PT_rule"
    bl_label = "Find Rules"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        options = get_properties(context.window_manager)
        row = add_tall_row(layout, 1.2)
        for near, text in [(False, "Find Rules"), (True, "Near This One")]:
            button = row.operator(STRATALIFE_OT_find_rules.bl_idname, text=text)
            button.near = near
            button.masks = options.masks and not figure.world.fixed_neighbours
        if not figure.world.fixed_neighbours:
            layout.prop(options, "masks")

        for offer in SESSION.offers.get(("rules", figure.object.session_uid), []):
            box = layout.box().column(align=True)
            box.label(text=offer.value, translate=False)
            row = box.split(factor=0.45)
            row.template_icon(offer.icon, scale=4.2)
            column = row.column(align=True)
            for fact in offer.about.split(", "):
                column.label(text=fact.capitalize())
            row = column.row(align=True)
            is_current = offer.value == figure.stored_recipe.run.rule
            row.operator(STRATALIFE_OT_try_rule.bl_idname, depress=is_current).rule = offer.value
            row.operator(STRATALIFE_OT_save_rule.bl_idname, text="Save").rule = offer.value
