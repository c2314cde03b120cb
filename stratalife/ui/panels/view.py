"""The view settings, which are the modifier's own inputs."""

from typing import Any

from ...recipe.schema.recipe import get_setting
from ...recipe.worlds.world_type import Feature
from ...scene.figure.figure import Figure
from ..operators.view import STRATALIFE_OT_cut_from_here
from .widgets import FigurePanel, draw_inputs

_SWITCHES = {
    "view.flat": [],
    "view.frame": [],
    "view.slice": ["view.slice_axis", "view.layer"],
    "view.fur": ["view.fur_width", "view.fur_brightness"],
    "view.turn": ["view.turn_speed"],
    "view.spin": ["view.spin_x", "view.spin_y"],
    "view.cut": ["view.cut_fixed"],
}


class STRATALIFE_PT_view(FigurePanel):
    bl_idname = "STRATALIFE_PT_view"
    bl_label = "View"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        draw_inputs(layout, figure, "view.gradient", "view.height", "view.trail", "view.horizon", "view.generations")
        draw_inputs(layout, figure, "view.window", "view.window_right", "view.window_up", "view.peel")
        if figure.world.cell_count is None:
            draw_inputs(layout, figure, "view.follow")
        for switch, details in _SWITCHES.items():
            if figure.world_type.has(get_setting(switch).needs):
                draw_inputs(layout, figure, switch, *(details if figure.inputs[switch] else []))
        if figure.world_type.has(Feature.CUT):
            layout.operator(STRATALIFE_OT_cut_from_here.bl_idname, icon="MOD_BOOLEAN")
