"""The Timing panel: in which order and at what pace the generations play."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ...scene.film.film import Film
from ..operators.playback import STRATALIFE_OT_set_speed
from .widgets import FigurePanel, add_folded_section, draw_inputs, draw_paragraph, draw_settings


class STRATALIFE_PT_timing(FigurePanel):
    bl_idname = "STRATALIFE_PT_timing"
    bl_parent_id = "STRATALIFE_PT_film"
    bl_label = "Timing"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        film = Film(figure, context.scene)
        if film.is_keyed:
            draw_settings(layout, figure, "playback.mode", "playback.lead_in", "playback.lead_out")
            draw_paragraph(
                layout, context, "The shots set the timing. With Loop, Life repeats in each shot where it plays on."
            )
        else:
            _draw_timing(layout, context, figure)
        draw_calm_motion(layout, figure)
        draw_inputs(layout, figure, "view.stagger")
        if figure.inputs["view.stagger"]:
            has_point = figure.inputs["view.stagger_from"] == "point"
            draw_inputs(layout, figure, "view.stagger_from", *["view.stagger_point"] * has_point)


def _draw_timing(layout: UILayout, context: Context, figure: Figure) -> None:
    playback = figure.playback
    timing = playback.timing
    beat = timing.beat
    column = layout.column()
    column.enabled = not playback.is_edited
    draw_settings(column, figure, "playback.mode", "playback.easing")
    draw_lengths(column, figure)
    if section := add_folded_section(column, "Start and Holds"):
        keys = ["playback.start_frame"]
        if timing.mode != "in-and-out":
            keys += ["playback.end_frame"] * (beat == "none")
            keys += ["playback.hold_start", "playback.hold_end"] * (beat != "markers")
        draw_settings(section, figure, *keys)
    if playback.is_edited:
        draw_paragraph(layout, context, "You have edited the keyframes on Generation.")
        layout.operator(STRATALIFE_OT_set_speed.bl_idname, text="Replace Them...")
    elif playback.notice:
        draw_paragraph(layout.box(), context, playback.notice)


def draw_lengths(layout: UILayout, figure: Figure) -> None:
    """Draw how long the figure takes to appear, to play and to vanish, and in which unit."""
    timing = figure.playback.timing
    is_title = timing.mode == "in-and-out"
    has_per_beat = timing.beat != "none" and not (is_title or timing.duration)
    lengths = ["playback.lead_in", "playback.hold" if is_title else "playback.duration", "playback.lead_out"]
    beat_keys = ["playback.beat", *["playback.bpm"] * (timing.beat == "bpm"), *["playback.per_beat"] * has_per_beat]
    draw_settings(layout, figure, *lengths, *beat_keys)
    if timing.beat == "markers":
        layout.operator(STRATALIFE_OT_set_speed.bl_idname, text="Follow the Markers Again", icon="MARKER_HLT")


def draw_calm_motion(layout: UILayout, figure: Figure) -> None:
    inputs = figure.inputs
    keys = ["view.fade_in", "view.afterglow", *["look.glow_color"] * (inputs["view.afterglow"] > 0)]
    draw_inputs(layout, figure, *keys, *["view.trail"] * (inputs["view.trail"] > 0), "view.jitter")
