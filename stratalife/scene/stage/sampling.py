"""The samples, bounces and denoising that a figure needs."""

from collections.abc import Sequence
from typing import Any

from bpy.types import Scene

from ...recipe.schema.scene_settings import CameraSettings
from ..blender import compat
from ..figure.figure import Figure
from .ownership import get_stage_ledger
from .part import StagePart

_SAMPLES = 32


class Sampling(StagePart):
    def is_theirs(self, scene: Scene) -> bool:
        """Return whether the user has chosen samples, bounces or an engine that staging would change."""
        ledger = get_stage_ledger(scene)
        return any(
            scene.path_resolve(path) != value and ledger.is_theirs(path)
            for path, value in _list_needed_values(scene).items()
        )

    def apply(self, scene: Scene, figures: Sequence[Figure], view: CameraSettings) -> None:
        """Set the sampling of EEVEE and Cycles, and switch from Workbench to EEVEE. A filter of the user's stays."""
        ledger = get_stage_ledger(scene)
        for path, value in _list_needed_values(scene).items():
            ledger.write(path, value)
        preferred: dict[str, Any] = {"render.filter_size": 1.3}
        if compat.has_cycles(scene):
            preferred |= {
                "cycles.filter_width": 1.3,
                "cycles.preview_samples": 16,
                "cycles.use_adaptive_sampling": False,
            }
        ledger.write_free_values(preferred)

    def match_look(self, scene: Scene, figure: Figure) -> None:
        """Denoise only the lit finish, if sampling is staged. The others have no bounced light, so no noise."""
        ledger = get_stage_ledger(scene)
        if compat.has_cycles(scene) and "cycles.transparent_max_bounces" in ledger:
            ledger.write_free_values(
                {"cycles.use_denoising": figure.inputs["look.finish"] == "lit" and compat.can_denoise()}
            )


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
