"""The settings of the scene around a figure: its timeline, camera, film and render."""

from dataclasses import dataclass
from typing import Any

from .declaration import declare
from .run_settings import MAX_GENERATIONS
from .value_types import Boolean, Choice, Extent, Integer, Number, Tables, Text, ValueType

MAX_FRAME = 1_048_574
"""Where Blender's timeline ends."""
SHOTS = {
    "turntable": (8.0, "Once round the figure. On its own, a seamless loop"),
    "growth": (8.0, "The history grows from the seed"),
    "window": (4.0, "The figure opens to show its inside"),
    "birth": (5.0, "A close-up of one birth and its parents"),
    "ancestry": (6.0, "An ancestry lights up, backward through time"),
    "dive": (7.0, "Down through the history to the first generation"),
}
"""Each shot's default length in seconds, and its description."""
MAX_SHOTS = 32
SHOT_FIELDS: dict[str, ValueType] = {
    "shot": Choice(tuple(SHOTS)),
    "seconds": Number(0.1, 600),
    "hold": Number(0, 600),
    "lens": Number(5, 500),
    "around": Number(-360, 360, degrees=True),
    "up": Number(-180, 180, degrees=True),
    "distance": Number(0.01, 100),
    "keep_camera": Boolean(),
    "play": Boolean(),
    "caption": Text(),
}

RESOLUTION_RANGE = Integer(4, 16384)
SAMPLES_RANGE = Integer(1, 65536)
FRAME_RATE_RANGE = Integer(1, 240)


@dataclass(frozen=True)
class PlaybackSettings:
    speed: float = declare(
        6.0, Number(0.01, 1000), "Generations per Second", "How fast the figure plays, whatever the frame rate"
    )
    mode: str = declare(
        "forward",
        Choice(("forward", "reverse", "ping-pong", "loop", "in-and-out")),
        "Mode",
        "Ping-pong plays forward and then back. A loop repeats the run's period, or plays ping-pong if it has none. "
        "In and Out forms the start from nothing, holds it and dissolves it",
    )
    duration: float = declare(
        0.0, Number(0, 36_000), "Duration", "The seconds or beats that the generations take. At 0, the speed decides"
    )
    lead_in: float = declare(
        0.0, Number(0, 600), "In", "The figure starts empty, and appears over so many seconds or beats"
    )
    hold: float = declare(2.0, Number(0, 600), "Hold", "The seconds or beats between In and Out, in that mode")
    lead_out: float = declare(
        0.0, Number(0, 600), "Out", "The figure ends empty, and vanishes over so many seconds or beats"
    )
    start_frame: int = declare(
        0, Integer(0, MAX_FRAME), "Start Frame", "The frame at which playback begins. 0 is the scene's first"
    )
    end_frame: int = declare(
        0, Integer(0, MAX_FRAME), "End Frame", "The frame that shows the last generation. At 0, the speed decides"
    )
    hold_start: float = declare(0.0, Number(0, 600), "Hold at Start", "For how many seconds the first picture stays")
    hold_end: float = declare(0.0, Number(0, 600), "Hold at End", "For how many seconds the last picture stays")
    easing: str = declare(
        "linear",
        Choice(("linear", "in", "out", "in-out")),
        "Easing",
        "In begins slowly, and Out ends slowly. With a beat, each beat is eased by itself",
    )
    beat: str = declare(
        "none",
        Choice(("none", "bpm", "markers")),
        "Beat",
        "Let generations fall on a tempo, or on the timeline's markers, in place of the speed",
    )
    bpm: float = declare(120.0, Number(1, 1000), "BPM", "Beats in a minute, from the start frame")
    per_beat: int = declare(1, Integer(1, 10_000), "Generations per Beat", "How far Life goes from beat to beat")
    chart: bool = declare(False, Boolean(), "Show a Chart", "Show a chart of the counts in the viewport")
    still: float = declare(
        -1.0, Number(-1, MAX_GENERATIONS), "Still", "The generation that a still shows. -1 is the last"
    )


TIMING_NAMES = (
    "speed",
    "mode",
    "duration",
    "lead_in",
    "hold",
    "lead_out",
    "start_frame",
    "end_frame",
    "hold_start",
    "hold_end",
    "easing",
    "beat",
    "bpm",
    "per_beat",
)
"""The playback settings that decide the keys on Generation."""


@dataclass(frozen=True)
class CameraSettings:
    around: float = declare(0.0, Number(-360, 360, degrees=True), "Around", "To the right of the world's usual view")
    up: float = declare(0.0, Number(-180, 180, degrees=True), "Up", "Above the world's usual view")
    zoom: float = declare(1.0, Number(0.01, 100), "Zoom", "At 1 the whole figure fits. At 2 the camera is half as far")


@dataclass(frozen=True)
class FilmSettings:
    shots: tuple[dict[str, Any], ...] = declare(
        (),
        Tables("film.shots", SHOT_FIELDS, MAX_SHOTS),
        "Shots",
        "Each with its seconds, a hold, and its own camera and caption. With none, a film plays the generations",
    )
    fade: float = declare(0.4, Number(0, 10), "Caption Fade", "The seconds in which a film's texts fade in and out")
    font: str = declare("", Text(), "Caption Font", "The font file of all captions. If empty, Blender's own")


@dataclass(frozen=True)
class RenderSettings:
    resolution: tuple[int, ...] = declare(
        (1600, 1200), Extent(RESOLUTION_RANGE, (2,), '"1920x1080"'), "Resolution", "The picture's size in pixels"
    )
    samples: int = declare(16, SAMPLES_RANGE, "Samples", "More samples give smoother edges and take longer")
    engine: str = declare("cycles", Choice(("cycles", "eevee")), "Engine", "Cycles needs no graphics card")
    fps: int = declare(24, FRAME_RATE_RANGE, "Frame Rate", "A film's frames per second")
    transparent: bool = declare(False, Boolean(), "Transparent", "Leave the background out of .png and .exr pictures")
