"""A world made from any neighbour table, against the slow reference."""

from dataclasses import dataclass

import numpy as np
from engine import reference
from hypothesis import given
from hypothesis import strategies as st

from stratalife.engine.arrays import NOWHERE
from stratalife.engine.rules.totalistic import TotalisticRule
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.table import TableWorld


@dataclass(frozen=True, eq=False)
class Graph(TableWorld):
    neighbour_table: np.ndarray = None
    centre_table: np.ndarray = None

    def describe(self):
        return "graph"


def make_graph(neighbours, centres):
    table = np.full((max(1, *map(len, neighbours.values())), len(neighbours)), NOWHERE)
    for cell, around in neighbours.items():
        table[: len(around), cell] = sorted(around)
    return Graph(table, centres)


@st.composite
def neighbour_lists(draw):
    count = draw(st.integers(1, 30))
    return {cell: draw(st.sets(st.integers(0, count - 1), max_size=12)) - {cell} for cell in range(count)}


COUNTS = st.frozensets(st.integers(0, 8))


@given(neighbour_lists(), COUNTS, COUNTS, st.integers(0, 99))
def test_cells_with_any_number_of_neighbours_step_as_the_reference_does(neighbours, birth, survival, seed):
    rule = TotalisticRule(birth, survival)
    world = make_graph(neighbours, np.zeros((len(neighbours), 3)))
    history = simulate(Run(world, StepSettings(rule), RandomStart(0.4), seed), 4)
    parents = reference.parents(history)
    for generation in range(1, 5):
        expected = reference.step(neighbours, rule, set(history.alive(generation - 1).tolist()))
        found = {cell: {other for _, other in parents[generation, cell]} for cell in history.alive(generation).tolist()}
        assert found == expected


def test_offsets_on_a_table_of_a_square_grid_keep_a_patterns_shape():
    places = np.indices((9, 9)).reshape(2, -1).T
    neighbours = {
        cell: set(np.flatnonzero(np.abs(places - place).max(axis=1) == 1)) for cell, place in enumerate(places)
    }
    world = make_graph(neighbours, np.pad(places, ((0, 0), (0, 1))).astype(float))
    glider = np.array([(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)])
    placed = places[world.cells_at_offsets(np.array([40]), glider)]
    np.testing.assert_array_equal(*(np.linalg.norm(each[:, None] - each, axis=2) for each in (placed, glider)))
