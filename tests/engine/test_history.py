import hashlib

import numpy as np
import pytest
from engine import reference
from hypothesis import given
from hypothesis import strategies as st

from stratalife.engine.rules.totalistic import CONWAY, TotalisticRule
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import compute_history, simulate
from stratalife.engine.worlds.sphere import Sphere
from stratalife.errors import StratalifeError
from stratalife.tasks import run_task

counts = st.frozensets(st.integers(0, 8))
runs = st.builds(
    Run,
    world=st.builds(Sphere, st.integers(2, 7)),
    step_settings=st.builds(
        StepSettings, st.just(CONWAY) | st.builds(TotalisticRule, counts, counts), st.sampled_from([0, 0.02])
    ),
    start=st.sampled_from([0, 0.15, 0.3, 0.5, 1]).map(RandomStart),
    seed=st.integers(0, 2**31 - 1),
)
DEFAULT = Run(Sphere(18), StepSettings(CONWAY, 0.002), RandomStart(0.3), seed=7)


@given(runs)
def test_cells_and_links_are_those_of_the_reference(run):
    history = simulate(run, 10)
    neighbours = dict(enumerate(run.world.neighbours(np.arange(run.world.cell_count)).tolist()))
    parents = reference.parents(history)
    assert len(history.links) == sum(map(len, parents.values()))
    for generation in range(1, 11):
        before = set(history.alive(generation - 1).tolist())
        now = set(history.alive(generation).tolist())
        expected = reference.step(neighbours, run.step_settings.rule, before)
        spontaneous = now - set(expected)
        assert set(expected) <= now
        assert not spontaneous & before
        assert run.step_settings.spontaneous or not spontaneous
        for cell in now:
            assert parents[generation, cell] == {(generation - 1, other) for other in expected.get(cell, ())}


def test_under_conways_rule_a_newborn_has_three_parents_or_is_a_founder():
    history = simulate(DEFAULT, 30)
    parents = np.bincount(history.links[:, 1], minlength=len(history.cell))
    assert set(parents[history.is_newborn]) == {0, 3}
    assert set(parents[~history.is_newborn]) == {1}


@given(runs, st.data())
def test_ancestry_is_a_plain_graph_search(run, data):
    history = simulate(run, 10)
    names = reference.records(history)
    chosen = data.draw(st.lists(st.integers(0, len(names) - 1), max_size=3)) if names else []
    ancestry = {names[record] for record in np.flatnonzero(history.trace_ancestry(chosen))}
    assert ancestry == reference.search(reference.parents(history), [names[record] for record in chosen])


@given(runs)
def test_reach_and_the_five_counts_follow_their_definitions(run):
    history = simulate(run, 8)
    parents = reference.parents(history)
    life = {}
    reach = {}
    for name in parents:
        life[name] = life.get((name[0] - 1, name[1]), name)
    for generation in range(9):
        present = [name for name in parents if name[0] == generation]
        on_line = reference.search(parents, present)
        reach |= dict.fromkeys(on_line, generation)
        lives = {life[name] for name in parents if name[0] <= generation}
        expected = (generation, run.world.cell_count, len(present), len(lives), len({life[name] for name in on_line}))
        assert history.census(generation) == expected
    assert history.reach.tolist() == [reach[name] for name in parents]


@pytest.mark.parametrize("first", [0, 100, 200, 230])
def test_a_continued_run_equals_one_made_in_one_go(first):
    whole = simulate(DEFAULT, 200)
    continued = simulate(DEFAULT, 200, past=simulate(DEFAULT, first))
    for name in ("starts", "cell", "links", "reach", "counts"):
        np.testing.assert_array_equal(getattr(continued, name), getattr(whole, name))


def test_a_seed_gives_the_cells_that_it_always_has():
    cells = simulate(DEFAULT, 100).cell.astype("<i8")
    assert hashlib.sha256(cells.tobytes()).hexdigest()[:16] == "48e546bd513839fe"


def test_density_and_spontaneous_births_come_at_their_rates():
    never = TotalisticRule(frozenset(), frozenset())
    history = simulate(Run(Sphere(64), StepSettings(never, 0.01), RandomStart(0.3)), 1)
    assert len(history.alive(0)) / history.world.cell_count == pytest.approx(0.3, abs=0.01)
    assert len(history.alive(1)) / history.world.cell_count == pytest.approx(0.7 * 0.01, abs=0.002)


def test_asking_for_a_dead_cell_names_living_ones():
    history = simulate(DEFAULT, 5)
    first = int(history.alive(5)[0])
    dead = min(set(range(100)) - set(history.alive(5).tolist()))
    with pytest.raises(StratalifeError, match=f"Cell {dead} is not alive in generation 5.*{first}"):
        history.find_record(dead, 5)
    with pytest.raises(StratalifeError, match="no generation 6"):
        history.find_record(first, 6)


def test_a_history_past_the_limit_is_refused():
    with pytest.raises(StratalifeError, match=r"stops at generation \d+: .* limit of 5,000 records or links"):
        run_task(compute_history(DEFAULT, 100, max_records=5000))
