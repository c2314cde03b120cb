"""Small renders against stored ones. UPDATE_GOLDEN=1 stores new ones: look at them before committing."""

import math
import os
import shutil
import signal
from pathlib import Path

import bpy
import numpy as np
import pytest
from furniture import add_compositor
from scene.inspection import difference, picture, read_picture

from stratalife.scene.blender import compat
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.output.stills import render_still
from stratalife.scene.stage.glow import is_glow_only_effect
from stratalife.scene.stage.render_settings import apply_render_settings
from stratalife.scene.stage.setup import PARTS, remove_stage, set_up_stage

GOLDEN = Path(__file__).parent / "golden"
FULL = {"world_size": 18, "run_generations": 62}
PICTURES = {
    "sphere": FULL,
    "young": {**FULL, "run_generations": 3},
    "ancestry": {**FULL, "highlight_cells": [92]},
    "plane": {"preset": "life-2d"},
    "volume": {"preset": "life-3d"},
    "surface": {"preset": "torus"},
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
    tree, final = add_compositor(scene)
    user_node = tree.nodes.new("CompositorNodeInvert")
    tree.links.new(user_node.outputs[0], final)
    figure = make()
    set_up_stage(scene, [figure], parts=PARTS)
    last = compat.list_compositors(scene)[-1]
    once = len(bpy.data.objects), len(bpy.data.worlds), len(bpy.data.node_groups), len(last.nodes)
    set_up_stage(scene, [figure], parts=PARTS)
    assert (len(bpy.data.objects), len(bpy.data.worlds), len(bpy.data.node_groups), len(last.nodes)) == once
    assert (tuple(camera.location), world.users) == ((1, 2, 3), 1)
    glow = compat.ensure_final_input(last).links[0].from_node.inputs[0].links[0].from_node
    source = glow.inputs[0].links[0].from_node
    if compat.HAS_EFFECT_STACK:
        assert (source.type, final.links[0].from_node) == ("GROUP_INPUT", user_node)
    else:
        assert source == user_node


@pytest.mark.thorough
@pytest.mark.versioned
def test_the_glow_comes_after_the_users_effect_and_goes_without_it(make, scene, tmp_path):
    tree, final = add_compositor(scene)
    invert = tree.nodes.new("CompositorNodeInvert")
    tree.links.new(tree.nodes.new("CompositorNodeRLayers").outputs[0], invert.inputs["Color"])
    tree.links.new(invert.outputs[0], final)
    theirs = {tree: len(tree.nodes)}
    set_up_stage(scene, [make()], parts=PARTS)
    assert picture(scene, tmp_path / "inverted.png", 32, 1)[0, 0].min() > 0.9
    assert not is_glow_only_effect(scene)
    remove_stage(scene)
    assert {each: len(each.nodes) for each in compat.list_compositors(scene)} == theirs


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("preset", "engine"),
    [
        pytest.param("stratasphere", "cycles", marks=pytest.mark.versioned),
        *((preset, "cycles") for preset in ("life-2d", "life-3d", "torus")),
        pytest.param("stratasphere", "eevee", marks=pytest.mark.slow),
    ],
)
def test_motion_blur_does_not_smear_cells_on_a_whole_generation(make, scene, tmp_path, preset, engine):
    figure = make(preset, run_generations=12, look_cells="cubes")
    set_up_stage(scene, [figure])
    show_generation(figure, 10)
    sharp = picture(scene, tmp_path / "sharp.png", 96, 8, engine=engine)
    scene.render.use_motion_blur = True
    found = difference(picture(scene, tmp_path / "blurred.png", 96, 8, engine=engine), sharp)
    assert found < 0.04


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
