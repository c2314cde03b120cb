from itertools import pairwise

import bpy
import numpy as np
import pytest

from stratalife import api
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.schema.toml import read_recipe
from stratalife.scene.blender.attributes import read_attribute
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.new_scene import build_scene
from stratalife.scene.editing.updates import follow_frame_rate
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.storage.inputs import ARTWORK_OBJECT, PRESENT
from stratalife.tasks import run_task
from tests.objects import evaluate

pytestmark = pytest.mark.usefixtures("scene")
WORLDS = ["stratasphere", "life-2d", "life-3d", "torus"]
BOARD = {"world.size": "24x24", "view.flat": True, "view.skin": False}


def add(preset, values):
    """Its cells are one object each, so that they can be told from all else that is drawn."""
    shape = bpy.data.objects.new("Cell", bpy.data.meshes.new("Cell"))
    shape.data.from_pydata([(0, 0, 0)], [], [])
    values = {"look.cells": "object", "look.cell_object": shape.name, "run.generations": 24} | values
    return Figure(api.blender.create_figure(api.load_recipe(preset, values)))


def list_cells(figure, present=None, name="Cell"):
    """Return each drawn cell's matrix by its place."""
    if present is not None:
        figure.object.animation_data_clear()
        figure.inputs[PRESENT] = present
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    matrices = [each.matrix_world.copy() for each in instances if each.is_instance and each.object.name == name]
    cells = {tuple(np.round(matrix.translation[:], 4) + 0.0): matrix for matrix in matrices}
    assert len(cells) == len(matrices)
    return cells


def measure_areas(figure, present=None):
    return {place: matrix.median_scale**2 for place, matrix in list_cells(figure, present).items()}


def measure_flicker(figure, presents):
    frames = [measure_areas(figure, present) for present in presents]
    changes = [abs(old.get(place, 0) - new.get(place, 0)) for old, new in pairwise(frames) for place in old | new]
    return max(changes) / max(max(frame.values()) for frame in frames)


@pytest.mark.thorough
@pytest.mark.versioned
@pytest.mark.parametrize("preset", WORLDS)
def test_an_afterglow_has_each_cell_that_has_lived_in_its_seconds_once(preset):
    figure = add(preset, {"view.afterglow": 0.5, "playback.speed": 8})
    history = figure.read_history()
    for speed, generations in [(8, 4), (4, 2)]:
        change_figure(figure, {"playback.speed": speed}, replaces_keys=True)
        recent = np.unique(np.concatenate([history.alive(20 - age) for age in range(generations + 1)]))
        assert len(list_cells(figure, 20)) == len(recent)


@pytest.mark.parametrize("edges", ["wrapped", "open"])
def test_calm_cells_change_by_small_steps(edges):
    figure = add("life-2d", BOARD | {"world.edges": edges, "view.follow": False})
    presents = np.arange(10, 14, 0.5)
    assert measure_flicker(figure, presents) == pytest.approx(0.5, abs=0.01)
    change_figure(figure, {"view.fade_in": 1.5, "view.afterglow": 2})
    assert measure_flicker(figure, presents) < 0.3


def test_with_jitter_cells_are_caught_between_generations():
    figure = add("life-2d", BOARD)
    assert len(set(np.round(list(measure_areas(figure, 10).values()), 6))) == 1
    figure.inputs["view.jitter"] = 1
    assert len(set(np.round(list(measure_areas(figure, 10).values()), 6))) > 20


def test_played_backward_it_comes_to_rest_on_the_start_alone():
    figure = add(
        "life-2d", BOARD | {"playback.mode": "reverse", "view.afterglow": 1, "view.fade_in": 1, "view.jitter": 2}
    )
    history = figure.read_history()
    areas = measure_areas(figure, 0)
    assert (len(areas), np.ptp(list(areas.values()))) == (len(history.alive(0)), pytest.approx(0, abs=1e-7))
    figure.inputs["view.jitter"] = 0
    assert len(list_cells(figure, 10)) == len(np.unique(np.concatenate([history.alive(10 + age) for age in range(7)])))


@pytest.mark.thorough
@pytest.mark.parametrize("preset", WORLDS)
def test_any_figure_can_start_and_end_empty_within_a_duration(scene, preset):
    values = {"playback.duration": 2, "playback.lead_in": 0.5, "playback.lead_out": 0.5, "view.real_mesh": True}
    figure = add(preset, values | {"view.skin": False, "view.frame": False, "look.cells": "cubes"})
    assert scene.frame_end == 49
    sizes = []
    for frame in (1, 25, 49):
        scene.frame_set(frame)
        sizes.append(sum(face.area for face in evaluate(figure.object).data.polygons))
    assert sizes[0] == sizes[2] == pytest.approx(0, abs=1e-6)
    assert sizes[1] > 0.01


def test_a_film_starts_and_ends_empty_at_any_frame_rate(scene):
    shots = [{"shot": "growth", "seconds": 2}]
    figure = add("life-2d", BOARD | {"playback.lead_in": 0.5, "film.shots": shots})
    change_figure(figure, has_film=True)
    change_figure(figure, {"playback.lead_out": 0.5})

    def list_counts(*frames):
        counts = []
        for frame in frames:
            scene.frame_set(frame)
            counts.append(len(list_cells(figure)))
        return counts

    for rate in (24, 48):
        scene.render.fps = rate
        follow_frame_rate(scene)
        assert scene.frame_end == 2 * rate
        assert list_counts(1, 2 * rate) == [0, 0]
        assert min(list_counts(1 + rate // 2, 3 * rate // 2)) > 50

    change_figure(figure, {"playback.lead_in": 0, "playback.lead_out": 0})
    assert min(list_counts(1, scene.frame_end)) > 50


@pytest.mark.parametrize(
    ("values", "markers", "frames"),
    [
        ({}, [], [1, 25, 73, 97]),
        ({"beat": "bpm", "bpm": 120}, [], [1, 13, 37, 49]),
        ({"beat": "markers"}, [5, 9, 20, 30, 50], [5, 9, 30, 50]),
    ],
)
def test_in_hold_and_out_are_seconds_or_beats(scene, values, markers, frames):
    for frame in markers:
        scene.timeline_markers.new("Beat", frame=frame)
    values = {"mode": "in-and-out", "lead_in": 1, "hold": 2, "lead_out": 1} | values
    figure = add("life-2d", BOARD | {f"playback.{name}": value for name, value in values.items()})
    counts = []
    for frame in frames:
        scene.frame_set(frame)
        counts.append(len(list_cells(figure)))
    start = len(figure.read_history().alive(0))
    assert (counts, scene.frame_end) == ([0, start, start, 0], frames[-1])

    change_figure(figure, {"playback.mode": "forward", "playback.lead_in": 0, "playback.lead_out": 0})
    scene.frame_set(1)
    assert len(list_cells(figure)) == start


@pytest.mark.parametrize("easing", ["linear", "out"])
def test_a_duration_is_in_beats_under_a_beat(scene, easing):
    add("life-2d", BOARD | {"playback.beat": "bpm", "playback.duration": 7, "playback.easing": easing})
    assert scene.frame_end == 1 + 7 * 12


@pytest.mark.thorough
@pytest.mark.versioned
@pytest.mark.parametrize("kind", ["text", "image"])
def test_the_artwork_lies_on_the_cells_and_takes_their_place(scene, tmp_path, kind):
    recipe = api.load_recipe("in-and-out", {"start.x": 0.1, "start.y": -0.2, "start.scale": 0.6})
    if kind == "text":
        recipe = api.blender.start_from_text(recipe, "Two\nlines")
    else:
        image = bpy.data.images.new("Logo", 300, 200, alpha=True)
        image.generated_color = (1, 1, 1, 1)
        image.save(filepath=str(tmp_path / "logo.png"))
        recipe = api.blender.start_from_picture(recipe, tmp_path / "logo.png")
    figure = add(
        "in-and-out",
        {key: recipe[key] for key in (each.key for each in recipe.differences(api.load_recipe("in-and-out")))},
    )
    outline = read_attribute(figure.inputs.get_object(ARTWORK_OBJECT).data.attributes["position"])
    cells = figure.world.centres(figure.read_history().alive(0))
    for end in (np.min, np.max):
        assert end(outline, axis=0) == pytest.approx(end(cells, axis=0), abs=1.1)
    scene.frame_set(91)
    assert list_cells(figure) == {}

    change_figure(figure, {"view.resolve": False})
    assert (len(list_cells(figure)), [each for each in bpy.data.materials if "Artwork" in each.name]) == (
        len(cells),
        [],
    )


@pytest.mark.versioned
def test_a_cell_keeps_its_variation_and_grows_with_age():
    still = BOARD | {
        "run.rule": "B/S012345678",
        "look.random_size": 0.5,
        "look.random_turn": 40,
        "look.random_offset": 0.3,
    }
    figure = add("life-2d", still)
    cells = list_cells(figure, 3)
    assert cells == list_cells(figure, 17)
    assert (
        min(
            len({round(read(each), 4) for each in cells.values()})
            for read in (lambda each: each.median_scale, lambda each: each.to_euler().z)
        )
        > 20
    )

    change_figure(figure, {"look.size_by_age": 1, "look.height_by_age": 4})
    young, old = (
        np.array([each.to_scale() for each in list_cells(figure, present).values()]).mean(axis=0) for present in (0, 24)
    )
    assert old[0] > 5 * young[0]
    assert (young[2] / young[0], old[2] / old[0]) == pytest.approx((1, 4.8), abs=0.05)


def test_a_collection_gives_each_cell_one_of_its_objects():
    collection = bpy.data.collections.new("Shapes")
    for name in "AB":
        collection.objects.link(bpy.data.objects.new(name, bpy.data.meshes.new(name)))
    figure = add("life-2d", BOARD | {"look.cell_collection": "Shapes", "run.rule": "B/S012345678"})
    first, second = (list_cells(figure, 3, name) for name in "AB")
    assert len(first) + len(second) == figure.census().alive < 3 * min(len(first), len(second))
    assert list_cells(figure, 9, "A") == first


def test_a_new_flat_board_lies_at_its_origin_and_an_old_one_where_it_did():
    old = read_recipe('format = 1\n[world]\nkind = "plane"\n[view]\nflat = true')
    for figure, height in [(add("life-2d", BOARD), 0), (Figure(api.blender.create_figure(old)), 0.65)]:
        assert get_placement(figure).compute_cell_positions(figure.world.spawn_cells)[0, 2] == pytest.approx(
            height, abs=0.01
        )
    assert old.look.tile_thickness == 0
    assert max(place[2] for place in list_cells(Figure(bpy.data.objects["Life 2D"]), 3)) < 0.02


def test_the_still_of_a_title_shows_its_hold():
    load_empty_scene()
    scene = build_scene(run_task(compute_figure_data(load_recipe("in-and-out"))))
    assert 61 < scene.frame_current < 121
