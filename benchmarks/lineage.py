"""Questions on a history of a million records, against running it."""

from dataclasses import replace

import numpy as np

from stratalife.engine.lineage import trace_lineage
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.recipe.traits import compute_family_colors
from stratalife.tasks import run_task

from .timing import Row, compare


def rows() -> list[Row]:
    recipe = load_recipe().updated({"world.size": 64, "run.generations": 360})
    run = make_run(recipe)
    history = simulate(run, 360)
    assert len(history.cell) >= 1_000_000
    founder = int(np.argmax(history.reach))
    cousins = np.flatnonzero(trace_lineage(history, [founder], "descendants"))[[-1, -200]].tolist()
    blend = recipe.updated({"family.mixing": "blend"})
    # Each round gets a history that has worked nothing out yet.
    works = {
        "Ancestors, on a million records": lambda _: trace_lineage(replace(history), cousins[:1], "ancestors"),
        "Descendants": lambda _: trace_lineage(replace(history), [founder], "descendants"),
        "The ancestry that two cells share": lambda _: trace_lineage(replace(history), cousins, "shared"),
        "Inherited colour, by majority": lambda _: run_task(compute_family_colors(recipe, run, replace(history))),
        "Inherited colour, blended": lambda _: run_task(compute_family_colors(blend, run, replace(history))),
    }
    return [compare(name, work, lambda _: simulate(run, 360), 1, rounds=5) for name, work in works.items()]
