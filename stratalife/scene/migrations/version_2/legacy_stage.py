"""The stage. It has one mark, and no record of what it replaced."""

from typing import Any, cast

import numpy as np
from bpy.types import ID, Object, Scene, World

from ...blender import compat
from ...blender.ownership import Ledger, Notes, claim, get_role, is_editable
from ...stage.backdrop import COLOR_NODE, WORLD_NODES, build_world_tree, record_world
from ...stage.glow import ALL_NODES, add_glow_alpha, find_tree_with_glow, record_nodes
from ...stage.ownership import (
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
from ...stage.startup import is_startup_lamp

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


def adopt_stage(scene: Scene) -> None:
    """Replace the old marks with roles, and enter all that still has the old stage's value in the ledgers."""
    for each in scene.objects:
        if each.get(_MARK) and is_editable(each):
            _adopt_object(scene, each)
            del each[_MARK]
    world = scene.world
    if world is not None and world.get(_MARK) and is_editable(world):
        del claim(world, WORLD_ROLE)[_MARK]
        _adopt_settings(scene)
    if get_role(world) == WORLD_ROLE and is_editable(world) and WORLD_NODES not in Ledger(world):
        _adopt_world(world)
    tree = find_tree_with_glow(scene)
    if tree is not None and is_editable(tree) and ALL_NODES not in Ledger(tree):
        # The first glow had no alpha.
        add_glow_alpha(tree)
        record_nodes(tree)


def _adopt_world(world: World) -> None:
    """The first world was one plain colour."""
    if COLOR_NODE not in world.node_tree.nodes:
        build_world_tree(world)
        cast(Any, world.node_tree.nodes[COLOR_NODE].outputs[0]).default_value = (*world.color[:], 1)
    record_world(world)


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
        Notes(stage_object)[LAMP_PARENT] = stage_object.parent.name if stage_object.parent else None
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
    if tree := find_tree_with_glow(scene):
        for name, path in zip((GLOW_NODE, GLOW_ALPHA_NODE), MUTE_PATHS, strict=True):
            if name in tree.nodes and is_editable(tree):
                Ledger(tree).adopt(path)


def _adopt_values(ledger: Ledger, owner: ID, values: dict[str, Any]) -> None:
    """Take as ours those of some properties, given by path, that have these values."""
    for path, value in values.items():
        if np.allclose(np.array(owner.path_resolve(path)), value, atol=1e-3):
            ledger.adopt(path)
