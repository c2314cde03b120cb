from dataclasses import replace

import numpy as np
import pytest
from engine import reference
from factories import ran, rules, states_at
from hypothesis import given, settings
from hypothesis import strategies as st

from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.edges import DEAD, WRAPPED
from stratalife.engine.worlds.grid import Grid
from stratalife.engine.worlds.open_plane import OpenPlane


def assert_agrees_with_reference(run, size=None, wrapped=False):
    history = simulate(run, 7)
    parents = reference.parents(history)
    name = run.world.get_cell_name
    assert len(history.links) == sum(map(len, parents.values()))
    states = states_at(run, history, 0)
    for generation in range(1, 8):
        states, expected = reference.step_lattice(states, run.step_settings.rule, size, wrapped)
        assert states_at(run, history, generation) == states
        alive = history.alive(generation).tolist()
        assert {name(cell): {name(other) for _, other in parents[generation, cell]} for cell in alive} == expected


@pytest.mark.parametrize("dimensions", [2, 3])
@settings(max_examples=150)
@given(st.data(), st.booleans(), st.integers(0, 99), st.sampled_from([0.1, 0.3, 0.6]))
def test_grids_agree_with_the_reference_for_any_mask_and_any_sides(dimensions, data, wrapped, seed, density):
    size = data.draw(st.tuples(*[st.integers(1, 11 - 2 * dimensions)] * dimensions))
    run = Run(
        Grid(size, WRAPPED if wrapped else DEAD), StepSettings(data.draw(rules(dimensions))), RandomStart(density), seed
    )
    assert_agrees_with_reference(run, size, wrapped)


@given(rules(2), st.integers(0, 99))
def test_the_open_plane_agrees_with_the_reference_for_any_mask(rule, seed):
    assert_agrees_with_reference(
        Run(OpenPlane((6, 5)), StepSettings(replace(rule, birth=rule.birth - {0})), RandomStart(0.4), seed)
    )


def test_an_offset_counts_the_cell_on_that_side():
    run, history = ran(3, world_kind="volume", run_rule="/1/2/@0004000", start_kind="solid", start_region=1)
    assert run.step_settings.rule.neighbourhood == {(1, 0, 0)}
    assert states_at(run, history, 3) == {(-3, 0, 0): 1}


@pytest.mark.parametrize(
    ("name", "populations"),
    [
        ("r-pentomino", {1103: 116}),
        ("acorn", {5206: 633}),
        ("diehard", {129: 2, 130: 0}),
        ("gosper-gun", {0: 36, 30: 41, 300: 86}),
        ("b-heptomino", {148: 28}),
        ("pi-heptomino", {173: 55}),
        ("thunderbird", {243: 46}),
    ],
)
def test_known_populations_on_the_open_plane(name, populations):
    _, history = ran(max(populations), world_edges="open", start_pattern=name)
    assert {generation: history.census(generation).alive for generation in populations} == populations


def test_a_glider_flies_for_ten_thousand_generations():
    run, history = ran(10_000, world_edges="open", start_pattern="glider")
    start = run.world.coordinates(history.alive(0))
    end = run.world.coordinates(history.alive(10_000))
    assert (end - start == 2500).all()
    assert history.census(10_000).cells is None


def test_a_soup_settles_near_the_known_density():
    _, history = ran(4000, world_size=160, start_density=0.375)
    assert history.census(4000).alive / 160**2 == pytest.approx(0.0287, abs=0.004)


def test_a_known_crystal_grows_from_one_cell():
    _, history = ran(5, world_kind="volume", run_rule="0-6/1,3/2/N", start_kind="solid", start_region=1)
    assert np.diff(history.starts).tolist() == [1, 7, 13, 43, 49, 79]


@pytest.mark.parametrize(
    ("rule", "region", "density", "lives"),
    [
        ("13-26/13-14,17-19/2/M", 0, 0.5, True),
        ("13-26/13-14,17-19/2/M", 0, 0.3, False),
        ("4/4/5/M", 0, 0.1, True),
        ("4/4/5/M", 0, 0.5, False),
        ("4-7/6-8/10/M", 10, 0.5, True),
    ],
)
def test_known_3d_rules_live_or_die(rule, region, density, lives):
    _, history = ran(30, world_kind="volume", world_size=50, run_rule=rule, start_region=region, start_density=density)
    assert bool(history.census(30).alive) == lives
