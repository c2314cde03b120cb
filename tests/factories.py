"""Runs from a few words, and strategies for rules and patterns."""

import numpy as np
from hypothesis import strategies as st

from stratalife.engine.decay import find_occupied_cells
from stratalife.engine.rules.neighbourhoods import MOORE_2D, MOORE_3D, OFFSETS_2D, OFFSETS_3D
from stratalife.engine.rules.totalistic import TotalisticRule
from stratalife.engine.stepping import simulate
from stratalife.formats.patterns.pattern import Pattern
from stratalife.recipe.run import make_run
from stratalife.recipe.schema.recipe import Recipe


def recipe(**settings):
    """`run_seed=3` stands for the setting run.seed. The world is a wrapped plane unless another is given."""
    values = {"world_kind": "plane", **({"start_kind": "pattern"} if "start_pattern" in settings else {}), **settings}
    return Recipe().updated({name.replace("_", ".", 1): value for name, value in values.items()})


def ran(generations, **settings):
    run = make_run(recipe(run_generations=generations, **settings))
    return run, simulate(run, generations)


def states_at(run, history, generation):
    cells, states = find_occupied_cells(run, history, generation)
    return dict(zip(map(tuple, run.world.coordinates(cells).tolist()), states.tolist(), strict=True))


def states_of(pattern):
    return dict(zip(map(tuple, pattern.cells.tolist()), pattern.states.tolist(), strict=True))


@st.composite
def rules(draw, dimensions, states=(2, 2, 3, 6)):
    offsets, full = (OFFSETS_2D, MOORE_2D) if dimensions == 2 else (OFFSETS_3D, MOORE_3D)
    mask = draw(st.sampled_from([full, frozenset(offsets)]) | st.frozensets(st.sampled_from(offsets)))
    counts = st.frozensets(st.integers(0, len(mask)))
    return TotalisticRule(draw(counts), draw(counts), mask, draw(st.sampled_from(states)))


@st.composite
def patterns(draw, dimensions, most_state=1):
    cells = draw(
        st.dictionaries(st.tuples(*[st.integers(-40, 40)] * dimensions), st.integers(1, most_state), max_size=80)
    )
    return Pattern.from_cells(np.array(list(cells), int).reshape(-1, dimensions), np.array(list(cells.values()), int))
