"""The Life panel: the few settings of a globe, a board or a volume that are changed first."""

from bpy.types import Context, UILayout

from ...recipe.spreads import is_spread
from ...scene.figure.figure import Figure
from ..context import require_active_figure
from ..properties.draft import Draft
from .rule import draw_rule_menu
from .simulation import draw_restart, draw_size
from .title import is_title
from .widgets import FigurePanel, draw_settings


class STRATALIFE_PT_life(FigurePanel):
    bl_idname = "STRATALIFE_PT_life"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Life"

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not super().poll(context):
            return False
        figure = require_active_figure(context)
        return not (is_title(figure) or is_spread(figure.stored_recipe))

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draft = Draft(figure)
        draw_rule_menu(layout, draft)
        column = layout.column(align=True)
        draw_size(column, draft)
        draw_settings(column, figure, *["start.density"] * (draft["start.kind"] == "random"))
        if draft.edits:
            draw_restart(layout, draft)
