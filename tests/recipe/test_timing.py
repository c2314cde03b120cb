import numpy as np
import pytest
from factories import ran, recipe

from stratalife.recipe.schema.scene_settings import PlaybackSettings
from stratalife.recipe.timing import NO_PERIOD, Period, find_period, plan_timing


def plan(period=None, markers=(), **settings):
    return plan_timing(PlaybackSettings(speed=6, **settings), range(13), 24, period, markers)


@pytest.mark.parametrize(
    ("settings", "keys", "repeats"),
    [
        ({}, [(0, 0), (48, 12)], False),
        ({"hold_start": 1}, [(24, 0), (72, 12)], False),
        ({"mode": "reverse", "hold_start": 1, "hold_end": 2}, [(0, 12), (24, 12), (72, 0), (120, 0)], False),
        ({"mode": "ping-pong", "hold_end": 0.5}, [(0, 0), (48, 12), (60, 12), (108, 0)], True),
        ({"beat": "bpm", "bpm": 90, "per_beat": 4}, [(0, 0), (48, 12)], False),
        # A hold lasts whole beats, and the last beat is a short one.
        (
            {"beat": "bpm", "per_beat": 5, "easing": "out", "hold_start": 0.6},
            [(0, 0), (12, 0), (24, 5), (36, 10), (40.8, 12)],
            False,
        ),
    ],
)
def test_the_keys_of_each_mode(settings, keys, repeats):
    timing = plan(**settings)
    np.testing.assert_allclose(timing.keys, keys)
    assert (timing.repeats, timing.notice) == (repeats, "")


def test_a_loop_takes_a_late_period_or_says_what_it_does_instead():
    assert plan(Period(3, 2, 0), mode="loop")[:3] == ([(0, 4), (12, 7)], True, "")
    assert "needs 5 more generations" in plan(Period(3, 9, 0), mode="loop").notice
    assert plan(mode="loop")[:3] == ([(0, 0), (48, 12), (96, 0)], True, NO_PERIOD)


def test_a_loop_lasts_whole_frames():
    timing = plan_timing(PlaybackSettings(speed=7, mode="loop"), range(13), 24, Period(3, 0, 0), ())
    assert timing.keys[-1][0] == pytest.approx(10)


def test_generations_fall_on_markers_until_either_runs_out():
    assert plan(markers=[3, 10, 30], beat="markers", per_beat=2).keys == [(3, 0), (10, 2), (30, 4)]
    assert plan(markers=[3, 10, 30, 40], beat="markers", per_beat=8).keys == [(3, 0), (10, 8), (30, 12)]
    looped = plan(Period(2, 0, 0), [0, 5, 10, 15], beat="markers", mode="loop").keys
    assert [generation for _, generation in looped] == [5, 6, 7, 5, 6]
    assert "needs two markers" in plan(markers=[3], beat="markers").notice


@pytest.mark.parametrize(
    ("pattern", "edges", "length"),
    [("blinker", "dead", 2), ("glider", "wrapped", 32), ("glider", "open", None), ("block", "dead", None)],
)
def test_a_period_brings_the_same_cells_to_the_same_places(pattern, edges, length):
    settings = {"start_pattern": pattern, "world_size": 8, "world_edges": edges}
    period = find_period(recipe(**settings), *ran(40, **settings))
    assert (period and period.length) == length
