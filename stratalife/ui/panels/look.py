"""The Look panel: the looks, their colours, and how cells and links are drawn."""

from bpy.types import Context, UILayout

from ...recipe.schema.looks import LOOKS
from ...scene.figure.figure import Figure
from ...scene.nodes.formulas.spectrum import COLORS
from ..operators.presets import STRATALIFE_OT_set_look
from ..operators.rebuild import STRATALIFE_OT_rebuild
from ..operators.view import STRATALIFE_OT_key_background
from .widgets import FigurePanel, add_button_grid, add_labelled_row, draw_inputs, get_input_slot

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
        draw_inputs(layout, figure, "look.finish", *_FINISH_KEYS[figure.inputs["look.finish"]])

        layout.label(text="Spectrum, from deep to near")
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
        object_keys = ["look.cell_object"] if figure.inputs["look.cells"] == "object" else []
        draw_inputs(layout, figure, "look.cells", *object_keys, "look.cell_size")
        draw_inputs(layout, figure, "look.past_cells", "view.first_cells")
        draw_inputs(layout, figure, "look.depth", "look.depth_by_cover", "look.size_by_depth", "look.color_by_depth")
        draw_inputs(layout, figure, "look.occlusion", "look.see_core")
        draw_inputs(layout, figure, "look.links", "look.link_width")
        draw_inputs(layout, figure, "look.shells", "look.shell_step")
        draw_inputs(layout, figure, "look.cell_material", "look.link_material")
        draw_inputs(layout, figure, "view.smallest_shell", "view.viewport_links")
        layout.operator(STRATALIFE_OT_rebuild.bl_idname, icon="FILE_REFRESH")
