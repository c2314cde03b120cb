import bpy
import numpy as np
import pytest
from edits import extend
from scene.inspection import origins, parts, vertices

from stratalife.recipe.presets.user_presets import format_preset
from stratalife.recipe.schema.toml import read_recipe
from stratalife.scene.editing.change import change_figure, create_figure
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.scene_recipe import read_scene_recipe
from stratalife.scene.editing.updates import follow_scene
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.storage.inputs import PRESENT

PULSAR = {"preset": "life-2d", "world_size": 17, "start_kind": "pattern", "start_pattern": "pulsar"}


def list_shown(figure, scene, frames):
    shown = []
    for frame in frames:
        scene.frame_set(frame)
        shown.append(round(figure.present, 2))
    return shown


def test_timing_is_keys_that_a_preset_keeps(make, scene):
    figure = make()
    values = {"playback.mode": "reverse", "playback.start_frame": 11, "playback.hold_end": 1, "playback.easing": "out"}
    change_figure(figure, values)
    frames = [1, 11, 35, 59, 83]
    assert (list_shown(figure, scene, frames), scene.frame_end) == ([12, 12, 3, 0, 0], 83)
    copy = create_figure(read_recipe(format_preset("", read_scene_recipe(figure, scene))))
    assert list_shown(copy, scene, frames) == [12, 12, 3, 0, 0]


def test_timed_keys_follow_a_longer_run_and_the_frame_rate_until_they_are_edited(make, scene):
    figure = make(playback_mode="ping-pong")
    assert (scene.frame_end, list_shown(figure, scene, [49, 97, 101])) == (96, [12, 0, 1])
    extend(figure, 18)
    assert scene.frame_end == 144
    scene.render.fps = 48
    follow_scene(scene)
    assert (scene.frame_end, list_shown(figure, scene, [145])) == (288, [18])
    figure.object.keyframe_insert(figure.inputs.get_path(PRESENT), frame=10)
    scene.render.fps = 24
    follow_scene(scene)
    assert (scene.frame_end, figure.playback.is_edited) == (288, True)


def test_generations_fall_on_the_users_markers(make, scene):
    for frame in (5, 12, 40):
        scene.timeline_markers.new("Beat", frame=frame)
    figure = make(playback_beat="markers", playback_per_beat=3)
    assert list_shown(figure, scene, [1, 5, 12, 40, 90]) == [0, 0, 3, 6, 6]


def test_a_loop_ends_one_frame_before_its_first_picture(make, scene):
    figure = make(**PULSAR, run_generations=60, playback_mode="loop")
    assert (scene.frame_end, figure.playback.notice) == (12, "")
    assert list_shown(figure, scene, [1, 12, 14]) == [52, 54.75, 52.25]
    figure.object.animation_data_clear()
    first, last = (show_generation(figure, generation) or vertices(figure, "Hanging Links") for generation in (52, 55))
    assert len(first) > 1000
    np.testing.assert_allclose(last, first, atol=1e-4)


def test_a_run_with_no_period_says_so(make):
    with pytest.warns(UserWarning, match="forward and then back"):
        figure = make(playback_mode="loop")
    assert "does not repeat" in figure.playback.notice


@pytest.mark.parametrize("preset", ["stratasphere", "life-2d", "life-3d", "torus"])
def test_a_stagger_shows_each_side_at_its_own_exact_generation(make, preset):
    figure = make(preset, run_generations=10, look_cells="cubes", look_past_cells="none", view_trail=0)
    history = figure.read_history()
    material = max(parts(figure), key=lambda name: len(parts(figure)[name]))

    def list_cubes(generation, side):
        show_generation(figure, generation)
        places = origins(figure, material)
        return places[places[:, 0] * side > 0]

    plain = {generation: list_cubes(generation, 1) for generation in (0, 10)}
    # So long a stagger holds back all but the left edge.
    change_figure(figure, {"view.stagger": 1000})
    held = list_cubes(10, 1)
    assert len(held) == len(plain[0]) != len(plain[10])
    change_figure(figure, {"view.stagger": 0.001, "view.stagger_from": "right"})
    assert abs(len(list_cubes(10, 1)) - len(plain[10])) <= len(history.alive(9))
    np.testing.assert_array_equal(figure.read_history().cell, history.cell)


def test_a_stagger_runs_from_left_to_right(make):
    figure = make("life-2d", world_size="41x20", run_generations=30, view_flat=True, view_stagger=20.5)
    show_generation(figure, 25)
    bpy.context.view_layer.update()
    history = figure.read_history()
    placement = get_placement(figure)
    tiles = [part.matrix for part in parts(figure)["Flat Tiles"]]
    full = np.array([matrix[:3, 3] for matrix in tiles if matrix[0, 0] > 0.41 * placement.cell_width])
    # Column c of 41 lags by (c + 0.5) / 2 generations.
    for column in (0, 20, 40):
        generation = 25 - (column + 0.5) / 2
        x = (column - 20) * placement.cell_width
        lasting = np.intersect1d(history.alive(int(generation)), history.alive(int(generation) + 1))
        expected = np.isclose(placement.compute_cell_positions(lasting)[:, 0], x).sum()
        assert np.isclose(full[:, 0], x, atol=1e-4).sum() == expected > 0
