"""A new way to join edges is one method."""

import numpy as np
import pytest
from engine import reference

from stratalife.engine.rules.neighbourhoods import MOORE_2D
from stratalife.engine.rules.totalistic import CONWAY
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.edges import Edges
from stratalife.engine.worlds.grid import Grid


class KleinBottle(Edges):
    """Going past the top or the bottom mirrors left and right."""

    name = "klein"

    def move_inside(self, places, size):
        x, y = (places % size).T
        return np.column_stack([np.where(places[:, 1] // size[1] % 2, size[0] - 1 - x, x), y])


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


def test_a_link_across_a_twisted_edge_comes_in_from_just_outside():
    world = Grid((9, 7), KleinBottle())
    history = simulate(Run(world, StepSettings(CONWAY), RandomStart(0.4), seed=3), 6)
    centres = world.centres(history.cell)
    parents, children = centres[history.links.T]
    moved = parents + world.compute_link_wraps(centres, history.links)
    assert np.abs(children - moved).max() == 1 < np.abs(children - parents).max()
