"""The shots, and the files that come out."""

from typing import Any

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
from .widgets import FigurePanel, add_button_grid, add_tall_row, draw_inputs, draw_paragraph


class STRATALIFE_PT_film(FigurePanel):
    bl_idname = "STRATALIFE_PT_film"
    bl_label = "Film"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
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


def _draw_shots(column: Any, figure: Figure, shots: tuple[dict[str, Any], ...]) -> None:
    def cells(first: str) -> Any:
        row = column.split(factor=0.32, align=True)
        row.label(text=first)
        return row.row(align=True)

    heading = cells(f"{sum(map(get_shot_length, shots)):g} s")
    for text in ("Length", "Hold"):
        heading.label(text=text)
    for _ in range(2):
        heading.label(icon="BLANK1")
    for index, shot in enumerate(shots):
        row = cells(shot["shot"].title())
        for name in ("shot_seconds", "shot_holds"):
            row.prop(figure.object.stratalife, name, index=index, text="")
        row.operator(STRATALIFE_OT_move_shot.bl_idname, text="", icon="TRIA_UP").index = index
        row.operator(STRATALIFE_OT_remove_shot.bl_idname, text="", icon="X").index = index


class STRATALIFE_PT_output(FigurePanel):
    bl_idname = "STRATALIFE_PT_output"
    bl_label = "Output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        session, shown = context.window_manager.stratalife, figure.object.stratalife
        column = layout.column(align=True)
        row = column.row(align=True)
        for name, size in FORMATS.items():
            row.operator(
                STRATALIFE_OT_set_format.bl_idname, text=name, depress=size == get_render_size(context.scene)
            ).format = name
        column.row(align=True).prop(shown, "resolution", text="")
        layout.prop(context.scene.render, "engine", text="")
        layout.prop(shown, "transparent", text="Transparent Background")
        sized = ["view.caption_size"] if any(figure.inputs[key] for key in CAPTION_KEYS) else []
        draw_inputs(layout, figure, *CAPTION_KEYS, *sized)
        layout.row().prop(session, "quality", expand=True)
        row = add_tall_row(layout, 1.4)
        row.operator(STRATALIFE_OT_render_still.bl_idname, icon="RENDER_STILL").quality = session.quality
        row.operator(STRATALIFE_OT_render_film.bl_idname, icon="RENDER_ANIMATION").quality = session.quality
        _draw_outcome(layout, context)
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_export_frame.bl_idname, text="Export Mesh...")
        row.operator(STRATALIFE_OT_export_farm.bl_idname, text="For a Farm...").quality = session.quality


def _draw_outcome(layout: Any, context: Any) -> None:
    if SESSION.render.job:
        share, left = SESSION.render.job.progress
        row = layout.row(align=True)
        row.progress(factor=share, text=f"{share:.0%}  {left}")
        row.operator(STRATALIFE_OT_render_stop.bl_idname, text="", icon="CANCEL")
    elif SESSION.render.written:
        button = layout.operator(
            "wm.path_open", text=f"Open {SESSION.render.written.name}", translate=False, icon="CHECKMARK"
        )
        button.filepath = str(SESSION.render.written)
    elif SESSION.render.error:
        draw_paragraph(layout.box(), context, SESSION.render.error, alert=True)
