"""Questions on a history of a million records, against running it."""

from dataclasses import replace

import numpy as np

from stratalife.engine.lineage import trace
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets import load_recipe
from stratalife.recipe.running import run_of
from stratalife.recipe.traits import family_colors
from stratalife.work import finish

from .timing import Row, compare


def rows() -> list[Row]:
    recipe = load_recipe().updated({"world.size": 64, "run.generations": 360})
    run = run_of(recipe)
    history = simulate(run, 360)
    assert len(history.cell) >= 1_000_000
    founder = int(np.argmax(history.reach))
    cousins = np.flatnonzero(trace(history, [founder], "descendants"))[[-1, -200]].tolist()
    blend = recipe.updated({"family.mixing": "blend"})
    # Each round gets a history that has worked nothing out yet.
    works = {
        "Ancestors, on a million records": lambda _: trace(replace(history), cousins[:1], "ancestors"),
        "Descendants": lambda _: trace(replace(history), [founder], "descendants"),
        "The ancestry that two cells share": lambda _: trace(replace(history), cousins, "shared"),
        "Inherited colour, by majority": lambda _: finish(family_colors(recipe, replace(history))),
        "Inherited colour, blended": lambda _: finish(family_colors(blend, replace(history))),
    }
    return [compare(name, work, lambda _: simulate(run, 360), 1, rounds=5) for name, work in works.items()]
