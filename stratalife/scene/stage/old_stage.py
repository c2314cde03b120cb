"""Taking over a stage that was saved before there were ledgers. It has one mark, and no record of what it replaced."""

from typing import Any

import numpy as np
from bpy.types import ID, Object, Scene

from .. import compat
from ..ownership import Ledger, claim, is_editable
from ..untyped import has_custom_property
from .records import (
    CAMERA_ROLE,
    GLOW_ALPHA_NODE,
    GLOW_NODE,
    GROUND_ROLE,
    LAMP_PARENT,
    LAMP_ROLE,
    MUTE_PATHS,
    VISIBILITY_PATHS,
    WORLD_ROLE,
    get_stage_ledger,
)
from .startup import is_startup_lamp

_MARK = "stratalife_stage"
"""On the stage's objects and world. On its camera it holds the transform as staged, and on a film's it is empty."""
_SCENE_VALUES = {
    "view_settings.exposure": 0,
    "render.filter_size": 1.3,
    "eevee.taa_render_samples": 32,
}
_CYCLES_VALUES = {
    "cycles.samples": 32,
    "cycles.preview_samples": 16,
    "cycles.filter_width": 1.3,
    "cycles.transparent_max_bounces": 64,
    "cycles.min_transparent_bounces": 8,
    "cycles.use_adaptive_sampling": False,
}


def has_old_mark(data: ID) -> bool:
    return has_custom_property(data, _MARK)


def adopt_old_stage(scene: Scene) -> None:
    """Replace the old marks with roles, and enter all that still has the old stage's value in the ledgers."""
    for each in scene.objects:
        if each.get(_MARK) and is_editable(each):
            _adopt_object(scene, each)
            del each[_MARK]
    world = scene.world
    if world is not None and has_old_mark(world) and is_editable(world):
        del claim(world, WORLD_ROLE)[_MARK]
        _adopt_settings(scene)


def _adopt_object(scene: Scene, stage_object: Object) -> None:
    ledger = Ledger(stage_object)
    data = stage_object.data
    if stage_object.type == "CAMERA":
        claim(stage_object, CAMERA_ROLE)
        transform = (*stage_object.location[:], *stage_object.rotation_euler[:])
        paths = ["location", "rotation_euler"] * (stage_object[_MARK] == " ".join(f"{each:.3f}" for each in transform))
        _adopt_values(Ledger(data), data, {"lens": 70, "sensor_width": 27, "sensor_height": 27})
        Ledger(data).adopt("clip_start")
        Ledger(data).adopt("clip_end")
    elif stage_object.type == "LIGHT":
        claim(stage_object, LAMP_ROLE)
        paths = list(VISIBILITY_PATHS)
        _adopt_values(ledger, stage_object, {"rotation_euler": (0.89, 0, -2.356)})
        _adopt_values(Ledger(data), data, {"energy": 1.7, "angle": 0.122})
        ledger.record(LAMP_PARENT, stage_object.parent.name if stage_object.parent else "")
        for other in filter(is_startup_lamp, scene.objects):
            _adopt_values(Ledger(other), other, dict.fromkeys(VISIBILITY_PATHS, True))
    else:
        claim(stage_object, GROUND_ROLE)
        paths = ["location", "scale", "color", *VISIBILITY_PATHS]
    for path in paths:
        ledger.adopt(path)


def _adopt_settings(scene: Scene) -> None:
    ledger = get_stage_ledger(scene)
    ledger.adopt("world", None)
    _adopt_values(ledger, scene, _SCENE_VALUES)
    if str(scene.view_settings.view_transform) == "Standard":
        ledger.adopt("view_settings.view_transform", "AgX")
    if scene.render.dither_intensity in (0, 1):
        ledger.adopt("render.dither_intensity")
    if compat.has_cycles(scene):
        _adopt_values(ledger, scene, _CYCLES_VALUES)
        ledger.adopt("cycles.use_denoising")
    if tree := compat.find_compositor(scene):
        for name, path in zip((GLOW_NODE, GLOW_ALPHA_NODE), MUTE_PATHS, strict=True):
            if name in tree.nodes and is_editable(tree):
                Ledger(tree).adopt(path)


def _adopt_values(ledger: Ledger, owner: ID, values: dict[str, Any]) -> None:
    """Take as ours those of some properties, given by path, that have these values."""
    for path, value in values.items():
        if np.allclose(np.array(owner.path_resolve(path)), value, atol=1e-3):
            ledger.adopt(path)
