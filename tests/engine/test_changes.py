"""Limits, autospawn, changes of rule and drawn cells."""

import hashlib

import numpy as np
import pytest
from engine import reference
from factories import ran, recipe, states_at

from stratalife.engine.decay import compute_decay_lengths, find_decaying_cells
from stratalife.engine.stepping import simulate
from stratalife.errors import StratalifeError
from stratalife.recipe.changes import add_drawing, add_settings_change, get_step_values_at
from stratalife.recipe.run import make_run

WORLDS = [{"world_kind": "sphere"}, {}, {"world_edges": "open"}, {"world_kind": "volume"}]
EVERYTHING = {
    "run_rule": "345/2/4",
    "run_spontaneous": 0.002,
    "run_lower_limit": 40,
    "run_upper_limit": 70,
    "run_autospawn": 3,
    "run_changes": [
        {"generation": 9, "rule": "23/3/9", "erased": [[x, y] for x in range(-9, 9) for y in (0, 1, 2)]},
        {"generation": 14, "drawn": [[x, 4] for x in range(-9, 9)]},
        {"generation": 20, "rule": "23/3/4", "upper_limit": 0},
        {"generation": 26, "rule": "B3/S23"},
    ],
}


def flag_founders(history):
    return history.is_newborn & (np.bincount(history.links[:, 1], minlength=len(history.cell)) == 0)


@pytest.mark.parametrize("world", WORLDS)
def test_the_population_keeps_between_the_limits(world):
    _, history = ran(60, **world, start_kind="empty", run_lower_limit=50, run_upper_limit=60, run_spontaneous=0.001)
    assert set(np.diff(history.starts)[1:]) <= set(range(50, 61))


@pytest.mark.parametrize("world", WORLDS)
def test_spawned_clumps_can_live(world):
    off = [{"generation": 1, "lower_limit": 0}]
    histories = [
        ran(9, **world, start_kind="empty", run_lower_limit=1, run_changes=off, run_seed=seed)[1] for seed in range(20)
    ]
    assert sum(history.census(9).alive > 0 for history in histories) >= 14


def test_the_lower_limit_can_fill_the_world():
    _, history = ran(1, world_size=6, start_kind="empty", run_lower_limit=36)
    assert history.census(1).alive == 36


def test_the_upper_limit_kills_nothing_and_favours_no_side():
    run, history = ran(1, world_size=200, run_rule="B12345678/S012345678", start_density=0.1, run_upper_limit=9000)
    born = run.world.coordinates(history.cell[history.is_newborn & (history.generation == 1)])
    assert history.census(1).alive == 9000
    assert set(history.alive(0)) <= set(history.alive(1))
    assert np.abs(born.mean(axis=0)).max() < 3
    assert np.diff(ran(2, start_pattern="block", run_upper_limit=1)[1].starts).tolist() == [4, 4, 4]


def test_autospawn_waits_until_the_count_has_stood_still():
    _, history = ran(8, start_pattern="blinker", run_autospawn=5, world_size=60)
    assert set(history.generation[flag_founders(history)]) == {0, 6}


def test_on_an_open_plane_random_founders_stay_in_the_start_region():
    run, history = ran(
        80, world_edges="open", start_region=8, run_spontaneous=0.05, run_lower_limit=30, run_autospawn=1
    )
    places = run.world.coordinates(history.cell[flag_founders(history)])
    assert (places.min(), places.max()) == (-4, 3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"run_lower_limit": 9, "run_upper_limit": 5}, "lower limit, 9, is above the upper limit, 5"),
        ({"run_upper_limit": 5, "run_changes": [{"generation": 3, "lower_limit": 9}]}, "generation 3: The lower"),
        ({"run_lower_limit": 999}, "above the 324 cells"),
        ({"world_edges": "open", "run_rule": "B03/S23"}, "B0.*open plane"),
        ({"world_kind": "sphere", "run_rule": "B2/S23V"}, "eight nearest"),
        ({"world_kind": "volume", "world_edges": "open"}, "Only a plane can be open"),
        ({"world_kind": "volume", "world_size": "5x5"}, "WxDxH"),
        ({"world_kind": "volume", "world_size": 300}, "the limit is 16,777,216"),
        ({"run_changes": [{"generation": 1, "drawn": [[9, 0]]}]}, r"no cell \(9, 0\) on the 18 x 18 plane"),
        ({"run_changes": [{"generation": 1, "rul": "B3/S2"}]}, "The nearest is 'rule'"),
        ({"start_pattern": "glidder"}, "The nearest is 'glider'"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(settings, message):
    with pytest.raises(StratalifeError, match=message):
        ran(5, **settings)


@pytest.mark.parametrize("edges", ["wrapped", "open"])
def test_a_run_with_everything_can_be_continued_from_any_generation(edges):
    run, whole = ran(40, world_edges=edges, **EVERYTHING)
    for generation in range(40):
        continued = simulate(run, 40, whole.until(generation))
        np.testing.assert_array_equal(continued.cell, whole.cell)
        np.testing.assert_array_equal(continued.links, whole.links)


def test_a_run_with_everything_gives_the_cells_that_it_always_has():
    cells = ran(40, **EVERYTHING)[1].cell.astype("<i8")
    assert hashlib.sha256(cells.tobytes()).hexdigest()[:16] == "d6f2df59322a124f"


def test_the_stored_lengths_of_decay_give_the_decaying_cells():
    run, history = ran(40, **EVERYTHING)
    lengths = compute_decay_lengths(run, history.cell, history.generation)
    for generation in range(41):
        elapsed = generation - history.generation
        is_decaying = ~history.survives & (elapsed > 0) & (elapsed <= lengths)
        assert sorted(history.cell[is_decaying]) == find_decaying_cells(run, history, generation).cells.tolist()


def test_a_new_rule_keeps_the_past_and_acts_from_the_next_generation():
    before_run, before = ran(6)
    run = make_run(add_settings_change(recipe(), 5, {"run.rule": "B36/S125"}))
    after = simulate(run, 6)
    np.testing.assert_array_equal(after.until(5).cell, before.until(5).cell)
    expected, _ = reference.step_lattice(states_at(run, after, 5), run.get_step_settings(5).rule, (18, 18), True)
    assert states_at(run, after, 6) == expected != states_at(before_run, before, 6)


def test_a_commit_in_the_past_holds_over_later_ones():
    later = add_settings_change(recipe(), 9, {"run.rule": "B1/S", "run.autospawn": 4})
    in_force = get_step_values_at(add_settings_change(later, 3, {"run.rule": "B2/S"}), 12)
    assert (in_force["run.rule"], in_force["run.autospawn"]) == ("B2/S", 4)


def test_drawn_cells_are_founders_and_later_strokes_win():
    start = recipe(start_pattern="block")
    world = make_run(start).world
    row = world.cells_at(np.array([[4, 4], [5, 4], [6, 4]]))
    corner = world.cells_at(np.array([[0, 0]]))
    drawn = add_drawing(add_drawing(start, 2, np.concatenate([row, corner])), 2, np.append(corner, row[0]), erase=True)
    run = make_run(drawn)
    history = simulate(run, 3)
    assert len(drawn.run.changes) == 1
    assert set(states_at(run, history, 2)) == {(-1, -1), (0, -1), (-1, 0), (5, 4), (6, 4)}
    assert history.cell[flag_founders(history) & (history.generation == 2)].tolist() == row[1:].tolist()
