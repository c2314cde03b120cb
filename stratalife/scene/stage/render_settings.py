"""Reading and writing a scene's render settings."""

from typing import Any

from bpy.types import Scene

from ...recipe.schema.scene_settings import FRAME_RATE_RANGE, RESOLUTION_RANGE, SAMPLES_RANGE
from .. import compat
from ..figure.playback import get_frame_rate
from .backdrop import update_ground_visibility
from .camera import set_resolution

_ENGINES: dict[str, Any] = {"cycles": "CYCLES", "eevee": compat.EEVEE}


def apply_render_settings(
    scene: Scene,
    resolution: tuple[int, ...] | None = None,
    samples: int | None = None,
    engine: str | None = None,
    fps: int | None = None,
    transparent: bool | None = None,
) -> None:
    """Apply the fields of a recipe's render section. Settings that are not given stay as they are."""
    if resolution:
        set_resolution(scene, resolution)
        scene.render.resolution_percentage = 100
    if samples:
        scene.cycles.samples = scene.eevee.taa_render_samples = samples
    if engine:
        scene.render.engine = _ENGINES[engine]
    if fps:
        scene.render.fps = fps
        scene.render.fps_base = 1
    if transparent is not None:
        scene.render.film_transparent = transparent
        update_ground_visibility(scene)


def read_render_settings(scene: Scene) -> dict[str, Any]:
    """Return the scene's settings as the fields of a recipe's render section, clamped to their ranges."""
    render = scene.render
    is_cycles = str(scene.render.engine) == "CYCLES"
    return {
        "resolution": tuple(map(RESOLUTION_RANGE.round_and_clamp, get_render_size(scene))),
        "samples": SAMPLES_RANGE.round_and_clamp(scene.cycles.samples if is_cycles else scene.eevee.taa_render_samples),
        "engine": "cycles" if is_cycles else "eevee",
        "fps": FRAME_RATE_RANGE.round_and_clamp(get_frame_rate(scene)),
        "transparent": render.film_transparent,
    }


def get_render_size(scene: Scene) -> tuple[int, int]:
    """Return the width and height in pixels, with the resolution percentage applied."""
    render = scene.render
    width, height = (side * render.resolution_percentage // 100 for side in (render.resolution_x, render.resolution_y))
    return width, height


def lower_to_draft(scene: Scene) -> None:
    """Halve the width and the height and take a quarter of the samples, for about a sixteenth of the work."""
    current = read_render_settings(scene)
    apply_render_settings(
        scene,
        tuple(RESOLUTION_RANGE.round_and_clamp(side // 2) for side in current["resolution"]),
        SAMPLES_RANGE.round_and_clamp(current["samples"] // 4),
    )
