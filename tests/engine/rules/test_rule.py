"""Rules that tell a cell's neighbours apart."""

import numpy as np
import pytest
from engine import reference
from factories import ran, recipe

from stratalife import api
from stratalife.engine.rules import hensel
from stratalife.engine.rules.neighbourhoods import MOORE_2D, sort_offsets
from stratalife.engine.rules.non_totalistic import make_rule
from stratalife.errors import StratalifeError


def copy_neighbour(neighbour):
    """Each cell becomes what one of its neighbours was, which no count could say."""
    arrangements = frozenset(each for each in range(256) if each >> neighbour & 1)
    return make_rule(arrangements, arrangements, MOORE_2D, 2)


def test_hensels_letters_share_out_all_arrangements():
    shapes = [list(hensel.get_shapes(count).values()) for count in range(9)]
    assert list(map(len, shapes)) == [1, 2, 6, 10, 13, 10, 6, 2, 1]
    assert sorted(each for row in shapes for shape in row for each in shape) == list(range(256))


@pytest.mark.parametrize("edges", ["dead", "wrapped", "open", "tube"])
@pytest.mark.parametrize("neighbour", range(8))
def test_a_map_rule_tells_its_neighbours_apart_on_every_plane(edges, neighbour):
    run, history = ran(1, world_edges=edges, run_rule=copy_neighbour(neighbour).to_text(2), start_pattern="o$3bo!")
    before, after = (run.world.coordinates(history.alive(each)) for each in (0, 1))
    assert after.tolist() == (before - sort_offsets(MOORE_2D)[neighbour][:2]).tolist()
    assert len(history.links) == 2


def test_a_hensel_ship_flies_round_the_sphere_and_its_parents_are_the_living_neighbours():
    run, history = ran(200, world_kind="sphere", world_size=12, run_rule="tlife", start_pattern="3o$bo!")
    _, flat = ran(200, world_edges="open", run_rule="tlife", start_pattern="3o$bo!")
    assert np.diff(history.starts).tolist() == np.diff(flat.starts).tolist()
    assert len(set((history.cell // 12**2).tolist())) == 4
    parents = reference.parents(history)
    for cell in np.setdiff1d(history.alive(60), history.alive(59)).tolist():
        living = np.intersect1d(run.world.neighbours(np.array([cell])), history.alive(59))
        assert {parent for _, parent in parents[60, cell]} == set(living.tolist())


@pytest.mark.parametrize(
    ("world", "rule", "message"),
    [("sphere", copy_neighbour(3).to_text(2), "tells up from down"), ("surface", "B2-a/S12", "no fixed order")],
)
def test_a_world_without_the_order_that_a_rule_needs_refuses_it(world, rule, message):
    with pytest.raises(StratalifeError, match=message):
        ran(1, world_kind=world, run_rule=rule)


def test_the_rule_finder_says_that_it_needs_counts():
    with pytest.raises(StratalifeError, match="only counts its living neighbours"):
        api.find_rules(recipe(run_rule="tlife"), tries=1)
