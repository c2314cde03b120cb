"""The samples, bounces and denoising that a figure needs."""

from typing import Any

from bpy.types import Scene

from .. import compat
from .records import get_stage_ledger, is_theirs, write_free_values

_SAMPLES = 32


def is_sampling_theirs(scene: Scene) -> bool:
    """Return whether the user has chosen samples, bounces or an engine that staging would change."""
    ledger = get_stage_ledger(scene)
    return any(
        scene.path_resolve(path) != value and is_theirs(scene, path, ledger=ledger)
        for path, value in _list_needed_values(scene).items()
    )


def set_up_sampling(scene: Scene) -> None:
    """Set the sampling of EEVEE and Cycles, and switch from Workbench to EEVEE. A filter of the user's stays."""
    ledger = get_stage_ledger(scene)
    for path, value in _list_needed_values(scene).items():
        ledger.write(path, value)
    preferred: dict[str, Any] = {"render.filter_size": 1.3}
    if compat.has_cycles(scene):
        preferred |= {"cycles.filter_width": 1.3, "cycles.preview_samples": 16, "cycles.use_adaptive_sampling": False}
    write_free_values(scene, preferred, ledger)


def update_denoising(scene: Scene, finish: str) -> None:
    """Denoise only the lit finish, if sampling is staged. The others have no bounced light, so no noise."""
    ledger = get_stage_ledger(scene)
    if compat.has_cycles(scene) and "cycles.transparent_max_bounces" in ledger:
        write_free_values(scene, {"cycles.use_denoising": finish == "lit" and compat.can_denoise()}, ledger)


def _list_needed_values(scene: Scene) -> dict[str, Any]:
    values: dict[str, Any] = {"eevee.taa_render_samples": _SAMPLES}
    if str(scene.render.engine) == "BLENDER_WORKBENCH":
        values["render.engine"] = compat.EEVEE
    if compat.has_cycles(scene):
        values["cycles.samples"] = _SAMPLES
        # A ray crosses many see-through layers, and ending it early by chance makes them grainy.
        values["cycles.transparent_max_bounces"] = max(scene.cycles.transparent_max_bounces, 64)
        values["cycles.min_transparent_bounces"] = max(scene.cycles.min_transparent_bounces, 8)
    return values
