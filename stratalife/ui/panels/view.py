"""The view and look settings, which are the modifier's own inputs."""

from typing import Any

from ...recipe.schema import setting
from ...scene.figure import Figure
from ...scene.spectrum import COLORS
from ..viewing import CutFromHere
from .widgets import FigurePanel, draw_inputs

_SWITCHES = {
    "view.flat": [],
    "view.slice": ["view.slice_axis", "view.layer"],
    "view.fur": ["view.fur_width", "view.fur_brightness"],
    "view.turn": ["view.turn_speed"],
    "view.spin": ["view.spin_x", "view.spin_y"],
    "view.cut": ["view.cut_fixed"],
}


class ViewPanel(FigurePanel):
    bl_idname = "STRATALIFE_PT_view"
    bl_label = "View"

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        draw_inputs(layout, figure, "view.gradient", "view.height", "view.trail", "view.horizon", "view.generations")
        draw_inputs(layout, figure, "view.window", "view.window_right", "view.window_up")
        if figure.world.cells is None:
            draw_inputs(layout, figure, "view.follow")
        for switch, details in _SWITCHES.items():
            if figure.kind in setting(switch).worlds:
                draw_inputs(layout, figure, switch, *(details if figure.inputs[switch] else []))
        if figure.kind == "sphere":
            layout.operator(CutFromHere.bl_idname, icon="MOD_BOOLEAN")


class LookPanel(FigurePanel):
    bl_idname = "STRATALIFE_PT_look"
    bl_label = "Look"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        own = ["look.cell_object"] if figure.inputs["look.cells"] == "object" else []
        draw_inputs(layout, figure, "look.cells", *own, "look.cell_size")
        draw_inputs(layout, figure, "look.past_cells")
        draw_inputs(layout, figure, "look.depth", "look.size_by_depth", "look.color_by_depth", "look.see_core")
        draw_inputs(layout, figure, "look.links", "look.link_width")
        draw_inputs(layout, figure, "look.shells", "look.shell_step")
        layout.label(text="Spectrum, from deep to near")
        row = layout.row(align=True)
        for name in COLORS:
            row.prop(*figure.inputs.slot(f"look.{name}"), text="")
        draw_inputs(layout, figure, "view.smallest_shell", "view.viewport_links")
