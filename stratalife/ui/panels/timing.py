"""The Timing panel: in which order and at what pace the generations play."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ..operators.playback import STRATALIFE_OT_set_speed
from .widgets import FigurePanel, draw_inputs, draw_paragraph, draw_settings

_BEAT_KEYS = {"none": [], "bpm": ["playback.bpm", "playback.per_beat"], "markers": ["playback.per_beat"]}


class STRATALIFE_PT_timing(FigurePanel):
    bl_idname = "STRATALIFE_PT_timing"
    bl_parent_id = "STRATALIFE_PT_film"
    bl_label = "Timing"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        film = Film(figure, context.scene)
        if film.is_keyed:
            draw_settings(layout, figure, "playback.mode")
            draw_paragraph(
                layout, context, "The shots set the timing. With Loop, Life repeats in each shot where it plays on."
            )
        else:
            _draw_timing(layout, context, figure)
        draw_inputs(layout, figure, "view.stagger")
        if figure.inputs["view.stagger"]:
            has_point = figure.inputs["view.stagger_from"] == "point"
            draw_inputs(layout, figure, "view.stagger_from", *["view.stagger_point"] * has_point)


def _draw_timing(layout: UILayout, context: Context, figure: Figure) -> None:
    playback = figure.playback
    beat = playback.timing.beat
    column = layout.column()
    column.enabled = not playback.is_edited
    draw_settings(column, figure, "playback.mode", "playback.easing", "playback.beat", *_BEAT_KEYS[beat])
    holds = [] if beat == "markers" else ["playback.hold_start", "playback.hold_end"]
    draw_settings(column, figure, "playback.start_frame", *["playback.end_frame"] * (beat == "none"), *holds)
    if playback.is_edited:
        draw_paragraph(layout, context, "You have edited the keyframes on Generation.")
        layout.operator(STRATALIFE_OT_set_speed.bl_idname, text="Replace Them...")
        return
    if playback.notice:
        draw_paragraph(layout.box(), context, playback.notice)
    if beat == "markers":
        layout.operator(STRATALIFE_OT_set_speed.bl_idname, text="Follow the Markers Again", icon="MARKER_HLT")
