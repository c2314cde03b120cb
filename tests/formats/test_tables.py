import networkx
import numpy as np
import pandas
import pytest

from stratalife import api
from stratalife.formats import tables

WORLDS = [
    ("stratasphere", {"world.size": 5, "run.spontaneous": 0.02}),
    ("life-2d", {"world.size": 12}),
    ("life-3d", {}),
]


@pytest.fixture(params=WORLDS, ids=lambda world: world[0])
def life(request):
    preset, settings = request.param
    return api.simulate(api.load_recipe(preset, settings | {"run.generations": 4}))


def test_pandas_reads_the_tables_and_they_agree_with_the_counts(life, tmp_path):
    life.save_history(tmp_path / "h.CSV")
    records, links = (pandas.read_csv(tmp_path / name) for name in ("h.CSV", "h_links.CSV"))
    assert records.groupby("generation").size().tolist() == [life.census(each).alive for each in life.generations]
    assert records.life.nunique() == life.census().lives
    assert set(records.record[records.founder]) == set(records.record) - set(links.child)
    is_same_life = records.life[links.parent].to_numpy() == records.life[links.child].to_numpy()
    assert (links.kind == np.where(is_same_life, "survival", "birth")).all()
    if life.recipe["world.kind"] == "plane":
        assert sorted(records[records.generation == 4][["x", "y"]].itertuples(index=False)) == sorted(life.alive())


def test_networkx_reads_the_graph_and_finds_the_same_lineage(life, tmp_path):
    life.save_history(tmp_path / "h.graphml")
    graph = networkx.read_graphml(tmp_path / "h.graphml", node_type=int)
    present = [record for record, generation in graph.nodes(data="generation") if generation == 4]
    assert networkx.ancestors(graph, present[0]) | {present[0]} == set(life.trace(present[:1]).records)
    graph.add_edges_from((record, -1) for record in present)
    founders = [each for each in networkx.ancestors(graph, -1) if graph.nodes[each]["founder"] is True]
    assert sorted(founders) == life.living_founders().tolist() != []


def test_a_text_table_that_is_too_large_is_refused(life, tmp_path, monkeypatch):
    monkeypatch.setitem(tables.MAX_TEXT_ROWS, ".csv", 10)
    with pytest.raises(api.StratalifeError, match=r"save it as \.npz"):
        life.save_history(tmp_path / "h.csv")
    assert not list(tmp_path.iterdir())
