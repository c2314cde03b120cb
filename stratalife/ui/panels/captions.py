"""The Captions panel: text, counts, a legend and a chart in the picture."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ...scene.storage.inputs import CAPTION_KEYS
from ..properties import get_properties
from .widgets import FigurePanel, add_button_grid, add_labelled_row, draw_inputs, draw_settings, get_input_slot


class STRATALIFE_PT_captions(FigurePanel):
    bl_idname = "STRATALIFE_PT_captions"
    bl_parent_id = "STRATALIFE_PT_film"
    bl_label = "Captions"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        properties = get_properties(figure.object)
        layout.prop(properties, "view_caption_text", text="", icon="FONT_DATA", placeholder="Your own text")
        grid = add_button_grid(layout, 2)
        for name in ("generation", "counts", "legend", "chart"):
            grid.prop(*get_input_slot(figure, f"view.caption_{name}"), text=name.title(), toggle=True)

        has_shot_captions = any(shot.get("caption") for shot in figure.object_settings["film.shots"])
        if has_shot_captions or any(figure.inputs[key] for key in CAPTION_KEYS):
            draw_inputs(layout, figure, "view.caption_place", "view.caption_color")
            add_labelled_row(layout, "Font").prop(properties, "film_font", text="")
            draw_inputs(layout, figure, "view.caption_size", "view.caption_backing", "view.caption_opacity")
            if figure.object_settings["film.shots"]:
                draw_settings(layout, figure, "film.fade")
