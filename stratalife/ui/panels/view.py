"""The Shape and Motion panel. Its settings are inputs of the figure's modifier."""

from bpy.types import Context, UILayout

from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import get_setting
from ...scene.figure.figure import Figure
from ..operators.view import STRATALIFE_OT_cut_from_here
from .widgets import FigurePanel, draw_inputs

# Each toggle, with the settings that are shown only while it is on.
_TOGGLES = {
    "view.flat": ["view.at_origin"],
    "view.skin": [],
    "view.frame": [],
    "view.slice": ["view.slice_axis", "view.layer"],
    "view.fur": ["view.fur_width", "view.fur_brightness"],
    "view.turn": ["view.turn_speed"],
    "view.spin": ["view.spin_x", "view.spin_y"],
    "view.cut": ["view.cut_fixed"],
}


class STRATALIFE_PT_view(FigurePanel):
    bl_idname = "STRATALIFE_PT_view"
    bl_parent_id = "STRATALIFE_PT_look"
    bl_label = "Shape and Motion"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_inputs(layout, figure, "view.gradient", "view.height", "view.horizon", "view.generations")
        draw_inputs(
            layout, figure, "view.window", "view.window_right", "view.window_up", "view.peel", "view.peel_corner"
        )
        draw_inputs(layout, figure, "view.past", "view.lift", "view.source")
        if figure.world.cell_count is None:
            draw_inputs(layout, figure, "view.follow")
        for toggle_key, detail_keys in _TOGGLES.items():
            if figure.world_type.has(get_setting(toggle_key).needs):
                keys = [toggle_key, *detail_keys] if figure.inputs[toggle_key] else [toggle_key]
                draw_inputs(layout, figure, *keys)
        if figure.world_type.has(Feature.CUT):
            layout.operator(STRATALIFE_OT_cut_from_here.bl_idname, icon="MOD_BOOLEAN")
