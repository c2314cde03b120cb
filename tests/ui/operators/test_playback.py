"""The user's frame range, playhead and keys, as the figure is made, stepped and filmed."""

from pathlib import Path

import bpy
import pytest
from edits import edit_keys, extend, key_film, open_migrated
from furniture import furnish

from stratalife.engine.stepping import simulate
from stratalife.errors import StratalifeError, send_warnings_to
from stratalife.recipe.run import make_run
from stratalife.scene.blender import compat, timeline
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.span_planning import move_span
from stratalife.scene.figure.figure import Figure
from stratalife.scene.film.film import Film
from stratalife.scene.storage.inputs import PRESENT

ops = bpy.ops.stratalife
STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture
def figure(make):
    """Its keys are (1, 0) and (49, 12), and it shows generation 12."""
    figure = make(world_size=4)
    bpy.context.view_layer.objects.active = figure.object
    return figure


def get_curve(figure):
    return compat.get_fcurves(figure.object)[0]


def list_keys(figure):
    return [tuple(key.co) for key in get_curve(figure).keyframe_points]


def push_down(figure, start):
    animation = figure.object.animation_data
    strip = animation.nla_tracks.new().strips.new("Life", start, animation.action)
    animation.action = None
    return strip


def test_the_users_range_and_playhead_stay_until_they_ask(scene, capfd):
    furnish(scene)
    ops.new_plane()
    assert "but your frame range ends at 1100" in "".join(capfd.readouterr())
    figure = Figure(bpy.context.view_layer.objects.active)
    for change in (lambda: ops.set_speed(speed=5), ops.restart, ops.add_shot, ops.clear_film):
        change()
        assert (scene.frame_start, scene.frame_end, scene.frame_float) == (1001, 1100, 1040)
    assert figure.present == pytest.approx(39 / 25 * 5)
    ops.extend_range()
    assert (scene.frame_end, scene.frame_float) == (1001 + 5 * figure.last_generation, 1040)
    assert ops.extend_range() == {"CANCELLED"}
    extend(figure, figure.last_generation + 1)
    assert scene.frame_end == 1001 + 5 * figure.last_generation


def test_a_playhead_that_was_placed_in_a_factory_range_stays(scene):
    scene.frame_set(40)
    ops.new_plane()
    ops.set_speed(speed=1)
    assert (scene.frame_current, scene.frame_end) == (40, list_keys(Figure(bpy.context.object))[-1][0])


@pytest.mark.parametrize("end", [1, 30, 250])
def test_step_leaves_a_trimmed_end(figure, scene, end):
    extend(figure, 70)
    scene.frame_end = end
    show_generation(figure, 70)
    ops.step()
    assert (figure.generation, scene.frame_end) == (71, end)


@pytest.mark.parametrize("shot", ["turntable", "growth"])
def test_a_film_that_outlasts_the_range_warns_and_can_be_included(figure, scene, shot):
    scene.frame_end = 20
    warnings = []
    with send_warnings_to(warnings.append):
        key_film(Film(figure, scene), [{"shot": shot, "seconds": 2}])
    assert [warning.split(",")[0] for warning in warnings] == ["The film lasts until frame 48"]
    assert (scene.frame_end, scene.frame_current) == (20, 49)
    ops.extend_range()
    assert scene.frame_end == 48


def test_keys_keep_their_seconds_and_their_start_after_a_new_frame_rate_and_start(figure, scene):
    scene.render.fps = 60
    scene.frame_start = 10
    ops.rebuild()
    assert list_keys(figure) == [(1, 0), (121, 12)]
    extend(figure, 20)
    assert (list_keys(figure), figure.playback.is_edited) == ([(1, 0), (201, 20)], False)


def test_the_slowest_speed_can_be_typed(figure):
    ops.set_speed(speed=0.01)
    assert figure.playback.speed == 0.01


def test_our_frame_range_shrinks_when_the_speed_rises(figure, scene):
    ops.set_speed(speed=1)
    assert scene.frame_end == 1 + 12 * 24
    ops.set_speed(speed=12)
    assert scene.frame_end == 1 + 24


def test_a_growth_shot_of_no_generations_survives_a_new_frame_rate(make, scene):
    figure = make(run_generations=0)
    key_film(Film(figure, scene), [{"shot": "growth", "seconds": 2}])
    change_figure(figure, {"render.fps": 60})
    assert scene.frame_end == 120


def test_step_follows_reversed_keys_and_adds_none(figure, scene):
    first, last = get_curve(figure).keyframe_points
    first.co.y = 12
    last.co.y = 0
    ops.rewind()
    ops.step()
    assert (figure.generation, scene.frame_current) == (1, 45)
    scene.frame_set(1)
    with pytest.raises(RuntimeError, match="run backward, so Step cannot go on to generation 13"):
        ops.step()
    move_span(figure, None)
    assert (list_keys(figure), figure.last_generation) == ([(1, 12), (49, 0)], 12)


def test_a_key_that_follows_the_users_leaves_their_curve_its_shape(figure):
    curve = get_curve(figure)
    curve.keyframe_points.insert(20, 2)
    for key in curve.keyframe_points:
        key.interpolation = "BEZIER"
    curve.update()
    before = [curve.evaluate(frame) for frame in range(1, 50)]
    ops.step()
    assert figure.generation == 13
    assert [curve.evaluate(frame) for frame in range(1, 50)] == pytest.approx(before, abs=1e-4)


def test_step_and_rewind_follow_an_nla_strip_and_never_override_it(figure, scene):
    push_down(figure, 101).scale = 2
    ops.rewind()
    ops.step()
    assert (figure.generation, scene.frame_current) == (1, 109)
    show_generation(figure, 12)
    with pytest.raises(RuntimeError, match=r"NLA strip .* plays Generation"):
        ops.step()
    ops.rebuild()
    assert figure.object.animation_data.action is None


def test_a_driver_on_generation_is_named_and_left(figure, scene):
    figure.object.driver_add(figure.inputs.get_path(PRESENT)).driver.expression = "frame / 7"
    scene.frame_set(10)
    for operator in (ops.step, ops.rewind):
        with pytest.raises(RuntimeError, match="Generation has a driver"):
            operator()
    ops.pause()
    extend(figure, 20)
    assert (list_keys(figure), scene.frame_current, figure.playback.is_edited) == ([(1, 0), (49, 12)], 10, True)


@pytest.mark.parametrize("is_removed", [False, True])
def test_without_keys_that_play_step_sets_generation_itself(figure, scene, is_removed):
    if is_removed:
        figure.object.animation_data_clear()
    else:
        get_curve(figure).mute = True
    ops.step()
    assert (figure.generation, scene.frame_current) == (13, 49)
    assert [len(curve.keyframe_points) for curve in compat.get_fcurves(figure.object)] == ([] if is_removed else [2])


def test_step_does_not_add_to_a_film(figure, scene):
    ops.add_shot(shot="growth")
    ops.step()
    assert figure.generation == 1
    scene.frame_set(scene.frame_end)
    with pytest.raises(RuntimeError, match="A film plays Generation"):
        ops.step()
    assert not Film(figure, scene).is_edited


@pytest.mark.parametrize(("new", "frame", "end"), [(200, 106, 386), (50, 26, 97)])
def test_step_advances_under_time_stretching(figure, scene, new, frame, end):
    scene.render.frame_map_new = new
    show_generation(figure, 12)
    ops.step()
    assert (figure.generation, scene.frame_current, scene.frame_end) == (13, frame, end)


def test_pause_stays_near_the_playhead_when_a_generation_shows_twice(figure, scene):
    get_curve(figure).keyframe_points.insert(97, 0).interpolation = "LINEAR"
    scene.frame_set(90)
    ops.pause()
    assert (figure.present, scene.frame_current) == (2, 89)


@pytest.mark.parametrize("generation", [float("nan"), float("inf"), "3"])
def test_only_a_finite_generation_can_be_shown(figure, scene, generation):
    with pytest.raises(StratalifeError, match="finite number"):
        show_generation(figure, generation)


def test_a_released_range_is_ours_unless_it_was_changed():
    scene = open_migrated(STORED / "trees-2.blend")
    assert (timeline.is_end_theirs(scene), timeline.is_playhead_theirs(scene)) == (False, False)
    scene.frame_end = 40
    assert (timeline.is_end_theirs(scene), timeline.is_playhead_theirs(scene)) == (True, True)


def test_go_to_generation_lets_the_oldest_go_and_rewind_computes_them_again(figure, scene, monkeypatch):
    monkeypatch.setattr("stratalife.ui.preferences.DEFAULT_BUDGET", 400_000)
    start = figure.read_history().alive(0).tolist()
    ops.go_to_generation(generation=700)
    expected = simulate(make_run(figure.stored_recipe), 700).alive(700)
    assert (figure.generation, scene.frame_current, figure.first_generation > 600) == (700, scene.frame_end, True)
    assert figure.playback.list_values(scene, [scene.frame_start]) == [figure.first_generation]
    assert figure.read_history().alive(700).tolist() == expected.tolist()
    held = figure.generations
    ops.rebuild()
    assert figure.generations == held
    ops.rewind()
    assert (figure.generation, figure.read_history().alive(0).tolist(), scene.frame_end < 250) == (0, start, True)


def test_step_moves_a_span_of_one_generation(make):
    figure = make(run_keep=1)
    bpy.context.view_layer.objects.active = figure.object
    ops.step()
    ops.step()
    assert (figure.generations, figure.generation, figure.missing_generation) == (range(14, 15), 14, None)


def test_restart_after_a_run_that_outgrew_the_budget_begins_at_0_and_with_keep_at_the_span(figure, scene, monkeypatch):
    monkeypatch.setattr("stratalife.ui.preferences.DEFAULT_BUDGET", 400_000)
    ops.go_to_generation(generation=700)
    ops.restart()
    assert (figure.generations, figure.generation) == (range(63), 0)
    figure.object.stratalife.run_generations = 500
    figure.object.stratalife.run_keep = 10
    ops.restart()
    assert (list_keys(figure), figure.generation, scene.frame_current) == ([(1, 491), (37, 500)], 491, 1)


def test_nothing_is_drawn_or_committed_in_a_generation_that_has_been_let_go(figure, scene, monkeypatch):
    monkeypatch.setattr("stratalife.ui.preferences.DEFAULT_BUDGET", 400_000)
    edit_keys(figure)
    ops.go_to_generation(generation=700)
    scene.frame_set(9)
    for operator in (
        ops.commit,
        lambda: ops.draw(cells="[3]"),
        lambda: ops.export_frame(filepath=bpy.app.tempdir + "a.ply"),
    ):
        with pytest.raises(RuntimeError, match="Generation 2 of Stratasphere is no longer in memory"):
            operator()
    ops.step()
    assert (figure.generation, scene.frame_current) == (3, 13)
