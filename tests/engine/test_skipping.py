"""Skipping, and copying a cycle, give what stepping one generation at a time gives."""

import numpy as np
import pytest
from engine.rules.test_rule import copy_neighbour
from factories import ran, recipe, rules
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from stratalife.engine.decay import find_occupied_cells
from stratalife.engine.fate import find_fate
from stratalife.engine.rules.neighbourhoods import MOORE_2D
from stratalife.engine.rules.totalistic import CONWAY, SLOW_GROWTH, TotalisticRule
from stratalife.engine.run import Drawing, Run, StepSettings
from stratalife.engine.skipping import skip_to
from stratalife.engine.snapshot import Stepper, make_first_snapshot, take_snapshot
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import compute_history, compute_history_to_limit, simulate
from stratalife.engine.worlds.edges import DEAD, WRAPPED, KleinBottle
from stratalife.engine.worlds.grid import Grid
from stratalife.engine.worlds.open_plane import OpenPlane
from stratalife.engine.worlds.sphere import Sphere
from stratalife.errors import StratalifeError
from stratalife.recipe.run import make_run
from stratalife.tasks import run_task

SIDES = st.sampled_from([1, 2, 5, 9, 62, 63, 70])
WORLDS = st.one_of(
    st.builds(Grid, st.tuples(SIDES, st.integers(1, 12)), st.sampled_from([DEAD, WRAPPED, KleinBottle()])),
    st.builds(Grid, st.tuples(SIDES, st.integers(1, 5), st.integers(1, 5)), st.sampled_from([DEAD, WRAPPED])),
    st.builds(OpenPlane, st.tuples(st.integers(3, 40), st.integers(3, 12))),
    st.builds(Sphere, st.integers(2, 4)),
)


@st.composite
def step_settings(draw, world):
    states = (2, 2, 3, 4, 6, 19)
    choices = st.just(CONWAY if world.dimensions == 2 else SLOW_GROWTH) | rules(world.dimensions, states)
    is_plane = world.has_coordinates and world.dimensions == 2
    rule = draw(choices | st.builds(copy_neighbour, st.integers(0, 7)) if is_plane else choices)
    if isinstance(rule, TotalisticRule) and not isinstance(world, Grid):
        mask = rule.neighbourhood if world.has_coordinates else MOORE_2D
        rule = TotalisticRule(rule.birth - {0}, rule.survival, mask, rule.states)
    additions = [{"spontaneous": 0.01}, {"lower_limit": 1}, {"upper_limit": 25}, {"autospawn": 2}, {"autospawn": 40}]
    return StepSettings(rule, **draw(st.just({}) | st.sampled_from(additions)))


@st.composite
def runs(draw):
    world = draw(WORLDS)
    generations = st.integers(1, 60)
    cells = st.sets(st.sampled_from(world.spawn_cells.tolist()), max_size=9)
    drawings = {
        generation: Drawing(*(np.array(sorted(each), world.dtype) for each in (drawn, erased - drawn)))
        for generation, (drawn, erased) in draw(
            st.dictionaries(generations, st.tuples(cells, cells), max_size=2)
        ).items()
    }
    changes = draw(st.dictionaries(generations, step_settings(world), max_size=2))
    return Run(world, draw(step_settings(world)), RandomStart(0.35), draw(st.integers(0, 99)), changes, drawings)


def step_to(run, generation):
    snapshot = make_first_snapshot(run)
    stepper = Stepper(run, snapshot)
    return [snapshot, *(stepper.step() and stepper.take_snapshot() for _ in range(generation))]


def skip(run, generation):
    return run_task(skip_to(run, make_first_snapshot(run), generation))


def count_slices(task):
    return sum(1 for _ in task)


@settings(max_examples=150)
@given(runs(), st.sampled_from([3, 37, 70, 110]))
def test_skipping_equals_stepping(run, generation):
    expected = step_to(run, generation)[-1]
    skipped = skip(run, generation)
    assert (skipped.generation, skipped.has_same_cells(expected)) == (generation, True)
    assert skipped.steady_generations == expected.steady_generations or not run.has_autospawn


@given(runs(), st.integers(0, 50), st.integers(0, 30), st.integers(0, 40))
def test_a_span_is_part_of_the_whole_run_however_it_was_reached(run, first, length, move):
    assume(run.world.cell_count or run.step_settings.rule == CONWAY)
    last = first + length + move
    snapshots = step_to(run, last)
    whole = simulate(run, last)
    span = simulate(run, last, simulate(run, first + length, first=first), first + move)
    assert span.generations == range(first + move, last + 1)
    for generation in span.generations:
        for history in (whole, span):
            assert take_snapshot(run, history, generation).has_same_cells(snapshots[generation])
    dropped = whole.first_record(span.first_generation)
    assert (span.links + dropped).tolist() == whole.links[whole.first_link(span.first_generation + 1) :].tolist()
    assert span.reach.tolist() == whole.reach[dropped:].tolist()


@pytest.mark.parametrize("pattern", ["block", "blinker", "pulsar", "diehard"])
def test_a_copied_cycle_has_the_links_of_one_that_was_stepped(pattern):
    run, copied = ran(200, start_pattern=pattern)
    stepped = None
    for generation in range(201):
        stepped = simulate(run, generation, stepped)
    for name in ("starts", "cell", "links", "counts"):
        assert np.array_equal(getattr(copied, name), getattr(stepped, name))


@pytest.mark.parametrize("world", [{"world_kind": "sphere"}, {}, {"world_edges": "open"}])
@pytest.mark.parametrize("start", [{"start_kind": "empty"}, {"start_pattern": "blinker"}])
def test_a_run_that_has_died_or_repeats_is_not_stepped_further(world, start):
    run = make_run(recipe(**world, **start))
    assert count_slices(compute_history(run, 100_000)) < 30
    assert count_slices(compute_history(run, 16_000_001, first=16_000_001)) < 30
    assert skip(run, 16_000_001).has_same_cells(step_to(run, 1)[-1])


def test_a_copied_cycle_stops_at_the_limit():
    run = make_run(recipe(start_pattern="block"))
    history, warning = run_task(compute_history_to_limit(run, 1000, max_records=401))
    assert (history.last_generation, "stops at generation 99" in warning) == (99, True)


def test_a_glider_is_carried_across_the_open_plane_and_a_ship_is_stopped_at_its_end():
    run, start = ran(0, start_pattern="glider", world_edges="open")
    moved = run.world.coordinates(skip(run, 16_000_000).alive) - run.world.coordinates(start.alive(0))
    assert np.abs(moved).tolist() == [[4_000_000] * 2] * 5
    with pytest.raises(StratalifeError, match="where an open plane ends"):
        skip(Run(run.world, StepSettings(copy_neighbour(3)), run.start), 16_000_000)


def test_tiles_that_sleep_wake_when_something_comes_near():
    run = make_run(recipe(start_pattern="acorn", world_edges="open"))
    assert skip(run, 1500).has_same_cells(step_to(run, 1500)[-1])


def test_autospawn_that_is_committed_later_knows_how_long_a_skipped_run_stood_still():
    still = make_run(recipe(start_pattern="block"))
    changed = make_run(recipe(start_pattern="block", run_changes=[{"generation": 100, "autospawn": 103}]))
    span = simulate(changed, 104, simulate(still, 100, first=98), 98)
    assert [span.census(generation).alive > 4 for generation in (103, 104)] == [False, True]


def test_decay_that_began_before_the_span_is_kept():
    run, whole = ran(60, run_rule="345/2/20")
    span = simulate(run, 60, first=58)
    assert np.array_equal(find_occupied_cells(run, span, 59), find_occupied_cells(run, whole, 59))
    assert find_occupied_cells(run, span, 58)[1].max() == 19


@pytest.mark.parametrize(
    ("pattern", "first", "fate"),
    [
        ("diehard", 120, "Dies at generation 130"),
        ("diehard", 135, "Dies at generation 135 or earlier"),
        ("blinker", 135, "Oscillates with period 2, from generation 135 or earlier"),
        ("acorn", 135, "No repeat since generation 135"),
    ],
)
def test_a_fate_claims_no_more_than_the_span_shows(pattern, first, fate):
    run = make_run(recipe(start_pattern=pattern, world_edges="open"))
    assert str(find_fate(run, simulate(run, 140, first=first))) == fate


def test_a_generation_before_the_span_is_refused():
    with pytest.raises(StratalifeError, match="Generation 4 is not kept: those from 5 to 9 are"):
        simulate(make_run(recipe()), 9, first=5).alive(4)
