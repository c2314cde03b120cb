"""The Spread panel: where a spread starts, when it has covered, and how it grows."""

from bpy.types import Context, UILayout

from ...recipe.spreads import is_spread
from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ..context import require_active_figure
from ..properties.draft import Draft
from ..tools import StartTool
from .influences import draw_influences
from .simulation import draw_restart
from .widgets import FigurePanel, add_folded_section, add_tall_row, draw_inputs, draw_settings, draw_tool_button


class STRATALIFE_PT_spread(FigurePanel):
    bl_idname = "STRATALIFE_PT_spread"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Spread"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and is_spread(require_active_figure(context).stored_recipe)

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_tool_button(add_tall_row(layout, 1.2), context, StartTool.bl_idname, "CURSOR", "Click Where It Starts")
        if not (figure.playback.is_edited or Film(figure, context.scene).is_keyed):
            draw_settings(layout, figure, "playback.start_frame", "playback.end_frame", "playback.easing")
        if figure.has_veins:
            draw_inputs(layout, figure, "look.link_width", "look.twigs")
        draw_influences(layout, figure)
        if section := add_folded_section(layout, "How It Grows"):
            draw_spread_settings(section, figure)


def draw_spread_settings(layout: UILayout, figure: Figure) -> None:
    draft = Draft(figure)
    length_key = "spread.coverage" if not draft["spread.recovery"] else "run.generations"
    draw_settings(layout, figure, "spread.chance", "spread.irregularity", "spread.scale", "spread.recovery", length_key)
    if draft.edits:
        draw_restart(layout, draft, "Grow Again")
