from collections import Counter

import networkx as nx
import numpy as np
import pytest
from factories import ran, recipe

from stratalife.engine import inheritance
from stratalife.engine.inheritance import inherit_by_blending, inherit_by_majority
from stratalife.engine.lineage import compute_ages, describe_record, find_latest_generation, trace_lineage
from stratalife.recipe.traits import compute_traits
from stratalife.tasks import run_task

WORLDS = [
    {"world_kind": "sphere", "world_size": 6, "run_spontaneous": 0.01},
    {"world_size": 14, "run_rule": "B368/S245", "run_spontaneous": 0.02, "start_density": 0.45},
    {"world_size": 9, "world_edges": "open", "run_rule": "23/36/3"},
    {"world_kind": "volume", "world_size": 6, "run_rule": "3D4..6/3,5,9", "start_density": 0.15},
]


@pytest.fixture(params=[(world, seed) for world in WORLDS for seed in (1, 2)])
def case(request):
    world, seed = request.param
    _, history = ran(16, run_seed=seed, **world)
    graph = nx.DiGraph(history.links.tolist())
    graph.add_nodes_from(range(len(history.cell)))
    return history, graph, np.random.default_rng(seed)


def test_each_mode_agrees_with_networkx(case):
    history, graph, rng = case
    late = np.arange(len(history.cell) // 2, len(history.cell))
    for count in (1, 2, 2, 3, 70):
        picked = rng.choice(late, count).tolist()
        up = [{record, *nx.ancestors(graph, record)} for record in picked]
        down = [{record, *nx.descendants(graph, record)} for record in picked]
        expected = {"ancestors": set.union(*up), "descendants": set.union(*down), "shared": set.intersection(*up)}
        for mode, records in expected.items():
            traced = trace_lineage(history, picked, mode)
            assert set(np.flatnonzero(traced)) == records
            assert find_latest_generation(history, traced) == max(history.generation[list(records)], default=None)


def test_more_than_64_descendants_of_a_record_share_it():
    _, history = ran(30, world_size=20)
    root = int(np.argmax(history.reach))
    picked = np.flatnonzero(trace_lineage(history, [root], "descendants"))[-150:]
    assert (len(picked), trace_lineage(history, picked, "shared")[root]) == (150, True)


def test_a_portrait_agrees_with_networkx(case):
    history, graph, rng = case
    for record in rng.choice(len(history.cell), 12).tolist():
        life = [record]
        cell = history.cell[record]
        while earlier := [parent for parent in graph.predecessors(life[-1]) if history.cell[parent] == cell]:
            life += earlier
        portrait = describe_record(history, record)
        ancestors = nx.ancestors(graph, record)
        assert portrait.born == history.generation[life[-1]]
        assert portrait.age == compute_ages(history)[record] == len(life) - 1
        assert set(portrait.parents) == {
            history.world.get_cell_name(history.cell[parent]) for parent in graph.predecessors(life[-1])
        }
        assert (portrait.ancestors, portrait.founders) == (
            len(ancestors),
            sum(not graph.in_degree(other) for other in {record, *ancestors}),
        )


def test_a_newborn_has_the_mean_or_the_majority_of_its_parents(case, monkeypatch):
    history, graph, rng = case
    monkeypatch.setattr(inheritance, "_LINKS_PER_BATCH", 500)
    founders = [record for record in range(len(history.cell)) if not graph.in_degree(record)]
    colors = rng.random((len(founders), 3))
    labels = rng.integers(0, 4, len(founders))
    blended = run_task(inherit_by_blending(history, colors))
    voted = run_task(inherit_by_majority(history, labels))
    np.testing.assert_allclose(blended[founders], colors, atol=1e-6)
    assert voted[founders].tolist() == labels.tolist()
    for child in set(graph) - set(founders):
        parents = list(graph.predecessors(child))
        assert np.abs(blended[child] - blended[parents].mean(axis=0)).max() < 1e-6
        votes = Counter(voted[parents])
        assert votes[voted[child]] == max(votes.values())


def test_ties_favour_no_family_and_no_side():
    _, history = ran(1, world_size=200)
    labels = run_task(inherit_by_majority(history, np.arange(history.starts[1])))
    births = history.links[~history.is_survival_link]
    won = births[labels[births[:, 0]] == labels[births[:, 1]]]
    offsets = np.diff(history.world.coordinates(history.cell[won.ravel()]).reshape(-1, 2, 2), axis=1)[:, 0]
    assert np.abs(offsets[np.abs(offsets).max(axis=1) == 1].mean(axis=0)).max() < 0.03


@pytest.mark.parametrize("source", ["position", "palette"])
def test_families_stay_the_same_when_a_run_goes_on(source):
    settings = {"family_source": source, "run_spontaneous": 0.01, "world_size": 20}
    short, long = (run_task(compute_traits(recipe(**settings), *ran(count, **settings))) for count in (10, 25))
    np.testing.assert_array_equal(long.family[: len(short.family)], short.family)
    assert len(np.unique(short.family, axis=0)) >= 6


def test_only_births_by_chance_begin_a_spontaneous_line():
    drawn = {"start_kind": "empty", "run_changes": [{"generation": 2, "drawn": [[0, 0], [1, 0], [2, 0]]}]}
    by_hand, by_chance = (
        run_task(compute_traits(recipe(**settings), *ran(8, **settings))).spontaneous
        for settings in (drawn, {"start_kind": "empty", "run_spontaneous": 0.2})
    )
    assert (set(by_hand), set(by_chance.round(5))) == ({0}, {1})
