"""The shots, and the files that come out."""

from typing import Any

from ...recipe.sections.scene import SHOTS
from ...scene.figure import Figure
from ...scene.film import Film
from ...scene.inputs import CAPTIONS
from ...scene.quality import picture_size
from ...scene.shots import length_of
from ..exporting import ExportFrame
from ..filming import AddShot, ClearFilm, KeyFilm, MoveShot, RemoveShot, TellStory
from ..outcome import Outcome
from ..rendering import ExportFarm, RenderFilm, RenderStill, StopRender
from ..viewing import FORMATS, SetFormat
from .widgets import FigurePanel, big, buttons, draw_inputs, paragraph


class FilmPanel(FigurePanel):
    bl_idname = "STRATALIFE_PT_film"
    bl_label = "Film"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        column = layout.column(align=True)
        grid = buttons(column, 3)
        for name in SHOTS:
            grid.operator(AddShot.bl_idname, text=name.title()).shot = name
        column.operator(TellStory.bl_idname, icon="SEQUENCE")
        shots = figure.notes["film.shots"]
        if not shots:
            paragraph(layout, context, "Click a shot to key the camera and the figure.")
            return
        _draw_shots(layout.box().column(align=True), figure, shots)
        film = Film(figure, context.scene)
        row = layout.row(align=True)
        row.operator(KeyFilm.bl_idname, icon="KEYINGSET", depress=not film.keyed)
        if film.keyed:
            row.operator(ClearFilm.bl_idname)
            row.operator(
                "screen.animation_play", text="", icon="PAUSE" if context.screen.is_animation_playing else "PLAY"
            )
        if film.keyed and film.edited:
            paragraph(layout, context, "You have edited the keys. New lengths wait for Key Film.")


def _draw_shots(column: Any, figure: Figure, shots: tuple[dict[str, Any], ...]) -> None:
    def cells(first: str) -> Any:
        row = column.split(factor=0.32, align=True)
        row.label(text=first)
        return row.row(align=True)

    heading = cells(f"{sum(map(length_of, shots)):g} s")
    for text in ("Length", "Hold"):
        heading.label(text=text)
    for _ in range(2):
        heading.label(icon="BLANK1")
    for index, shot in enumerate(shots):
        row = cells(shot["shot"].title())
        for name in ("shot_seconds", "shot_holds"):
            row.prop(figure.object.stratalife, name, index=index, text="")
        row.operator(MoveShot.bl_idname, text="", icon="TRIA_UP").index = index
        row.operator(RemoveShot.bl_idname, text="", icon="X").index = index


class OutputPanel(FigurePanel):
    bl_idname = "STRATALIFE_PT_output"
    bl_label = "Output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        session, shown = context.window_manager.stratalife, figure.object.stratalife
        column = layout.column(align=True)
        row = column.row(align=True)
        for name, size in FORMATS.items():
            row.operator(SetFormat.bl_idname, text=name, depress=size == picture_size(context.scene)).format = name
        column.row(align=True).prop(shown, "resolution", text="")
        layout.prop(context.scene.render, "engine", text="")
        layout.prop(shown, "transparent", text="Transparent Background")
        sized = ["view.caption_size"] if any(figure.inputs[key] for key in CAPTIONS) else []
        draw_inputs(layout, figure, *CAPTIONS, *sized)
        layout.row().prop(session, "quality", expand=True)
        row = big(layout, 1.4)
        row.operator(RenderStill.bl_idname, icon="RENDER_STILL").quality = session.quality
        row.operator(RenderFilm.bl_idname, icon="RENDER_ANIMATION").quality = session.quality
        _draw_outcome(layout, context)
        row = layout.row(align=True)
        row.operator(ExportFrame.bl_idname, text="Export Mesh...")
        row.operator(ExportFarm.bl_idname, text="For a Farm...").quality = session.quality


def _draw_outcome(layout: Any, context: Any) -> None:
    if Outcome.job:
        share, left = Outcome.job.progress
        row = layout.row(align=True)
        row.progress(factor=share, text=f"{share:.0%}  {left}")
        row.operator(StopRender.bl_idname, text="", icon="CANCEL")
    elif Outcome.written:
        button = layout.operator("wm.path_open", text=f"Open {Outcome.written.name}", translate=False, icon="CHECKMARK")
        button.filepath = str(Outcome.written)
    elif Outcome.error:
        paragraph(layout.box(), context, Outcome.error, alert=True)
