"""The Look panel: the looks, their colours, and how cells and links are drawn."""

from bpy.types import Context, UILayout

from ...recipe.schema.looks import LOOKS
from ...scene.editing.history import lacks_lineage
from ...scene.figure.figure import Figure
from ...scene.nodes.formulas.spectrum import COLORS
from ...scene.nodes.groups.variation import VARIATIONS
from ..operators.changes import STRATALIFE_OT_inherit
from ..operators.presets import STRATALIFE_OT_set_look
from ..operators.rebuild import STRATALIFE_OT_rebuild
from ..operators.sources import STRATALIFE_OT_color_from_picture, STRATALIFE_OT_resize_palette
from ..operators.view import STRATALIFE_OT_key_background
from ..properties import get_properties
from ..properties.figure import MAX_PALETTE_COLORS
from .widgets import (
    FigurePanel,
    add_button_grid,
    add_folded_section,
    add_labelled_row,
    draw_inputs,
    draw_paragraph,
    draw_settings,
    get_input_slot,
)

_FINISH_KEYS = {
    "glow": ["look.strength", "view.halo", "look.body", "look.light"],
    "ink": [],
    "lit": ["look.metal", "look.roughness"],
}


class STRATALIFE_PT_look(FigurePanel):
    bl_idname = "STRATALIFE_PT_look"
    bl_label = "Look"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        grid = add_button_grid(layout, 3)
        current_look = figure.object_settings["look.name"]
        for name in LOOKS:
            is_current = name == current_look
            grid.operator(STRATALIFE_OT_set_look.bl_idname, text=name.title(), depress=is_current).look = name
        draw_inputs(layout, figure, "look.fused", *["look.thickness", "look.smoothness"] * figure.inputs["look.fused"])
        draw_inputs(layout, figure, "look.color_by")
        if figure.inputs["look.color_by"] == "family":
            _draw_family_colors(layout, figure)
        if lacks_lineage(figure):
            draw_paragraph(
                layout, context, f"The colours are inherited only from generation {figure.first_generation:,}."
            )
            layout.operator(STRATALIFE_OT_inherit.bl_idname, icon="FILE_REFRESH")


def _draw_family_colors(layout: UILayout, figure: Figure) -> None:
    family = figure.stored_recipe.family
    draw_settings(layout, figure, "family.source", "family.mixing")
    if family.source != "picture":
        row = layout.row(align=True)
        for index in range(min(len(family.palette), MAX_PALETTE_COLORS)):
            row.prop(get_properties(figure.object), f"palette_{index}", text="")
        row.operator(STRATALIFE_OT_resize_palette.bl_idname, text="", icon="REMOVE").by = -1
        if len(family.palette) < MAX_PALETTE_COLORS:
            row.operator(STRATALIFE_OT_resize_palette.bl_idname, text="", icon="ADD").by = 1
    layout.operator(STRATALIFE_OT_color_from_picture.bl_idname, text="Colors From Image...", icon="IMAGE_DATA")


class STRATALIFE_PT_colors(FigurePanel):
    bl_idname = "STRATALIFE_PT_colors"
    bl_parent_id = STRATALIFE_PT_look.bl_idname
    bl_label = "Color and Light"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_inputs(layout, figure, "look.finish", *_FINISH_KEYS[figure.inputs["look.finish"]])
        layout.label(text="From deepest to nearest")
        row = layout.row(align=True)
        for name in COLORS:
            row.prop(*figure.inputs.get_slot(f"look.{name}"), text="")
        color_keys = ["look.cell_color", "look.skin_color", "look.line_color", "look.trace_color"]
        column = layout.column(align=True)
        draw_inputs(column, figure, *color_keys)
        row = add_labelled_row(column, "Background").row(align=True)
        row.prop(*get_input_slot(figure, "look.background"), text="")
        row.operator(STRATALIFE_OT_key_background.bl_idname, text="", icon="KEY_HLT")


class STRATALIFE_PT_details(FigurePanel):
    bl_idname = "STRATALIFE_PT_details"
    bl_parent_id = STRATALIFE_PT_look.bl_idname
    bl_label = "Cells and Links"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        object_keys = ["look.cell_object", "look.cell_collection"] if figure.inputs["look.cells"] == "object" else []
        draw_inputs(layout, figure, "look.cells", *object_keys, "look.cell_size")
        if figure.inputs["look.cells"] != "none" and (section := add_folded_section(layout, "Variation")):
            draw_inputs(section, figure, *(f"look.{name}" for name in VARIATIONS))
        draw_inputs(layout, figure, "look.past_cells", "view.first_cells")
        draw_inputs(layout, figure, "look.depth", "look.depth_by_cover", "look.size_by_depth", "look.color_by_depth")
        draw_inputs(layout, figure, "look.occlusion", "look.see_core")
        draw_inputs(layout, figure, "look.links", "look.link_width")
        if figure.has_veins:
            draw_inputs(layout, figure, "look.twigs", "look.vein_glow", "view.detail")
        draw_inputs(layout, figure, "look.shells", "look.shell_step")
        draw_inputs(layout, figure, "look.cell_material", "look.link_material")
        if figure.inputs["look.finish"] == "lit" and figure.inputs["view.skin"]:
            draw_inputs(layout, figure, "look.skin_material", "look.tile_thickness")
        if section := add_folded_section(layout, "Performance and Repair"):
            draw_inputs(section, figure, "view.smallest_shell", "view.viewport_links")
            section.operator(STRATALIFE_OT_rebuild.bl_idname, icon="FILE_REFRESH")
