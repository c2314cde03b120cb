import bpy
import numpy as np
import pytest
from edits import key_film, remove_film
from scene.film.test_film import make_filmed_figure, project_to_screen, read_camera_matrix
from scene.inspection import difference, picture, vertices
from scene.nodes.test_looks import staged

from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.new_scene import build_scene
from stratalife.scene.editing.scene_recipe import read_scene_recipe
from stratalife.scene.editing.updates import follow_scene
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.film.film import Film
from stratalife.scene.stage.render_settings import apply_render_settings
from stratalife.tasks import run_task

pytestmark = pytest.mark.thorough

GROWTH = {"shot": "growth", "seconds": 1}
TURN = {"shot": "turntable", "seconds": 2}


def list_markers(scene):
    return sorted((marker.frame, marker.name) for marker in scene.timeline_markers)


def test_a_shot_has_its_own_lens_angle_and_distance(make, scene):
    figure = make_filmed_figure(make, scene, [GROWTH, TURN, GROWTH])
    plain = [read_camera_matrix(scene, frame)[:3, 3] for frame in (24, 60, 96)]
    key_film(Film(figure, scene), [GROWTH, TURN | {"lens": 35, "up": 30, "distance": 0.8}, GROWTH])
    framed = read_camera_matrix(scene, 60)[:3, 3]
    assert (scene.camera.data.lens, np.linalg.norm(framed)) == pytest.approx((35, np.linalg.norm(plain[1]) * 0.4))
    assert np.degrees(np.arcsin(framed[2] / np.linalg.norm(framed))) == pytest.approx(18 + 30, abs=0.1)
    np.testing.assert_allclose(read_camera_matrix(scene, 96)[:3, 3], plain[2], atol=1e-3)
    assert scene.camera.data.lens == 70


def test_shots_make_markers_which_cut_to_the_users_camera_and_leave_theirs(make, scene):
    scene.timeline_markers.new("Growth", frame=1)
    figure = staged(make, scene)
    own = scene.camera
    film = Film(figure, scene)
    for _ in range(2):
        key_film(film, [GROWTH, TURN | {"keep_camera": True}, GROWTH])
        assert list_markers(scene) == [(1, "Growth"), (1, "Growth"), (25, "Turntable"), (72, "Growth")]
        cameras = [scene.frame_set(frame) or scene.camera for frame in (10, 80, 30)]
        assert [camera == own for camera in cameras] == [False, False, True]
    remove_film(film)
    assert (list_markers(scene), scene.camera, len(scene.objects)) == ([(1, "Growth")], own, 2)


def test_life_plays_on_past_the_run_which_the_recipe_does_not_notice(make, scene):
    figure = staged(make, scene)
    film = Film(figure, scene)
    for _ in range(2):
        key_film(film, [GROWTH, TURN | {"play": True}])
        shown = [scene.frame_set(frame) or figure.present for frame in (25, 37, 49, 72)]
        assert shown == pytest.approx([12, 15, 18, 24], abs=0.2)
        assert read_scene_recipe(figure, scene).run.generations == 12
    remove_film(film)
    assert figure.last_generation == 12


def test_a_new_frame_rate_keeps_the_films_seconds(make, scene):
    figure = make_filmed_figure(make, scene, [GROWTH | {"caption": "One"}, TURN])
    ends = [read_camera_matrix(scene, frame) for frame in (1, 72)]
    scene.render.fps = 60
    follow_scene(scene)
    assert (scene.frame_end, list_markers(scene)[1], Film(figure, scene).is_edited) == (180, (62, "Turntable"), False)
    np.testing.assert_allclose([read_camera_matrix(scene, frame) for frame in (1, 180)], ends, atol=1e-4)


def test_a_flat_title_stays_square_and_fills_the_frame(make, scene):
    apply_render_settings(scene, (160, 90))
    figure = make_filmed_figure(make, scene, [GROWTH], preset="life-2d", world_size="32x18", view_flat=True)
    for frame in (1, 24):
        scene.frame_set(frame)
        corners = project_to_screen(scene, get_placement(figure).compute_outline()[1::2])[:, :2]
        np.testing.assert_allclose(np.abs(corners - 0.5), 0.46, atol=0.06)


def test_no_link_comes_near_the_lens_in_a_dive(make, scene):
    figure = make_filmed_figure(make, scene, [{"shot": "dive", "seconds": 1}], run_generations=30)

    def measure_thickest_near_lens():
        camera = read_camera_matrix(scene, 20)[:3, 3]
        rings = vertices(figure, "Links")
        steps = np.linalg.norm(np.diff(rings, axis=0), axis=1)
        return np.median(steps[np.linalg.norm(rings[1:] - camera, axis=1) < 0.14])

    assert measure_thickest_near_lens() == 0
    figure.object.animation_data_clear()
    figure.inputs["view.clearance"] = 0
    assert measure_thickest_near_lens() > 0


def test_the_loop_preset_is_alive_and_leads_into_its_first_frame(scene, tmp_path):
    build_scene(run_task(compute_figure_data(load_recipe("loop"))))
    pictures = {}
    for frame in (1, scene.frame_end + 1, scene.frame_end // 8 * 4 + 1):
        scene.frame_set(frame)
        pictures[frame] = picture(scene, tmp_path / "frame.png", 96, 2)
    first, after_last, halfway = pictures.values()
    assert difference(first, after_last) < 0.015 < 0.1 < difference(first, halfway)


def test_a_turntable_loops_a_run_with_no_period_by_going_back(make, scene):
    figure = make_filmed_figure(make, scene, [TURN | {"play": True}])
    with pytest.warns(UserWarning, match="forward and then back"):
        change_figure(figure, {"playback.mode": "loop"})
    assert [scene.frame_set(frame) or figure.present for frame in (1, 25, 49)] == [12, 18, 12]
    assert bpy.context.scene.frame_end == 48
