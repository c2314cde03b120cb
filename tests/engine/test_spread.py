import math

import numpy as np
import pytest

from stratalife import api
from stratalife.engine.arrays import NOWHERE
from stratalife.engine.influences import Influence, Influences, Touches
from stratalife.engine.randomness import Purpose, RandomDraws
from stratalife.engine.rules.spread import SpreadRule
from stratalife.engine.run import Run, StepSettings
from stratalife.engine.spreading import compute_ease, list_neighbours
from stratalife.engine.starts import FixedStart
from stratalife.engine.stepping import simulate
from stratalife.engine.veins import trace_veins
from stratalife.engine.worlds.cover import cover, number_face_pieces
from stratalife.engine.worlds.faces import Faces, join_faces
from stratalife.engine.worlds.models import make_ball
from stratalife.engine.worlds.nearby import make_nearby_grid
from stratalife.engine.worlds.surface import Surface
from stratalife.errors import StratalifeError
from stratalife.formats.touches import read_touches, write_touches
from stratalife.recipe.run import make_run
from stratalife.tasks import run_task

WORLDS = {
    "sphere": {"world.size": 6},
    "life-2d": {"world.size": "15x11"},
    "life-3d": {"world.size": "6x6x6"},
    "torus": {"world.size": "18x9"},
}


def make_recipe(world, **settings):
    values = {name.replace("_", ".", 1): value for name, value in settings.items()}
    spread = {"run.rule": "Spread", "start.kind": "points", "run.spontaneous": 0, "run.generations": 60}
    return api.load_recipe("stratasphere" if world == "sphere" else world, WORLDS[world] | spread | values)


def spread_slowly(run, generations):
    """Return each generation's births as {child: parent}, one pair of cells at a time. Every infected cell infects."""
    rule = run.step_settings.rule
    infected = set(run.first_cells.tolist())
    births = []
    for generation in range(1, generations + 1):
        arrivals = {}
        for parent in sorted(infected):
            neighbours, weights = list_neighbours(run.world, rule, np.array([parent]))
            for child, weight in zip(neighbours[0].tolist(), weights[0], strict=True):
                if child != NOWHERE and child not in infected:
                    pair = np.array([[parent], [child]])
                    rate = rule.chance * weight * compute_ease(run.world, rule, run.seed, pair[1])[0]
                    time = -math.log(RandomDraws(run.seed, generation).draw_for(Purpose.SPREAD, *pair)[0]) / rate
                    arrivals[child] = min(arrivals.get(child, (1, None)), (time, parent), key=lambda each: each[0])
        births.append({child: parent for child, (time, parent) in arrivals.items() if time < 1})
        infected |= set(births[-1])
    return births


def list_births(history):
    births = [{} for _ in history.generations[1:]]
    for parent, child in history.links[~history.is_survival_link]:
        assert int(history.cell[child]) not in births[history.generation[child] - 1]
        births[history.generation[child] - 1][int(history.cell[child])] = int(history.cell[parent])
    return births


def make_sheet(columns, rows):
    x, y = np.indices((columns + 1, rows + 1)).reshape(2, -1)
    here = np.flatnonzero((x < columns) & (y < rows))
    corners = np.column_stack([here, here + rows + 1, here + rows + 2, here + 1]).ravel()
    return Faces(np.column_stack([x / columns * 2 - 1, y / rows * 2 - 1, 0 * x]), np.full(len(here), 4), corners)


def spread_on(faces, point, generations, seed=0, **settings):
    world = Surface(faces)
    rule = SpreadRule(world.default_rule.neighbourhood, **settings)
    return simulate(
        Run(world, StepSettings(rule), FixedStart(world.cells_at_points(np.array([point]))), seed), generations
    )


def touch(effect, sets, amount=1.0):
    touches = Touches.collect({each: (np.array(cells, int), np.ones(len(cells))) for each, cells in sets.items()})
    return Influence(effect, touches, amount)


def with_influences(recipe, *influences):
    run = make_run(recipe)
    return Run(run.world, run.step_settings, run.start, run.seed, influences=Influences(influences))


@pytest.mark.parametrize("world", WORLDS)
def test_a_spread_equals_a_slow_one_that_keeps_every_cell(world):
    run = make_run(make_recipe(world, run_seed=4))
    births = list_births(simulate(run, 25))
    assert births == spread_slowly(run, 25)
    assert sum(map(len, births)) > 20


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("recovery", [0, 7])
def test_a_span_has_the_cells_of_the_whole_run(world, recovery):
    run = make_run(make_recipe(world, spread_recovery=recovery))
    whole, span = simulate(run, 40), simulate(run, 40, first=17)
    continued = simulate(run, 40, past=simulate(run, 23, first=17), first=17)
    for generation in range(17, 41):
        assert (
            whole.alive(generation).tolist() == span.alive(generation).tolist() == continued.alive(generation).tolist()
        )


def test_only_the_front_is_stored():
    history = simulate(make_run(make_recipe("life-2d", world_size="120x120", spread_coverage=1)), 250)
    assert history.counts[-1, 1] == 120**2
    assert history.counts[:, 0].max() < 120**2 / 4


@pytest.mark.parametrize(("columns", "rows"), [(140, 140), (200, 100), (240, 80)])
def test_the_front_is_round_on_square_and_on_stretched_cells(columns, rows):
    history = spread_on(make_sheet(columns, rows), (1e-3, 1e-3, 0), 400, irregularity=0, coverage=0.4)
    places = history.world.centres(np.unique(history.cell))[:, :2]
    widths = [np.ptp(places @ (math.cos(turn), math.sin(turn))) for turn in np.arange(4) * math.pi / 4]
    assert max(widths) / min(widths) < 1.18


def test_coverage_ends_the_run():
    life = api.simulate(make_recipe("life-2d", world_size="60x60", spread_coverage=0.5))
    assert 0.5 <= len(np.unique(life.arrays()["cell"], axis=0)) / 3600 < 0.55


def test_with_recovery_the_waves_never_end():
    history = simulate(make_run(make_recipe("sphere", spread_recovery=12)), 500)
    assert np.bincount(history.cell[history.is_newborn], minlength=216).min() >= 1
    assert history.counts[-1, 1] - history.counts[-100, 1] > 216


def test_cells_do_not_join_the_sides_of_a_thin_wall_or_a_gap():
    ball = make_ball(1)
    wafer = Faces(ball.vertices * (1, 1, 0.005), ball.sizes, ball.corners)
    history = spread_on(run_task(cover(wafer, 4000)), (0, 0, 0.01), 12, irregularity=0)
    reached = history.world.centres(np.unique(history.cell))
    assert len(reached) > 30
    assert reached[:, 2].min() > 0

    for gap, pieces in [(-0.05, 1), (0.005, 1), (0.2, 2)]:
        pair = join_faces([ball, Faces(ball.vertices + np.array([2 + gap, 0, 0]), ball.sizes, ball.corners)])
        cells = run_task(cover(pair, 4000))
        assert len(np.unique(number_face_pieces(cells))) == pieces
        assert 3400 < len(cells) < 4600


def test_every_place_of_a_large_surface_finds_a_cell():
    cells = run_task(cover(make_ball(1), 40_000))
    centres = (cells.centres / math.sqrt(np.median(cells.areas))).astype(np.float32)
    grid = run_task(make_nearby_grid(centres, cells.normals, 1.0))
    found = grid.find_nearest(np.vstack([centres, np.full(3, 1e4)]), centres, centres + 0.6 * cells.normals)
    assert (found != NOWHERE).all()


def test_veins_are_lines_of_descent_that_thin_toward_their_tips():
    history = simulate(make_run(make_recipe("life-2d", world_size="40x40", world_edges="dead")), 120)
    veins = trace_veins(history)
    parents = {child: parent for births in list_births(history) for child, parent in births.items()}
    for line in np.split(np.arange(veins.sizes.sum()), veins.sizes.cumsum()[:-1]):
        cells = history.cell[veins.records[line]].tolist()
        assert [parents[cell] for cell in cells[1:]] == cells[:-1]
        assert (np.diff(veins.times[line]) > 0).all()
        assert (np.diff(veins.shares[line, -1]) <= 0).all()
    assert (np.diff(veins.shares, axis=1) > -1e-6).all()
    assert veins.shares[veins.is_root, -1].tolist() == [1]


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S345/C4", "Spread"])
def test_influences_seed_kill_and_block_in_their_generations(rule):
    recipe = make_recipe("life-2d", run_rule=rule, start_kind="random", start_density=0.35)
    wall, swept = list(range(30, 45)), list(range(90, 135))
    run = with_influences(recipe, touch("block", {0: wall}), touch("kill", {0: [], 3: swept, 5: []}))
    history = simulate(run, 30)
    assert not np.isin(history.cell[history.is_newborn], wall).any()
    assert [np.isin(history.alive(each), swept).any() for each in (0, 3, 4)] == [True, False, False]
    assert simulate(run, 30, first=20).alive(30).tolist() == history.alive(30).tolist()

    empty = make_recipe("life-2d", run_rule=rule, start_kind="empty")
    history = simulate(with_influences(empty, touch("seed", {0: [], 9: wall, 10: []})), 12)
    assert (len(history.alive(8)), history.alive(9).tolist()) == (0, wall)


def test_a_slowed_spread_covers_less():
    recipe = make_recipe("life-2d", world_size="40x40")
    lives = [
        simulate(with_influences(recipe, touch("slow", {0: range(1600)}, each)), 40).counts[-1, 1] for each in (0, 0.7)
    ]
    assert lives[0] > 3 * lives[1] > 0


def test_touches_come_back_from_their_text_and_damaged_text_is_refused():
    touches = touch("seed", {0: [], 2: [5, 2**40], 7: [1]}).touches
    text = write_touches(touches)
    assert all(map(np.array_equal, read_touches(text), touches))
    with pytest.raises(StratalifeError, match="damaged"):
        read_touches(text[:-9])
