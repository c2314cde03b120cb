"""Small renders against stored ones. UPDATE_GOLDEN=1 stores new ones: look at them before committing."""

import math
import os
import shutil
import signal
from pathlib import Path

import bpy
import numpy as np
import pytest
from scene.inspection import difference, picture, read_picture

from stratalife.scene import compat
from stratalife.scene.output.stills import render_still
from stratalife.scene.stage.render_settings import apply_render_settings
from stratalife.scene.stage.setup import PARTS, set_up_stage

GOLDEN = Path(__file__).parent / "golden"
FULL = {"world_size": 18, "run_generations": 62}
PICTURES = {
    "sphere": FULL,
    "young": {**FULL, "run_generations": 3},
    "ancestry": {**FULL, "highlight_cells": [92]},
    "plane": {"preset": "life-2d"},
    "volume": {"preset": "life-3d"},
}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("name", "engine"),
    [*((name, "cycles") for name in PICTURES), pytest.param("young", "eevee", marks=pytest.mark.slow)],
)
def test_a_render_matches_its_golden_picture(make, scene, tmp_path, name, engine):
    scene.render.resolution_x = 128
    scene.render.resolution_y = 128
    set_up_stage(scene, [make(**PICTURES[name])])
    rendered = picture(scene, tmp_path / "found.png", size=128, samples=12, engine=engine)
    if os.environ.get("UPDATE_GOLDEN") and engine == "cycles":
        shutil.copy(tmp_path / "found.png", GOLDEN / f"{name}.png")
    golden = read_picture(GOLDEN / f"{name}.png")
    assert difference(golden, np.zeros_like(golden)) > 0.5
    assert difference(rendered, golden) < 0.12


def test_the_stages_world_spares_eevee_a_suns_shadow_and_the_users_keeps_its_own(make, scene):
    theirs = scene.world = bpy.data.worlds.new("Mine")
    set_up_stage(scene, [make()], parts=PARTS)
    assert (scene.world.use_sun_shadow, theirs.use_sun_shadow) == (False, True)


def test_the_window_follows_the_viewer_round_a_moved_and_scaled_figure(make, scene, tmp_path):
    figure = make(start_density=0, run_spontaneous=0)
    set_up_stage(scene, [figure])
    front = picture(scene, tmp_path / "front.png")
    figure.object.location = (4, 5, 6)
    figure.object.scale = (3, 3, 3)
    set_up_stage(scene, [figure])
    offset = scene.camera.location - figure.object.location
    scene.camera.location.xy -= 2 * offset.xy
    scene.camera.rotation_euler.z += math.pi
    assert difference(picture(scene, tmp_path / "back.png"), front) < 0.05
    figure.inputs["view.window"] = 0
    assert difference(picture(scene, tmp_path / "closed.png"), front) > 0.15


def test_staging_keeps_what_the_user_had_and_can_be_repeated(make, scene):
    bpy.ops.object.camera_add(location=(1, 2, 3))
    camera = scene.camera = bpy.context.object
    world = scene.world = bpy.data.worlds.new("Mine")
    tree, final = compat.ensure_compositor(scene)
    user_node = tree.nodes.new("CompositorNodeInvert")
    tree.links.new(user_node.outputs[0], final)
    figure = make()
    set_up_stage(scene, [figure], parts=PARTS)
    once = len(bpy.data.objects), len(bpy.data.worlds), len(tree.nodes)
    set_up_stage(scene, [figure], parts=PARTS)
    assert (len(bpy.data.objects), len(bpy.data.worlds), len(tree.nodes)) == once
    assert (tuple(camera.location), world.users) == ((1, 2, 3), 1)
    glow = final.links[0].from_node.inputs[0].links[0].from_node
    assert glow.inputs[0].links[0].from_node == user_node


def test_ctrl_c_during_a_scripts_render_is_raised_and_writes_nothing(make, scene, tmp_path):
    set_up_stage(scene, [make()])
    apply_render_settings(scene, (16, 16), 2, "cycles")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            render_still(scene, tmp_path / "still.png", lambda share: signal.raise_signal(signal.SIGINT))
        assert (list(tmp_path.iterdir()), signal.getsignal(signal.SIGINT)) == ([], signal.default_int_handler)
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.thorough
def test_the_shells_rims_still_show_very_late_in_a_run(make, scene, tmp_path):
    figure = make(start_density=0, run_spontaneous=0, run_generations=30_000, run_keep=100)
    set_up_stage(scene, [figure])
    with_rims = picture(scene, tmp_path / "with.png", size=64, samples=4)
    figure.inputs["look.shells"] = 0
    assert (with_rims - picture(scene, tmp_path / "without.png", size=64, samples=4)).max() > 0.1
