import numpy as np
import pytest
from engine import reference
from hypothesis import given
from hypothesis import strategies as st

from stratalife import api
from stratalife.engine.rules.totalistic import TotalisticRule
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.starts import RandomStart
from stratalife.engine.stepping import simulate
from stratalife.engine.worlds.faces import Faces
from stratalife.engine.worlds.shapes import SHAPES, make_hexsphere, make_mobius, make_torus
from stratalife.engine.worlds.surface import Surface
from stratalife.errors import StratalifeError


def make_faces(polygons, vertices=None):
    corners = np.concatenate(polygons)
    if vertices is None:
        vertices = np.random.default_rng(0).random((corners.max() + 1, 3))
    return Faces(np.array(vertices, float), np.array(list(map(len, polygons))), corners)


def list_edge_uses(faces):
    ends = np.sort(np.column_stack([faces.corners, faces.corners[faces.next_corners]]), axis=1)
    return np.unique(ends, axis=0, return_counts=True)[1]


POLYGONS = st.lists(st.lists(st.integers(0, 40), min_size=3, max_size=7, unique=True), min_size=1, max_size=30)
COUNTS = st.frozensets(st.integers(0, 8))


@given(POLYGONS, COUNTS, COUNTS, st.integers(0, 99))
def test_any_mesh_steps_as_the_reference_does(polygons, birth, survival, seed):
    """These are open, non-manifold and in many pieces."""
    neighbours = {
        cell: [other for other, corners in enumerate(polygons) if other != cell and set(corners) & set(polygon)]
        for cell, polygon in enumerate(polygons)
    }
    rule = TotalisticRule(birth, survival)
    history = simulate(Run(Surface(make_faces(polygons)), StepSettings(rule), RandomStart(0.4), seed), 4)
    parents = reference.parents(history)
    for generation in range(1, 5):
        expected = reference.step(neighbours, rule, set(history.alive(generation - 1).tolist()))
        found = {cell: {other for _, other in parents[generation, cell]} for cell in history.alive(generation).tolist()}
        assert found == expected


@pytest.mark.parametrize("size", ["48x32", "7x19", "3x3"])
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
def test_a_torus_is_the_wrapped_grid_cell_for_cell(size, rule):
    """The wrapped grid is itself held to Golly."""
    settings = {
        "world.size": size,
        "run.rule": rule,
        "run.generations": 80,
        "run.spontaneous": 0,
        "start.density": 0.3,
        "run.seed": 4,
    }
    torus, grid = (api.simulate(api.load_recipe(name, settings)).arrays() for name in ("torus", "life-2d"))
    for name in ("generation", "cell", "reach"):
        np.testing.assert_array_equal(torus[name], grid[name])
    np.testing.assert_array_equal(*(np.unique(arrays["links"], axis=0) for arrays in (torus, grid)))


@pytest.mark.parametrize("around", [5, 35, 80])
def test_a_hexsphere_is_closed_and_has_twelve_pentagons(around):
    faces = make_hexsphere(around, 3)
    assert np.bincount(faces.sizes, minlength=7)[5:].tolist() == [12, 10 * (around // 5) ** 2 - 10]
    assert set(list_edge_uses(faces)) == {2}
    np.testing.assert_array_equal(Surface(faces).neighbour_counts, faces.sizes)
    assert ((faces.normals * faces.centres).sum(axis=1) > 0).all()


def test_a_moebius_strip_joins_its_top_to_its_bottom():
    surface = Surface(make_mobius(20, 4))
    assert sorted(surface.neighbours(np.array([19]))[0]) == [-1, -1, -1, 18, 38, 39, 40, 60]
    assert (list_edge_uses(surface.faces) == 1).sum() == 40


def test_split_vertices_are_welded():
    whole = make_torus(12, 8)
    split = Faces(whole.vertices[whole.corners], whole.sizes, np.arange(len(whole.corners)))
    assert Surface(split).neighbour_counts.max() == 0
    np.testing.assert_array_equal(Surface(split.weld()).neighbour_table, Surface(whole).neighbour_table)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_stays_lively_under_its_default_rule(shape):
    life = api.simulate(api.load_recipe(shape, {"run.spontaneous": 0, "run.generations": 300}))
    last = life.census()
    assert 0.02 < last.alive / last.cells < 0.3
    assert last.lives - life.census(299).lives > 0.15 * last.alive


def test_the_rule_finder_offers_only_counts_that_hexagons_can_have():
    offers = api.find_rules(api.load_recipe("hexsphere", {"world.size": 30}), tries=40, count=2)
    assert offers
    assert not any({"7", "8"} & set(offer.rule) for offer in offers)


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        (Faces(np.zeros((3, 3)), np.zeros(0, int), np.zeros(0, int)), "no faces"),
        (make_faces([[0, 1, 2]], [(0, 0, 0), (1, 0, 0), (0, np.nan, 0)]), "1 vertices whose positions are not numbers"),
        (make_faces([[0, 1, 2], [0, 1, 3]], [(0, 0, 0), (1, 0, 0), (0, 1, 0), (2, 0, 0)]), "1 faces with no area"),
    ],
)
def test_faces_that_cannot_be_cells_are_refused(faces, message):
    with pytest.raises(StratalifeError, match=message):
        faces.check_as_cells()


def test_a_vertex_of_too_many_faces_is_refused_before_its_table_is_made():
    fan = make_faces([[0, corner, corner + 1] for corner in range(1, 9000)])
    with pytest.raises(StratalifeError, match="touches 8,998 others"):
        Surface(fan).neighbours(np.array([0]))
