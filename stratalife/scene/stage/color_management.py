"""The view transform, exposure and dither with which a figure's colours come out true."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Scene

from ...errors import warn_user
from ...recipe.schema.scene_settings import CameraSettings
from ..figure.figure import Figure
from .ownership import get_stage_ledger
from .part import StagePart

_PLAIN_VIEWS = ("Standard", "Un-tone-mapped", "Video (colorimetric)", "sRGB")
"""What colour configurations call the view without tone mapping. AgX, Filmic and ACES turn the glowing colours grey."""
_VIEW_PATH = "view_settings.view_transform"
_NEUTRAL_VALUES = {"view_settings.look": "None", "view_settings.exposure": 0, "view_settings.gamma": 1}


class ColorManagement(StagePart):
    def is_theirs(self, scene: Scene) -> bool:
        """Return whether the user has chosen a view, a look, an exposure or a gamma that staging would change."""
        ledger = get_stage_ledger(scene)
        factory_view, plain_view = _find_views(scene)
        if scene.path_resolve(_VIEW_PATH) != plain_view and ledger.is_theirs(_VIEW_PATH, factory_view):
            return True
        return any(ledger.is_theirs(path, value) for path, value in _NEUTRAL_VALUES.items())

    def apply(self, scene: Scene, figures: Sequence[Figure], view: CameraSettings) -> None:
        ledger = get_stage_ledger(scene)
        # A look belongs to its view, so it is written first and restored last.
        for path, value in _NEUTRAL_VALUES.items():
            ledger.write(path, value)
        if plain_view := _find_views(scene)[1]:
            ledger.write(_VIEW_PATH, plain_view)
        else:
            warn_user(
                "This colour configuration has no view named Standard or Un-tone-mapped, so colours may look dull."
            )

    def match_look(self, scene: Scene, figure: Figure) -> None:
        """Switch dither off for ink, where it would speckle white paper, if colour management is staged."""
        ledger = get_stage_ledger(scene)
        if "view_settings.exposure" in ledger:
            ledger.write_free_values({"render.dither_intensity": float(figure.inputs["look.finish"] != "ink")})


def _find_views(scene: Scene) -> tuple[str, str | None]:
    """Return the view that Blender starts with, and the plain one if the scene's display has one."""
    # Blender does not list the views, so they are tried on a scratch scene.
    scratch: Any = bpy.data.scenes.new("Stratalife Scratch")
    try:
        scratch.display_settings.display_device = scene.display_settings.display_device
        default_view = scratch.view_settings.view_transform
        views = []
        for view in ("AgX", *_PLAIN_VIEWS):
            with suppress(TypeError):
                scratch.view_settings.view_transform = view
                views.append(view)
    finally:
        bpy.data.scenes.remove(scratch)
    return "AgX" if "AgX" in views else default_view, next((view for view in views if view != "AgX"), None)
