import numpy as np
import pytest
from engine import reference
from factories import ran

from stratalife.engine.fate import find_fate
from stratalife.engine.rules.neighbourhoods import MOORE_2D
from stratalife.engine.rules.totalistic import CONWAY
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.edges import KleinBottle
from stratalife.engine.worlds.grid import Grid
from stratalife.errors import StratalifeError


def list_klein_neighbours(cell, width, height):
    y, x = divmod(cell, width)
    for step_x, step_y, _ in MOORE_2D:
        other_x = (x + step_x) % width
        if not 0 <= y + step_y < height:
            other_x = width - 1 - other_x
        yield (y + step_y) % height * width + other_x


@pytest.mark.parametrize("size", [(9, 7), (8, 8), (2, 5), (5, 1)])
def test_a_klein_bottle_steps_and_links_across_its_edges(size):
    world = Grid(size, KleinBottle())
    neighbours = {cell: list(list_klein_neighbours(cell, *size)) for cell in range(world.cell_count)}
    history = simulate(Run(world, StepSettings(CONWAY), RandomStart(0.4), seed=3), 6)
    parents = reference.parents(history)
    for generation in range(1, 7):
        expected = reference.step(neighbours, CONWAY, set(history.alive(generation - 1).tolist()))
        found = {cell: {other for _, other in parents[generation, cell]} for cell in history.alive(generation).tolist()}
        assert found == expected
    assert len(np.unique(history.links, axis=0)) == len(history.links)


@pytest.mark.parametrize("bounds", ["K9*,7", "K9,8*+1", "C9,7", "S8", "T9+4,7", "T9,7-3", "T0,7", "T6,0"])
def test_a_link_across_a_joined_edge_comes_in_from_just_outside(bounds):
    run, history = ran(6, run_rule=f"Life:{bounds}", start_density=0.4)
    centres = run.world.centres(history.cell)
    parents, children = centres[history.links.T]
    moved = parents + run.world.compute_link_wraps(centres, history.links)
    assert np.abs(children - moved).max() == 1 < np.abs(children - parents).max()
    assert len(np.unique(history.links, axis=0)) == len(history.links)


@pytest.mark.parametrize("width", [1, 2, 5])
def test_a_tube_has_the_lineage_of_a_long_torus(width):
    def list_links(bounds):
        run, history = ran(5, run_rule=f"B36/S234:{bounds}", start_pattern="2ob2ob3o!")
        places = np.column_stack([history.generation, run.world.coordinates(history.cell)])
        return sorted(places[history.links].reshape(-1, 6).tolist())

    assert list_links(f"T0,{width}") == list_links(f"T40,{width}") != []


def test_a_ship_moves_for_ever_along_a_tube():
    run, history = ran(12, run_rule="Life:T0,9", start_pattern="lightweight-spaceship")
    assert str(find_fate(run, history)) == "Moves by (2, 0) every 4, from generation 0"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"world_edges": "folded-sphere", "world_size": (4, 5)}, "must be square"),
        ({"world_edges": "klein-bottle", "world_kind": "volume"}, "dead or wrapped"),
        ({"world_edges": "tube", "run_rule": "B0/S"}, "would fill the tube"),
    ],
)
def test_edges_that_do_not_suit_are_refused(settings, message):
    with pytest.raises(StratalifeError, match=message):
        ran(1, **settings)
