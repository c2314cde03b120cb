"""The Animate panel: the list of shots."""

from typing import Any

from bpy.types import Context, UILayout

from ...recipe.schema.scene_settings import SHOTS
from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ...scene.film.shots import SHOTS_THAT_CAN_PLAY, get_shot_length
from ..operators.film import (
    STRATALIFE_OT_add_shot,
    STRATALIFE_OT_clear_film,
    STRATALIFE_OT_key_film,
    STRATALIFE_OT_move_shot,
    STRATALIFE_OT_open_shot,
    STRATALIFE_OT_remove_shot,
    STRATALIFE_OT_tell_story,
)
from ..properties import get_properties
from ..properties.shots import get_open_shot_index
from .play import draw_range_offer
from .widgets import FigurePanel, add_button_grid, add_folded_section, draw_paragraph

_NAME_SHARE = 0.34


class STRATALIFE_PT_film(FigurePanel):
    bl_idname = "STRATALIFE_PT_film"
    bl_label = "Animate"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        column = layout.column(align=True)
        grid = add_button_grid(column, 3)
        for name in SHOTS:
            grid.operator(STRATALIFE_OT_add_shot.bl_idname, text=name.title()).shot = name
        column.operator(STRATALIFE_OT_tell_story.bl_idname, icon="SEQUENCE")
        shots = figure.object_settings["film.shots"]
        if not shots:
            draw_paragraph(layout, context, "Each button adds a shot, and animates the camera and the figure.")
            return

        _draw_shots(layout.box().column(align=True), figure, shots)
        if section := add_folded_section(layout, "Selected Shot"):
            _draw_open_shot(section, figure, shots[get_open_shot_index(shots)])
        film = Film(figure, context.scene)
        column = layout.column(align=True)
        column.operator(STRATALIFE_OT_key_film.bl_idname, icon="KEYINGSET", depress=not film.is_keyed)
        if film.is_keyed:
            column.operator(STRATALIFE_OT_clear_film.bl_idname, icon="X")
        if film.is_keyed and film.is_edited:
            draw_paragraph(layout, context, "You have edited the keyframes. New lengths wait for Update Animation.")
        if film.is_keyed:
            draw_range_offer(layout, context, film)


def _draw_shots(column: UILayout, figure: Figure, shots: tuple[dict[str, Any], ...]) -> None:
    """Draw a table with a row for each shot, under a heading that gives the film's length."""

    split = column.split(factor=_NAME_SHARE, align=True)
    split.label(text=f"{sum(map(get_shot_length, shots)):g} s")
    heading = split.row(align=True)
    for text in ("Length", "Hold"):
        heading.label(text=text)
    # Blank icons keep the headings in line with the fields, which have two buttons after them.
    for _ in range(2):
        heading.label(icon="BLANK1")

    for index, shot in enumerate(shots):
        split = column.split(factor=_NAME_SHARE, align=True)
        is_open = index == get_open_shot_index(shots)
        split.operator(STRATALIFE_OT_open_shot.bl_idname, text=shot["shot"].title(), depress=is_open).index = index
        row = split.row(align=True)
        for name in ("shot_seconds", "shot_holds"):
            row.prop(get_properties(figure.object), name, index=index, text="")
        row.operator(STRATALIFE_OT_move_shot.bl_idname, text="", icon="TRIA_UP").index = index
        row.operator(STRATALIFE_OT_remove_shot.bl_idname, text="", icon="X").index = index


def _draw_open_shot(box: UILayout, figure: Figure, shot: dict[str, Any]) -> None:
    properties = get_properties(figure.object)
    box.prop(properties, "shot_caption", text="", icon="FONT_DATA", placeholder=f"Caption for the {shot['shot']}")
    column = box.column(align=True)
    if shot["shot"] in SHOTS_THAT_CAN_PLAY:
        column.prop(properties, "shot_play")
    column.prop(properties, "shot_keep_camera")
    if not shot.get("keep_camera"):
        for name in ("lens", "around", "up", "distance"):
            column.prop(properties, f"shot_{name}")
