"""Life in 3D: a step against the plain numpy way, and a frame against the default sphere's."""

from itertools import product

import numpy as np

from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.scene.editing.change import create_figure

from .sphere import frame_near
from .timing import Row, compare


def rolled(state: np.ndarray, generations: int) -> np.ndarray:
    """The default rule with 26 rolls, and no lineage."""
    for _ in range(generations):
        counts = np.zeros_like(state)
        for offset in product((-1, 0, 1), repeat=3):
            if any(offset):
                counts += np.roll(state, offset, (0, 1, 2))
        state = ((counts == 5) | (state.view(bool) & (counts >= 4) & (counts <= 6))).view(np.uint8)
    return state


def steps(work: str, settings: dict[str, object], generations: int) -> Row:
    run = make_run(load_recipe("life-3d").updated(settings))
    history = simulate(run, generations)
    start = np.zeros((50, 50, 50), np.uint8)
    start.flat[history.alive(0)] = 1
    assert np.array_equal(np.flatnonzero(rolled(start, generations)), history.alive(generations))
    row = compare(work, lambda _: simulate(run, generations), lambda _: rolled(start, generations), 2, rounds=9)
    return row._replace(ours=row.ours / generations, baseline=row.baseline / generations)


def skipped_steps(generations: int) -> Row:
    run = make_run(load_recipe("life-3d").updated({"world.size": 64, "start.region": 0, "start.density": 0.2}))
    row = compare(
        "A skipped step of a dense 64-cube",
        lambda _: simulate(run, generations, first=generations),
        lambda _: simulate(run, generations),
        0.2,
        rounds=5,
    )
    return row._replace(ours=row.ours / generations, baseline=row.baseline / generations)


def rows() -> list[Row]:
    volume, sphere = (create_figure(load_recipe(name)) for name in ("life-3d", "stratasphere"))
    return [
        steps("A step of `life-3d` with lineage, over its 100 generations", {}, 100),
        steps("The same with the whole cube alive at density 0.2", {"start.region": 0, "start.density": 0.2}, 30),
        skipped_steps(100),
        compare("A frame of `life-3d` at generation 100", frame_near(volume, 100), frame_near(sphere, 62), 1),
    ]
