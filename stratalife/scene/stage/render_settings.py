"""Reading and writing a scene's render settings."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from bpy.types import Scene

from ...errors import warn_user
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.scene_settings import FRAME_RATE_RANGE, RESOLUTION_RANGE, SAMPLES_RANGE
from ..blender import compat
from ..blender.timeline import get_frame_rate
from .backdrop import update_ground_visibility
from .camera import keep_framed
from .ownership import get_stage_ledger

_ENGINES: dict[str, Any] = {"cycles": "CYCLES", "eevee": compat.EEVEE}


def apply_render_settings(
    scene: Scene,
    resolution: tuple[int, ...] | None = None,
    samples: int | None = None,
    engine: str | None = None,
    fps: int | None = None,
    transparent: bool | None = None,
) -> None:
    """Apply fields of a recipe's render section that the user has asked for. From then on they are the user's."""
    fields = {"resolution": resolution, "samples": samples, "engine": engine, "fps": fps, "transparent": transparent}
    for name, value in fields.items():
        if value is not None:
            _write_field(scene, name, _to_scene_values(scene, name, value), get_stage_ledger(scene).write_as_theirs)


def offer_render_settings(scene: Scene, fields: dict[str, Any]) -> None:
    """Apply fields of a preset's render section, and warn of those that stay because the user has set their own."""
    ledger = get_stage_ledger(scene)
    for name, value in fields.items():
        values = _to_scene_values(scene, name, value)
        if not any(ledger.is_theirs(path) for path in values):
            _write_field(scene, name, values, ledger.write)
        elif read_render_settings(scene)[name] != value:
            shown = " x ".join(map(str, value)) if isinstance(value, tuple) else value
            warn_user(f"Kept your own {get_setting(f'render.{name}').label}. The preset has {shown}.")


def read_render_settings(scene: Scene) -> dict[str, Any]:
    """Return the scene's settings as the fields of a recipe's render section, clamped to their ranges."""
    render = scene.render
    is_cycles = str(scene.render.engine) == "CYCLES" and compat.has_cycles(scene)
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


def _to_scene_values(scene: Scene, name: str, value: Any) -> dict[str, Any]:
    """Return, by path, the scene's properties that stand for a field of the render section."""
    if name == "resolution":
        return {"render.resolution_x": value[0], "render.resolution_y": value[1], "render.resolution_percentage": 100}
    if name == "samples":
        return {"eevee.taa_render_samples": value} | ({"cycles.samples": value} if compat.has_cycles(scene) else {})
    if name == "engine":
        if value == "cycles" and not compat.has_cycles(scene):
            warn_user("The Cycles add-on is off, so the scene renders with EEVEE.")
            value = "eevee"
        return {"render.engine": _ENGINES[value]}
    if name == "fps":
        return {"render.fps": value, "render.fps_base": 1}
    return {"render.film_transparent": value}


def _write_field(scene: Scene, name: str, values: dict[str, Any], write: Callable[[str, Any], None]) -> None:
    with keep_framed(scene) if name == "resolution" else nullcontext():
        for path, value in values.items():
            write(path, value)
    if name == "transparent":
        update_ground_visibility(scene)
