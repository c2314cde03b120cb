"""The Title panel: its words or its logo, and how it comes and goes."""

from bpy.types import Context, UILayout

from ...recipe.schema.features import Feature
from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ..context import require_active_figure
from ..operators.sources import STRATALIFE_OT_start_from_picture, STRATALIFE_OT_start_from_text
from .timing import draw_calm_motion, draw_lengths
from .widgets import FigurePanel, add_tall_row, draw_inputs


def is_title(figure: Figure) -> bool:
    return figure.playback.timing.mode == "in-and-out" or figure.stored_recipe.start.kind == "text"


class STRATALIFE_PT_title(FigurePanel):
    bl_idname = "STRATALIFE_PT_title"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Title"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and is_title(require_active_figure(context))

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        row = add_tall_row(layout, 1.2)
        row.operator(STRATALIFE_OT_start_from_text.bl_idname, text="Text...", icon="FONT_DATA")
        row.operator(STRATALIFE_OT_start_from_picture.bl_idname, text="Logo...", icon="IMAGE_DATA")
        if not (figure.playback.is_edited or Film(figure, context.scene).is_keyed):
            draw_lengths(layout, figure)
        if figure.playback.timing.mode == "in-and-out" and figure.world_type.has(Feature.BOARD):
            has_image = figure.inputs["view.resolve"] and figure.stored_recipe.start.kind != "text"
            draw_inputs(layout, figure, "view.resolve", *["view.image"] * has_image)
        draw_inputs(layout, figure, *["look.cell_color"] * (figure.inputs["look.color_by"] == "radius"))
        draw_calm_motion(layout, figure)
