"""The settings of the scene around a figure: its timeline, camera, film and render."""

from dataclasses import dataclass
from typing import Any

from .declaration import declare
from .run_settings import MAX_GENERATIONS
from .value_types import Boolean, Choice, Extent, Integer, Number, Tables, ValueType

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
SHOT_FIELDS: dict[str, ValueType] = {"shot": Choice(tuple(SHOTS)), "seconds": Number(0.1, 600), "hold": Number(0, 600)}

RESOLUTION_RANGE = Integer(4, 16384)
SAMPLES_RANGE = Integer(1, 65536)
FRAME_RATE_RANGE = Integer(1, 240)


@dataclass(frozen=True)
class PlaybackSettings:
    speed: float = declare(
        6.0, Number(0.01, 1000), "Generations per Second", "How fast the figure plays, whatever the frame rate"
    )
    chart: bool = declare(False, Boolean(), "Chart", "Show a chart of the counts in the viewport")
    still: float = declare(
        -1.0, Number(-1, MAX_GENERATIONS), "Still", "The generation that a still shows. -1 is the last"
    )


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
        "Each with its seconds, and a hold after it. With none, a film plays the generations",
    )


@dataclass(frozen=True)
class RenderSettings:
    resolution: tuple[int, ...] = declare(
        (1600, 1200), Extent(RESOLUTION_RANGE, (2,), '"1920x1080"'), "Resolution", "The picture's size in pixels"
    )
    samples: int = declare(16, SAMPLES_RANGE, "Samples", "More samples give smoother edges and take longer")
    engine: str = declare("cycles", Choice(("cycles", "eevee")), "Engine", "Cycles needs no graphics card")
    fps: int = declare(24, FRAME_RATE_RANGE, "Frame Rate", "A film's frames per second")
    transparent: bool = declare(False, Boolean(), "Transparent", "Leave the background out of .png and .exr pictures")
