"""The film's rig is keyed in place, and what the user builds on it stays."""

from pathlib import Path

import bpy
import pytest
from edits import key_film, open_migrated, remove_film
from furniture import furnish

from stratalife.errors import StratalifeError
from stratalife.scene.blender import compat
from stratalife.scene.blender.keyframes import find_fcurve
from stratalife.scene.editing.change import change_figure
from stratalife.scene.figure.figure import Figure
from stratalife.scene.film.film import Film
from stratalife.scene.stage.setup import set_up_stage

pytestmark = [pytest.mark.thorough, pytest.mark.versioned]

RELEASED = Path(__file__).parents[2] / "stored" / "trees-2.blend"


@pytest.fixture
def figure(make, scene):
    figure = make(world_size=4, run_generations=4)
    set_up_stage(scene, [figure])
    return figure


@pytest.fixture
def film(figure, scene):
    film = Film(figure, scene)
    key_film(film, ["growth"])
    return film


def add_object(scene, data=None, parent=None):
    added = bpy.data.objects.new("Mine", data)
    scene.collection.objects.link(added)
    added.parent = parent
    return added


def copy_scene(kind):
    bpy.ops.scene.new(type=kind)
    copy = bpy.context.scene
    return copy, Figure(next(each for each in copy.objects if each.name.startswith("Stratasphere")))


def test_the_rig_and_all_on_it_survive_new_shots_and_lengths(figure, film, scene):
    camera = scene.camera
    pivot = camera.parent
    mine = add_object(scene, bpy.data.cameras.new("Mine"), pivot)
    card = add_object(scene, parent=camera)
    camera.constraints.new("LIMIT_ROTATION")
    data = camera.data
    data.lens = 35
    data.shift_x = 0.25
    data.clip_end = 77
    data.dof.use_dof = True
    data.keyframe_insert("dof.focus_distance", frame=3)
    assert not film.is_edited

    key_film(film, ["growth", "turntable"])
    change_figure(figure, {"film.shots": [{"shot": "growth", "seconds": 2}]})
    assert (scene.camera, mine.parent, card.parent, scene.frame_end) == (camera, pivot, camera, 48)
    assert (data.lens, data.shift_x, data.clip_end, data.dof.use_dof) == (35, 0.25, 77, True)
    assert (len(camera.constraints), len(compat.get_fcurves(data))) == (1, 1)

    scene.camera = mine
    key_film(film, ["turntable"])
    with pytest.warns(UserWarning, match="It is yours now"):
        remove_film(film)
    assert (scene.camera, mine.parent) == (mine, pivot)


def test_a_dive_widens_the_users_lens_in_proportion_and_gives_it_back(film, scene):
    data = scene.camera.data
    data.lens = 35
    for _ in range(2):
        key_film(film, ["dive"])
        assert data.lens == 35
        scene.frame_set(scene.frame_end)
        assert data.lens == pytest.approx(10)
    key_film(film, ["growth"])
    assert (data.lens, find_fcurve(data, "lens")) == (35, None)


BUILDS = {
    "child": lambda scene, camera: add_object(scene, parent=camera.parent),
    "constraint": lambda scene, camera: camera.constraints.new("LIMIT_ROTATION"),
    "target": lambda scene, camera: setattr(add_object(scene).constraints.new("TRACK_TO"), "target", camera),
    "lens": lambda scene, camera: setattr(camera.data, "lens", 35),
    "focus": lambda scene, camera: setattr(camera.data.dof, "use_dof", True),
    "roll": lambda scene, camera: camera.keyframe_insert("rotation_euler", index=2),
}


@pytest.mark.parametrize("build", BUILDS)
def test_a_rig_that_is_built_on_is_handed_over(figure, film, scene, build):
    camera = scene.camera
    still_camera = film.still_camera
    BUILDS[build](scene, camera)
    objects = set(scene.objects)
    with pytest.warns(UserWarning, match="It is yours now"):
        remove_film(film)
    assert (set(scene.objects), scene.camera) == (objects, still_camera)
    key_film(film, ["turntable"])
    assert scene.camera.parent not in objects
    remove_film(film)
    assert set(scene.objects) == objects


def test_a_camera_that_a_marker_cuts_to_is_handed_over(film, scene):
    marker = scene.timeline_markers.new("Cut")
    marker.camera = scene.camera
    with pytest.warns(UserWarning, match="It is yours now"):
        remove_film(film)
    assert marker.camera.name == "Stratalife Film Camera"


def test_a_duplicate_of_the_film_camera_is_the_users(film, scene):
    camera = scene.camera
    duplicate = camera.copy()
    duplicate.data = camera.data.copy()
    duplicate.name = "A Duplicate"
    scene.collection.objects.link(duplicate)
    bpy.data.objects.remove(camera)
    key_film(film, ["dive"])
    assert scene.camera not in (duplicate, None)
    assert len(find_fcurve(duplicate, "location", 2).keyframe_points) == 1


def test_the_users_camera_comes_back_though_it_was_renamed(make, scene):
    furnish(scene)
    camera = scene.camera
    film = Film(make(world_size=4, run_generations=4), scene)
    key_film(film, [{"shot": "growth", "seconds": 1}])
    camera.name = "Renamed"
    remove_film(film)
    assert scene.camera == camera


EDITS = {
    "handle": lambda curve: setattr(curve.keyframe_points[0].handle_right, "y", 3),
    "handle type": lambda curve: setattr(curve.keyframe_points[0], "handle_right_type", "VECTOR"),
    "small move": lambda curve: setattr(curve.keyframe_points[0].co, "y", curve.keyframe_points[0].co.y + 0.001),
    "mute": lambda curve: setattr(curve, "mute", True),
    "modifier": lambda curve: curve.modifiers.new("NOISE"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_any_edit_to_a_curve_counts(figure, film, scene, edit):
    for owner in (figure.object, scene.camera.parent):
        EDITS[edit](compat.get_fcurves(owner)[0])
        assert film.is_edited
        key_film(film)
        assert not film.is_edited


def test_the_users_keys_that_one_film_spares_still_count_for_the_next(figure, film):
    figure.object.keyframe_insert(figure.inputs.get_path("view.window"), frame=9)
    key_film(film, ["turntable"])
    assert film.is_edited


def test_filming_another_figure_would_replace_the_first_films_edits(figure, film, make, scene):
    other = Film(make(world_size=4, run_generations=4), scene)
    assert not other.replaces_edits
    EDITS["handle"](compat.get_fcurves(figure.object)[0])
    assert (other.is_edited, other.replaces_edits) == (False, True)


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY"])
def test_a_shot_in_a_copy_of_the_scene_leaves_the_first_its_camera(film, scene, kind):
    camera = scene.camera
    still_camera = film.still_camera
    copy, figure = copy_scene(kind)
    key_film(Film(figure, copy), ["growth", "turntable"])
    assert (scene.camera, camera.name in scene.objects, film.is_edited) == (camera, True, False)
    assert len(copy.objects) == len(scene.objects)
    remove_film(Film(figure, copy))
    assert scene.camera == (still_camera if kind == "LINK_COPY" else camera)
    assert (copy.camera.name in copy.objects, copy.camera.parent) == (True, None)


def test_filming_a_new_figure_in_a_linked_copy_leaves_the_first_film(film, make, scene):
    camera = scene.camera
    copy, _ = copy_scene("LINK_COPY")
    key_film(Film(make(world_size=4, run_generations=4), copy), ["dive"])
    assert (scene.camera, film.is_keyed, film.is_edited) == (camera, True, False)
    assert copy.camera != camera


def test_a_figure_of_no_size_is_refused_and_keeps_its_film(figure, film):
    figure.object.scale = (0, 0, 0)
    with pytest.raises(StratalifeError, match="scale of 0"):
        key_film(film, ["dive"])
    assert (film.is_keyed, film.is_edited, figure.object_settings["film.shots"]) == (True, False, ({"shot": "growth"},))


def test_a_released_film_is_keyed_in_place_and_removed_whole():
    scene = open_migrated(RELEASED)
    camera = scene.camera
    film = Film(Figure(scene.objects["Stratasphere"]), scene)
    assert (film.is_edited, film.last_frame) == (False, 48)
    key_film(film, [{"shot": "growth", "seconds": 3}])
    assert (scene.camera, camera.data.lens, scene.frame_end, film.is_edited) == (camera, 70, 72, False)
    remove_film(film)
    assert (scene.camera.name, scene.frame_end) == ("Stratalife Camera", 49)
    assert "Stratalife Pivot" not in bpy.data.objects


def test_a_dragged_handle_counts_in_a_released_film():
    scene = open_migrated(RELEASED)
    EDITS["handle type"](compat.get_fcurves(scene.camera)[0])
    assert Film(Figure(scene.objects["Stratasphere"]), scene).is_edited
