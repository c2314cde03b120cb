"""Wide rules, against a slow reference."""

import random

import numpy as np
import pytest
from factories import ran, recipe, states_at

from stratalife.engine.stepping import simulate
from stratalife.engine.wide import nearest
from stratalife.errors import StratalifeError
from stratalife.formats.rules import read_rule
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.rule_finder import find_rules
from stratalife.recipe.run import make_run
from stratalife.tasks import run_task

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
SMALL = "R2,C0,M0,S5..11,B7..9,NM"
SIZES_AT_RANGE_2 = {"M": 24, "N": 12, "C": 20, "2": 12, "+": 8, "X": 8, "*": 16, "#": 16, "H": 18, "A": 12, "3": 6}


def is_among(count, intervals):
    return any(low <= count <= high for low, high in intervals)


@pytest.mark.parametrize("shape", SIZES_AT_RANGE_2)
def test_each_shape_has_its_published_size(shape):
    assert read_rule(f"R2,C2,S2,B3,N{shape}", 2).size == SIZES_AT_RANGE_2[shape]


def test_the_three_spellings_are_one_rule():
    spellings = [BOSCO, "5,34,45,34,58", "r5, c2, s33-57, b34-45", "Bosco"]
    assert {read_rule(each, 2).to_text(2) for each in spellings} == {"R5,C0,M0,S33..57,B34..45,NM"}
    assert read_rule("R1,C0,M0,S2..3,B3..3,NM", 2) == read_rule("B3/S23", 2)


CASES = [
    (f"N{shape}", "17x13", edges) for shape in [*SIZES_AT_RANGE_2, "@A53C71E0F2B9"] for edges in ("open", "wrapped")
]
CASES += [("NM", "17x13", "dead"), ("NM", "9x8x10", "wrapped"), ("NC", "9x8x10", "dead")]


@pytest.mark.parametrize(("shape", "size", "edges"), CASES)
def test_cells_and_parents_agree_with_the_reference(shape, size, edges):
    sides = [int(each) for each in size.split("x")]
    states = random.Random(f"{shape} {edges}").choice([2, 4])
    most = read_rule(f"R3,C2,S,B1,{shape}", len(sides)).size
    text = f"R3,C{states},S{most // 5}-{most // 3},{most // 2},B{most // 4}-{most // 3},{shape}"
    rule = read_rule(text, len(sides))
    kind = "plane" if len(sides) == 2 else "volume"
    run, history = ran(
        3, world_kind=kind, world_size=size, world_edges=edges, run_rule=text, start_density=0.3, start_region=0
    )
    offsets = [offset[: len(sides)] for offset in rule.neighbourhood]

    def move(cell, offset, sign=1):
        place = [a + sign * b for a, b in zip(cell, offset, strict=True)]
        return (
            tuple((a + n // 2) % n - n // 2 for a, n in zip(place, sides, strict=True))
            if edges == "wrapped"
            else tuple(place)
        )

    places = [tuple(each) for each in run.world.coordinates(history.cell).tolist()]
    parents = {}
    for parent, child in history.links.tolist():
        parents.setdefault((history.generation[child], places[child]), set()).add(places[parent])

    before = states_at(run, history, 0)
    for generation in (1, 2, 3):
        living = {cell for cell, state in before.items() if state == 1}
        after = {cell: state + 1 for cell, state in before.items() if state + 1 < states}
        for cell in living | {move(cell, offset, -1) for cell in living for offset in offsets}:
            if edges == "dead" and not all(0 <= a + n // 2 < n for a, n in zip(cell, sides, strict=True)):
                continue
            near = {move(cell, each): sum(a * a for a in each) for each in offsets if move(cell, each) in living}
            if cell in living and is_among(len(near), rule.survival):
                after[cell] = 1
            elif cell not in before and is_among(len(near), rule.birth):
                after[cell] = 1
                assert sorted(near[each] for each in parents[generation, cell]) == sorted(near.values())[:3]
        assert states_at(run, history, generation) == after
        before = after
    assert history.is_newborn[history.generation > 0].sum() > 10
    assert states_at(run, simulate(run, 3, first=3), 3) == before


@pytest.mark.parametrize(
    "world", [{"world_kind": "sphere", "world_size": 6}, {"world_kind": "surface", "world_size": "20x12"}]
)
def test_on_a_curved_world_counts_are_scaled_and_parents_are_nearest(world):
    run, history = ran(1, run_rule=SMALL, start_density=0.35, run_spontaneous=0, **world)
    touching = [set(row) - {-1} for row in run.world.neighbour_table.T.tolist()]
    centres, living = run.world.centre_table, set(history.alive(0).tolist())
    links = history.cell[history.links]
    expected = set()
    for cell, first in enumerate(touching):
        near = first.union(*(touching[each] for each in first)) - {cell}
        count = int(len(near & living) * 24 / len(near) + 0.5)
        if 5 <= count <= 11 if cell in living else 7 <= count <= 9:
            expected.add(cell)
            if cell not in living:
                distances = np.linalg.norm(centres - centres[cell], axis=1)
                chosen = sorted(distances[links[links[:, 1] == cell, 0]])
                assert chosen == pytest.approx(sorted(distances[list(near & living)])[:3], rel=0.02)
    assert set(history.alive(1).tolist()) == expected
    assert len(expected - living) > 20


@pytest.mark.parametrize("density", [0, 0.02, 0.3])
@pytest.mark.parametrize(
    ("text", "axes"),
    [("R7,C2,S,B1,NM", 2), ("R7,C2,S,B1,N*", 2), (f"R5,C2,S,B1,N@FFE{'0' * 27}", 2), ("R3,C2,S,B1,NM", 3)],
)
def test_ties_are_settled_alike_close_by_and_far_off(text, axes, density):
    rule = read_rule(text, axes)
    generator = np.random.default_rng(1)
    padded = np.pad(generator.random((12,) * axes) < density, rule.range, "wrap")
    places = np.flatnonzero(np.pad(np.ones((12,) * axes), rule.range))
    orders = generator.integers(32, size=len(places))
    close, waiting = nearest._look_close_by(padded, places, orders, rule)
    far = nearest._search_rows(padded, places, orders, rule)
    np.testing.assert_array_equal(np.delete(close, waiting, 0), np.delete(far, waiting, 0))
    assert (len(waiting) < len(places) / 2) == (density == 0.3 and "@" not in text)


def test_lineage_drifts_to_no_side():
    run, history = ran(1, run_rule=SMALL, world_size=400, start_density=0.35)
    parents, children = history.links[~history.is_survival_link].T
    steps = run.world.coordinates(history.cell[parents]) - run.world.coordinates(history.cell[children])
    steps = (steps + 200) % 400 - 200
    assert len(steps) > 100_000
    assert np.abs(steps.mean(axis=0)).max() < 0.01


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"run_rule": "R501,C0,M1,S3..5,B3..4,NM"}, "from 1 to 500 on a plane"),
        ({"run_rule": "R11,C0,M1,S3..5,B3..4,NM", "world_kind": "volume"}, "from 1 to 10 in a volume"),
        (
            {"run_rule": "R11,C0,M1,S3..5,B3..4,NM", "world_kind": "sphere"},
            "range 11, and the limit on the sphere.* is 10",
        ),
        ({"run_rule": "R2,C2,S3,B3,NB"}, "chessboard"),
        ({"run_rule": "R2,C2,S3,B3,NL"}, "triangular"),
        ({"run_rule": "R1,C2,S3,B3,NW010101010"}, "weighted"),
        ({"run_rule": "R2,C2,S3,B30"}, "counts 30 neighbours, but has only 24"),
    ],
)
def test_what_does_not_run_is_refused_by_name(settings, message):
    with pytest.raises(StratalifeError, match=message):
        make_run(recipe(**settings))


def test_the_greatest_range_runs():
    _, history = ran(1, run_rule="R500,C2,S,B1,N+", world_edges="open", start_pattern="x = 1, y = 1\no!")
    assert len(history.alive(1)) == 2000


def test_a_wide_rule_can_be_committed_between_two_others():
    changes = [{"generation": 2, "rule": SMALL}, {"generation": 5, "rule": "B3/S23", "drawn": [[0, 0], [1, 0]]}]
    run, history = ran(8, run_changes=changes, world_size=40)
    _, plain = ran(8, world_size=40)
    assert np.array_equal(history.alive(2), plain.alive(2))
    assert not np.array_equal(history.alive(3), plain.alive(3))
    assert np.array_equal(simulate(run, 8, first=8).alive(8), history.alive(8))


@pytest.mark.thorough
@pytest.mark.parametrize("near", [False, True])
def test_the_search_offers_wide_rules_that_live(near):
    soup = recipe(run_rule="R3,C0,M1,S14..23,B14..18,NM", world_size=96, start_density=0.3)
    offers = run_task(find_rules(soup, tries=120, count=2, near=near))
    assert offers
    for offer in offers:
        assert read_rule(offer.rule, 2).range == 3
        assert simulate(make_run(soup.updated({"run.rule": offer.rule})), 200, first=199).census(200).alive > 50


@pytest.mark.thorough
@pytest.mark.parametrize("preset", ["bugs", "plankton"])
def test_the_presets_are_lively_for_a_thousand_generations(preset):
    history = simulate(make_run(load_recipe(preset)), 1000)
    births = np.bincount(history.generation[history.is_newborn])
    assert len(births) == 1001
    assert births[1:].min() > 10
    assert births[-100:].mean() > 200
