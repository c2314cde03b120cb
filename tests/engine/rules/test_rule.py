"""A new family of rules is one class."""

from dataclasses import dataclass

import numpy as np
import pytest
from engine import reference

from stratalife.engine.fate import find_fate
from stratalife.engine.rules.neighbourhoods import MOORE_2D, sort_offsets
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.search.rule_search import search_rules
from stratalife.engine.starts import FixedStart, RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.edges import DEAD, WRAPPED
from stratalife.engine.worlds.grid import Grid
from stratalife.engine.worlds.open_plane import OpenPlane
from stratalife.engine.worlds.sphere import Sphere
from stratalife.errors import StratalifeError
from stratalife.tasks import run_task


@dataclass(frozen=True)
class CopyNeighbour:
    """Each cell becomes what one of its neighbours was, which no count could say."""

    neighbour: int
    neighbourhood = MOORE_2D
    states = 2
    min_parents = 1

    def find_next_living(self, surroundings):
        return surroundings.list_neighbours()[self.neighbour] == 1

    def to_text(self, dimensions):
        return f"Copy{self.neighbour}"


@pytest.mark.parametrize("world", [Grid((12, 12), DEAD), Grid((12, 12), WRAPPED), OpenPlane((12, 12))])
@pytest.mark.parametrize("neighbour", range(8))
def test_a_rule_can_tell_its_neighbours_apart_on_every_plane(world, neighbour):
    start = np.array([(0, 0), (2, 1)])
    history = simulate(Run(world, StepSettings(CopyNeighbour(neighbour)), FixedStart(world.cells_at(start))), 1)
    offset = sort_offsets(MOORE_2D)[neighbour][:2]
    assert world.coordinates(history.alive(1)).tolist() == (start - offset).tolist()
    assert len(history.links) >= 2


def test_it_has_lineage_and_a_fate_on_the_sphere():
    world = Sphere(9)
    run = Run(world, StepSettings(CopyNeighbour(3)), FixedStart(np.array([world.middle_cell])))
    history = simulate(run, 3)
    assert reference.parents(history)[3, world.middle_cell + 3] == {(2, world.middle_cell + 2)}
    assert str(find_fate(run, history)) == "Not settled yet at generation 3"


def test_the_rule_finder_says_that_it_needs_counts():
    run = Run(Sphere(9), StepSettings(CopyNeighbour(3)), RandomStart(0.3))
    with pytest.raises(StratalifeError, match="only counts its living neighbours"):
        run_task(search_rules(run, 1, 1))
