"""The glow finish in somebody else's picture: over footage, and in a lit room."""

import bpy
import numpy as np
import pytest
from scene.inspection import parts, picture, read_picture

from stratalife.scene.editing.change import change_figure
from stratalife.scene.stage.setup import set_up_stage

EMPTY = {"start_density": 0, "run_spontaneous": 0, "run_generations": 2}
SMALL = {
    "stratasphere": {},
    "life-2d": {"world_size": 12, "run_generations": 8},
    "life-3d": {"world_size": 12, "start_region": 8, "run_generations": 6},
    "torus": {"world_size": "24x12", "run_generations": 6},
}


def render_alpha(scene, folder, size=48):
    scene.render.film_transparent = True
    picture(scene, folder / "alpha.png", size, 4)
    return read_picture(folder / "alpha.png", 4)


def add_camera(scene, distance=7):
    bpy.ops.object.camera_add(location=(0, -distance, 0), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object


@pytest.mark.parametrize("preset", SMALL)
def test_nothing_in_the_viewport_reaches_far_beyond_the_figure(make, scene, preset):
    add_camera(scene)
    found = parts(make(preset, **SMALL[preset]))
    reaches = {name: max(np.abs(part.vertices).max() for part in each) for name, each in found.items()}
    visible = max(reach for name, reach in reaches.items() if "Halo" not in name and "Body" not in name)
    assert max(reaches.values()) < 1.06 * visible


@pytest.mark.parametrize("preset", SMALL)
def test_cells_links_and_skin_have_pass_indices_of_their_own(make, preset):
    for name in parts(make(preset, **SMALL[preset])):
        kinds = {"Tiles": 1, "Tile Backs": 1, "Cells": 1, "Links": 2, "Halo": 4}
        expected = next((index for word, index in kinds.items() if word in name), 3)
        assert (name, bpy.data.materials[f"Stratalife {name}".removesuffix(" Points")].pass_index) == (name, expected)


@pytest.mark.thorough
@pytest.mark.parametrize("preset", ["life-2d", "torus", "life-3d"])
def test_without_skin_halo_and_frame_an_empty_world_draws_nothing(make, scene, tmp_path, preset):
    figure = make(preset, **SMALL[preset] | EMPTY)
    set_up_stage(scene, [figure])
    assert render_alpha(scene, tmp_path)[..., 3].mean() > 0.02
    change_figure(figure, {"view.skin": False, "view.halo": 0, "view.frame": False})
    assert render_alpha(scene, tmp_path)[..., 3].max() == 0


def test_a_flat_board_without_skin_is_living_cells_alone(make):
    figure = make("life-2d", **SMALL["life-2d"], view_flat=True, view_skin=False)
    assert set(parts(figure)) == {"Flat Tiles"}


@pytest.mark.thorough
@pytest.mark.versioned
def test_the_halo_and_the_shells_have_alpha_without_a_stage(make, scene, tmp_path):
    add_camera(scene, 5)
    figure = make(view_window=180, look_body=0)
    rows, columns = np.indices((48, 48)) - 23.5
    radii = np.hypot(rows, columns)
    outside = (radii > 15) & (radii < 18)
    alphas = []
    for halo in (0, 1, 2):
        figure.inputs["view.halo"] = halo
        alpha = render_alpha(scene, tmp_path)[..., 3]
        alphas.append(alpha[outside].mean())
    assert alphas[0] == 0
    assert 0.01 < alphas[1] < 0.7 * alphas[2]
    assert np.percentile(alpha[radii < 8], 5) > 0.02


@pytest.mark.thorough
@pytest.mark.versioned
def test_strength_takes_keys_and_scales_the_light(make, scene, tmp_path):
    add_camera(scene, 4)
    scene.view_settings.view_transform = "Raw"
    figure = make(**EMPTY, view_window=0)
    for frame, strength in [(100, 0.5), (101, 1)]:
        figure.inputs["look.strength"] = strength
        figure.object.keyframe_insert(figure.inputs.get_path("look.strength"), frame=frame)
    lights = []
    for frame in (100, 101):
        scene.frame_set(frame)
        lights.append(picture(scene, tmp_path / "frame.png", 32, 4)[10:22, 10:22, 2].mean())
    assert lights[1] / lights[0] == pytest.approx(2, rel=0.1)


@pytest.mark.thorough
@pytest.mark.versioned
def test_the_body_hides_and_shadows_and_the_figure_lights_the_floor(make, scene, tmp_path):
    add_camera(scene)
    scene.camera.location.z = 3
    scene.camera.rotation_euler.x = 1.1
    scene.view_settings.view_transform = "Standard"
    bpy.ops.mesh.primitive_plane_add(size=40, location=(0, 0, -1.1))
    bpy.ops.object.light_add(type="SUN", rotation=(0, -0.9, 0))
    sun = bpy.context.object.data
    figure = make(**EMPTY, view_window=180, view_halo=0, look_light=0)
    scene.cycles.use_denoising = False

    def measure(**values):
        change_figure(figure, {f"look.{name}": value for name, value in values.items()})
        pixels = picture(scene, tmp_path / "room.png", 48, 8).mean(axis=2)
        return {"behind": pixels[21:26, 17:21].mean(), "floor": pixels[29:32, 36:39].mean()}

    sun.energy = 3
    clear = measure(body=0)
    solid = measure(body=1)
    assert solid["behind"] < 0.5 * clear["behind"]
    assert solid["floor"] < 0.5 * clear["floor"]
    sun.energy = 0
    assert measure(light=2)["floor"] > measure(light=0)["floor"] + 0.1


@pytest.mark.thorough
def test_the_glow_does_not_jump_as_the_camera_enters_the_globe(make, scene, tmp_path):
    add_camera(scene)
    scene.camera.data.clip_start = 0.1
    make(**EMPTY, view_window=180, view_skin=False)
    cores = []
    for distance in (1.7, 1.4, 1.15, 1.05, 0.95):
        scene.camera.location.y = -distance
        scene.camera.data.lens = 50 * distance
        cores.append(picture(scene, tmp_path / "core.png", 16, 4).mean())
    assert cores == pytest.approx([cores[0]] * 5, rel=0.1)
    assert cores[0] > 0.1
