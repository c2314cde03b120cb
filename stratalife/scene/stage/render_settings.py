"""A scene's render settings."""

from typing import Any

from ...recipe.schema.scene_settings import FRAME_RATES, PIXELS, SAMPLES
from .. import compat
from ..figure.playback import get_frame_rate
from .backdrop import update_ground_visibility
from .camera import set_resolution

_ENGINES = {"cycles": "CYCLES", "eevee": compat.EEVEE}


def apply_render_settings(
    scene: Any,
    resolution: tuple[int, ...] | None = None,
    samples: int | None = None,
    engine: str | None = None,
    fps: int | None = None,
    transparent: bool | None = None,
) -> None:
    """Takes the fields of a recipe's render section. Those not given stay as they are."""
    if resolution:
        set_resolution(scene, resolution)
        scene.render.resolution_percentage = 100
    if samples:
        scene.cycles.samples = scene.eevee.taa_render_samples = samples
    if engine:
        scene.render.engine = _ENGINES[engine]
    if fps:
        scene.render.fps, scene.render.fps_base = fps, 1
    if transparent is not None:
        scene.render.film_transparent = transparent
        update_ground_visibility(scene)


def read_render_settings(scene: Any) -> dict[str, Any]:
    """The reverse of `apply_render_settings`, within a recipe's ranges."""
    render, cycles = scene.render, scene.render.engine == "CYCLES"
    return {
        "resolution": tuple(map(PIXELS.nearest, get_render_size(scene))),
        "samples": SAMPLES.nearest(scene.cycles.samples if cycles else scene.eevee.taa_render_samples),
        "engine": "cycles" if cycles else "eevee",
        "fps": FRAME_RATES.nearest(get_frame_rate(scene)),
        "transparent": render.film_transparent,
    }


def get_render_size(scene: Any) -> tuple[int, int]:
    render = scene.render
    width, height = (side * render.resolution_percentage // 100 for side in (render.resolution_x, render.resolution_y))
    return width, height


def lower_to_draft(scene: Any) -> None:
    """Half the width and height and a quarter of the samples: about a sixteenth of the work."""
    now = read_render_settings(scene)
    apply_render_settings(
        scene, tuple(PIXELS.nearest(side // 2) for side in now["resolution"]), SAMPLES.nearest(now["samples"] // 4)
    )
