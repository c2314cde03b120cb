"""What the API makes of numbers that are not whole, and of a rule that brings its own bounds."""

import math

import numpy as np
import pytest

from stratalife import api


@pytest.fixture(scope="module")
def life():
    return api.simulate(api.load_recipe("life-2d", {"world.size": 10, "run.generations": 3}))


@pytest.mark.parametrize("number", [1.5, math.nan, math.inf, "1", True])
def test_a_number_that_is_not_whole_is_refused(life, number, tmp_path):
    calls = [
        lambda: life.census(number),
        lambda: life.alive(number),
        lambda: life.record((0, 0), number),
        lambda: life.describe(number),
        lambda: life.trace([number]),
        lambda: life.save_pattern(tmp_path / "cells.rle", number),
        lambda: api.find_rules(life.recipe, tries=number),
        lambda: api.find_rules(life.recipe, count=number),
    ]
    for call in calls:
        with pytest.raises(api.StratalifeError, match="must be a whole number"):
            call()


@pytest.mark.parametrize("cell", [(0.5, 0), (math.nan, 0), (math.inf, 0), ("a", "b"), 1.5, (1e30, 0)])
def test_a_cell_between_cells_is_refused(life, cell):
    with pytest.raises(api.StratalifeError, match="There is no cell"):
        life.record(cell)


def test_whole_numbers_of_any_type_are_taken(life):
    assert life.census(2.0) == life.census(np.int64(2)) == life.census(2)


def test_a_rule_with_bounds_gives_the_world_to_start_in_and_to_search():
    bounded = api.load_recipe("life-2d", {"run.rule": "B3/S23:T12", "world.edges": "open", "run.generations": 0})
    plain = bounded.updated({"run.rule": "B3/S23", "world.size": 12, "world.edges": "wrapped"})
    assert api.simulate(api.start_from_pixels(bounded, np.ones((4, 4)))).census().alive == 144
    assert api.find_rules(bounded, tries=20) == api.find_rules(plain, tries=20)
    pixels = np.random.default_rng(1).random((6, 6, 3))
    colors = [api.simulate(api.color_from_pixels(each, pixels)).arrays()["family"] for each in (bounded, plain)]
    np.testing.assert_array_equal(*colors)
