"""The Film panel, which lists the shots, and the Output panel, which renders and exports."""

from typing import Any

from bpy.types import Context, UILayout

from ...recipe.schema.scene_settings import SHOTS
from ...scene.figure.figure import Figure
from ...scene.figure.inputs import CAPTION_KEYS
from ...scene.film.film import Film
from ...scene.film.shots import get_shot_length
from ...scene.stage.render_settings import get_render_size
from ...session import SESSION
from ..operators.exports import STRATALIFE_OT_export_frame
from ..operators.film import (
    STRATALIFE_OT_add_shot,
    STRATALIFE_OT_clear_film,
    STRATALIFE_OT_key_film,
    STRATALIFE_OT_move_shot,
    STRATALIFE_OT_remove_shot,
    STRATALIFE_OT_tell_story,
)
from ..operators.render import (
    STRATALIFE_OT_export_farm,
    STRATALIFE_OT_render_film,
    STRATALIFE_OT_render_still,
    STRATALIFE_OT_render_stop,
)
from ..operators.view import FORMATS, STRATALIFE_OT_set_format
from ..properties import get_properties
from .widgets import FigurePanel, add_button_grid, add_tall_row, draw_inputs, draw_paragraph


class STRATALIFE_PT_film(FigurePanel):
    bl_idname = "STRATALIFE_PT_film"
    bl_label = "Film"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        column = layout.column(align=True)
        grid = add_button_grid(column, 3)
        for name in SHOTS:
            grid.operator(STRATALIFE_OT_add_shot.bl_idname, text=name.title()).shot = name
        column.operator(STRATALIFE_OT_tell_story.bl_idname, icon="SEQUENCE")
        shots = figure.object_settings["film.shots"]
        if not shots:
            draw_paragraph(layout, context, "Click a shot to key the camera and the figure.")
            return

        _draw_shots(layout.box().column(align=True), figure, shots)
        film = Film(figure, context.scene)
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_key_film.bl_idname, icon="KEYINGSET", depress=not film.keyed)
        if film.keyed:
            row.operator(STRATALIFE_OT_clear_film.bl_idname)
            row.operator(
                "screen.animation_play", text="", icon="PAUSE" if context.screen.is_animation_playing else "PLAY"
            )
        if film.keyed and film.edited:
            draw_paragraph(layout, context, "You have edited the keys. New lengths wait for Key Film.")


def _draw_shots(column: UILayout, figure: Figure, shots: tuple[dict[str, Any], ...]) -> None:
    """Draw a table with a row for each shot, under a heading that gives the film's length."""

    def add_table_row(label: str) -> UILayout:
        row = column.split(factor=0.32, align=True)
        row.label(text=label)
        return row.row(align=True)

    heading = add_table_row(f"{sum(map(get_shot_length, shots)):g} s")
    for text in ("Length", "Hold"):
        heading.label(text=text)
    # Blank icons keep the headings in line with the fields, which have two buttons after them.
    for _ in range(2):
        heading.label(icon="BLANK1")

    for index, shot in enumerate(shots):
        row = add_table_row(shot["shot"].title())
        for name in ("shot_seconds", "shot_holds"):
            row.prop(get_properties(figure.object), name, index=index, text="")
        row.operator(STRATALIFE_OT_move_shot.bl_idname, text="", icon="TRIA_UP").index = index
        row.operator(STRATALIFE_OT_remove_shot.bl_idname, text="", icon="X").index = index


class STRATALIFE_PT_output(FigurePanel):
    bl_idname = "STRATALIFE_PT_output"
    bl_label = "Output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        options = get_properties(context.window_manager)
        properties = get_properties(figure.object)
        column = layout.column(align=True)
        row = column.row(align=True)
        for name, size in FORMATS.items():
            is_current = size == get_render_size(context.scene)
            row.operator(STRATALIFE_OT_set_format.bl_idname, text=name, depress=is_current).format = name
        column.row(align=True).prop(properties, "resolution", text="")
        layout.prop(context.scene.render, "engine", text="")
        layout.prop(properties, "transparent", text="Transparent Background")
        caption_size_keys = ["view.caption_size"] if any(figure.inputs[key] for key in CAPTION_KEYS) else []
        draw_inputs(layout, figure, *CAPTION_KEYS, *caption_size_keys)

        layout.row().prop(options, "quality", expand=True)
        row = add_tall_row(layout, 1.4)
        row.operator(STRATALIFE_OT_render_still.bl_idname, icon="RENDER_STILL").quality = options.quality
        row.operator(STRATALIFE_OT_render_film.bl_idname, icon="RENDER_ANIMATION").quality = options.quality
        _draw_render_status(layout, context)
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_export_frame.bl_idname, text="Export Mesh...")
        row.operator(STRATALIFE_OT_export_farm.bl_idname, text="For a Farm...").quality = options.quality


def _draw_render_status(layout: UILayout, context: Context) -> None:
    """Draw the running job's progress, or else the last job's output or error."""
    if SESSION.render.job:
        share, time_left = SESSION.render.job.progress
        row = layout.row(align=True)
        row.progress(factor=share, text=f"{share:.0%}  {time_left}")
        row.operator(STRATALIFE_OT_render_stop.bl_idname, text="", icon="CANCEL")
    elif SESSION.render.written:
        button = layout.operator(
            "wm.path_open", text=f"Open {SESSION.render.written.name}", translate=False, icon="CHECKMARK"
        )
        button.filepath = str(SESSION.render.written)
    elif SESSION.render.error:
        draw_paragraph(layout.box(), context, SESSION.render.error, alert=True)
