import numpy as np
import pytest
from engine.reference import cube_rotations

from stratalife.engine.rules.totalistic import CONWAY
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import FixedStart, RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.sphere import Sphere

SIZES = [*range(2, 20), 32]


def get_tables(sphere):
    cells = np.arange(sphere.cell_count)
    return cells, sphere.centres(cells), sphere.neighbours(cells)


@pytest.mark.parametrize("n", SIZES)
def test_neighbours_are_the_eight_nearest_cells(n):
    _, centres, neighbours = get_tables(Sphere(n))
    closeness = centres @ centres.T
    np.fill_diagonal(closeness, -2)
    ours = np.sort(np.take_along_axis(closeness, neighbours, axis=1))
    np.testing.assert_allclose(ours, np.sort(closeness)[:, -8:], atol=1e-12, rtol=0)
    assert all(len(set(row)) == 8 for row in neighbours.tolist())


@pytest.mark.parametrize("n", [6, 10, 18, 64])
def test_only_the_24_corner_cells_have_a_neighbour_that_does_not_count_them_back(n):
    cells, _, neighbours = get_tables(Sphere(n))
    mutual = (neighbours[neighbours] == cells[:, None, None]).any(axis=2)
    assert np.bincount(mutual.sum(axis=1)).tolist() == [0] * 7 + [24, len(cells) - 24]


@pytest.mark.parametrize("n", SIZES)
def test_a_cell_is_found_from_its_centre(n):
    cells, centres, _ = get_tables(Sphere(n))
    np.testing.assert_array_equal(Sphere(n).cells_at_points(centres * 3), cells)


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6, 11, 18])
def test_life_commutes_with_the_24_rotations_of_the_cube(n):
    sphere = Sphere(n)
    _, centres, _ = get_tables(sphere)
    history = simulate(Run(sphere, StepSettings(CONWAY), RandomStart(0.35), seed=n), 20)
    rotations = list(cube_rotations())
    assert len(rotations) == 24
    for rotation in rotations:
        moved = sphere.cells_at_points(centres @ rotation.T)
        turned = simulate(Run(sphere, StepSettings(CONWAY), FixedStart(tuple(moved[history.alive(0)]))), 20)
        for generation in range(21):
            assert turned.alive(generation).tolist() == sorted(moved[history.alive(generation)])


def test_a_glider_crosses_a_cube_edge():
    n = 18
    glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]

    def place_glider(shift):
        """Return the cells of the glider on the +X face, whose columns go on into the +Y face."""
        placed = [(11 + x + shift, 2 + y + shift) for x, y in glider]
        return sorted((2 * (column // n) * n + row) * n + column % n for column, row in placed)

    history = simulate(Run(Sphere(n), StepSettings(CONWAY), FixedStart(tuple(place_glider(0)))), 36)
    for shift in range(10):
        assert history.alive(4 * shift).tolist() == place_glider(shift)
    assert set(history.alive(36) // n**2) == {2}


@pytest.mark.parametrize("n", [8, 12, 25])
def test_a_point_on_the_lines_between_cells_is_in_the_later_row_and_column(n):
    face, row, column = np.indices((6, n, n)).reshape(3, -1)
    found = Sphere(2 * n).cells_at_points(Sphere(n).centres(np.arange(6 * n * n)))
    assert found.tolist() == ((face * 2 * n + 2 * row + 1) * 2 * n + 2 * column + 1).tolist()
