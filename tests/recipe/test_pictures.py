import numpy as np
from factories import recipe

from stratalife.recipe.starts.pictures import locate_cells


def test_a_sphere_cell_on_the_line_between_two_pixels_is_exactly_on_it():
    # The four side faces have 96 columns of cells, whose middles are at odd multiples of 1/192 of a turn.
    areas = locate_cells(recipe(world_kind="sphere", world_size=24), np.arange(4 * 24**2), 192, 96)
    assert set(areas.column) == set(range(1, 192, 2))
