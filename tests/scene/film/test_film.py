import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from edits import key_film
from mathutils import Vector
from scene.inspection import difference, parts, picture, vertices
from scene.nodes.test_looks import SMALL, staged

from stratalife.errors import StratalifeError
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import find_picked_records
from stratalife.recipe.schema.scene_settings import SHOTS
from stratalife.scene.blender import compat
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.scene_recipe import read_scene_recipe
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.film.film import Film
from stratalife.scene.lineage.suggestion import suggest_cell
from stratalife.scene.stage.render_settings import apply_render_settings
from stratalife.scene.stage.setup import set_up_stage
from stratalife.scene.storage.inputs import PRESENT

STORY = load_recipe("story").film.shots


def make_filmed_figure(make, scene, shots, **settings):
    figure = staged(make, scene, **settings)
    key_film(Film(figure, scene), shots)
    return figure


def project_to_screen(scene, points):
    return np.array([world_to_camera_view(scene, scene.camera, Vector(point)) for point in points])


def read_camera_matrix(scene, frame):
    scene.frame_set(frame)
    return np.array(scene.camera.matrix_world)


def test_a_turntable_is_a_seamless_loop_at_an_even_pace(make, scene):
    make_filmed_figure(make, scene, [{"shot": "turntable", "seconds": 2}], view_turn=True)
    assert (scene.frame_start, scene.frame_end) == (1, 48)
    positions = np.array([read_camera_matrix(scene, frame)[:3, 3] for frame in [*range(1, 49), 1]])
    steps = np.linalg.norm(np.diff(positions, axis=0), axis=1)
    np.testing.assert_allclose(steps, steps[0], rtol=1e-3)
    assert steps[0] > 0.3


@pytest.mark.thorough
@pytest.mark.parametrize("world", SMALL)
@pytest.mark.parametrize("size", [(160, 90), (100, 100), (90, 160)])
def test_framing_holds_in_every_format_for_a_figure_of_any_size(make, scene, world, size):
    figure = staged(make, scene, **SMALL[world])
    figure.object.location = (3, -2, 1)
    figure.object.scale = (7, 7, 7)
    set_up_stage(scene, [figure])
    apply_render_settings(scene, size)
    bpy.context.view_layer.update()
    reach = [
        np.abs(
            project_to_screen(scene, get_placement(figure).compute_outline()[:: 7 if world == "sphere" else 1])[:, :2]
            - 0.5
        ).max()
    ]
    key_film(Film(figure, scene), ["turntable"])
    for frame in range(1, 193, 12):
        scene.frame_set(frame)
        reach.append(
            np.abs(
                project_to_screen(scene, get_placement(figure).compute_outline()[:: 7 if world == "sphere" else 1])[
                    :, :2
                ]
                - 0.5
            ).max()
        )
    assert 0.4 < reach[0] < 0.5
    assert 0.4 < max(reach[1:]) < 0.5


@pytest.mark.thorough
@pytest.mark.parametrize("world", SMALL)
@pytest.mark.parametrize("shots", [STORY, list(SHOTS)[::-1], ["dive", "dive", "birth", "birth", "growth"]])
def test_a_film_has_its_length_and_no_jumps(make, scene, world, shots):
    figure = make_filmed_figure(make, scene, shots, **SMALL[world])
    if shots is STORY:
        assert scene.frame_end == 30 * 24
    camera = scene.camera
    for curve in [
        curve for owner in (figure.object, camera, camera.parent, camera.data) for curve in compat.get_fcurves(owner)
    ]:
        values = np.array([curve.evaluate(frame) for frame in range(1, scene.frame_end + 1)])
        assert np.abs(np.diff(values)).max() <= 0.13 * np.ptp(values) + 1e-6, curve.data_path


@pytest.mark.parametrize("world", SMALL)
def test_a_birth_is_centred_and_lights_only_its_parents(make, scene, world):
    figure = make_filmed_figure(make, scene, ["birth"], **SMALL[world])
    history = figure.read_history()
    (record,) = find_picked_records(figure.stored_recipe, history)
    born = history.find_birth_record(record)
    assert figure.generation == history.generation[born] - 1
    scene.frame_set(scene.frame_end)
    assert figure.generation == history.generation[born]
    place = get_placement(figure).compute_world_positions(history.cell[[record]])
    np.testing.assert_allclose(project_to_screen(scene, place)[0, :2], 0.5, atol=0.01)
    beads = [part.vertices for part in parts(figure)["Lit Links Points"]]
    parents = (history.links[:, 1] == born).sum()
    assert parents == (5 if world == "volume" else 3)
    assert parents in map(len, beads)


def test_an_ancestry_lights_up_backward(make, scene):
    figure = make_filmed_figure(make, scene, ["ancestry"], run_generations=30)
    deepest = []
    for frame in (30, 65, 100, 144):
        scene.frame_set(frame)
        deepest.append(np.linalg.norm(vertices(figure, "Lit Links"), axis=1).min())
    assert (np.diff(deepest) < -0.03).all()
    assert deepest[-1] < 0.1


@pytest.mark.thorough
def test_the_dive_keeps_its_glow_and_shells_inside_the_globe(make, scene, tmp_path):
    figure = make_filmed_figure(make, scene, ["dive"], start_density=0, run_spontaneous=0, run_generations=28)
    frame = next(frame for frame in range(1, 200) if np.linalg.norm(read_camera_matrix(scene, frame)[:3, 3]) < 0.95)
    assert frame < scene.frame_end
    inside = picture(scene, tmp_path / "inside.png", 64, 2)
    assert inside[30:34, 30:34, 0].mean() > 0.7
    figure.inputs["look.shells"] = 0
    assert difference(inside, picture(scene, tmp_path / "bare.png", 64, 2), block=2) > 0.04


@pytest.mark.parametrize("world", SMALL)
def test_clearing_a_film_gives_back_the_figure_and_the_camera(make, scene, world):
    figure = staged(make, scene, view_spin=True, **SMALL[world])
    before = read_scene_recipe(figure, scene)
    objects = set(bpy.data.objects)
    camera = scene.camera
    film = Film(figure, scene)
    scene.frame_end = 999
    for _ in range(2):
        key_film(film, STORY)
        scene.frame_set(650)
    assert read_scene_recipe(figure, scene) == before.updated({"film.shots": STORY})
    key_film(film, [])
    assert (read_scene_recipe(figure, scene), set(bpy.data.objects), scene.camera) == (before, objects, camera)
    assert (figure.playback.is_edited, scene.frame_end) == (False, 999)


def test_keys_that_the_user_has_edited_are_noticed_and_kept(make, scene):
    figure = make_filmed_figure(make, scene, ["growth"])
    change_figure(figure, {"film.shots": [{"shot": "growth", "seconds": 2, "hold": 1}]})
    assert (scene.frame_end, Film(figure, scene).is_edited) == (72, False)
    scene.camera.keyframe_insert("location", index=2, frame=30)
    change_figure(figure, {"film.shots": ["dive"]})
    assert (scene.frame_end, Film(figure, scene).is_edited) == (72, True)


@pytest.mark.thorough
@pytest.mark.parametrize("world", SMALL)
@pytest.mark.parametrize(
    "settings", [{"run_generations": 0}, {"run_rule": "", "start_density": 0.02, "run_spontaneous": 0}]
)
def test_every_shot_copes_with_a_run_that_is_short_or_dies(make, scene, world, settings):
    make_filmed_figure(make, scene, list(SHOTS), **{**SMALL[world], **settings})
    assert np.isfinite(read_camera_matrix(scene, 500)).all()


def test_a_run_with_no_cells_has_no_birth_to_show(make, scene):
    figure = staged(make, scene, start_density=0, run_spontaneous=0)
    with pytest.raises(StratalifeError, match="No cell ever lives"):
        key_film(Film(figure, scene), ["birth"])
    assert figure.object_settings["film.shots"] == ()


def test_the_suggested_cell_faces_the_camera_and_has_a_deep_ancestry(make, scene):
    figure = staged(make, scene, world_size=18, run_generations=62)
    history = figure.read_history()
    rotation = scene.camera.matrix_basis.to_3x3()
    cell = suggest_cell(figure, rotation, 62)
    lit = history.trace_ancestry(history.find_record(cell, 62))
    assert history.generation[lit].min() == 0
    assert 0.3 < (history.world.centres(np.array([cell])) @ np.array(rotation))[0, 2] < 0.95


@pytest.mark.thorough
@pytest.mark.parametrize("world", SMALL)
def test_nothing_pops_as_a_birth_ends_on_a_whole_generation(make, scene, tmp_path, world):
    figure = make_filmed_figure(make, scene, ["birth"], **SMALL[world])
    scene.frame_set(scene.frame_end)
    after = picture(scene, tmp_path / "after.png", 64, 4)
    figure.object.animation_data_clear()
    figure.inputs[PRESENT] = figure.generation - 0.01
    assert difference(picture(scene, tmp_path / "before.png", 64, 4), after, block=4) < 0.1
