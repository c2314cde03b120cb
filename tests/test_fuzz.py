"""Whatever is read gives a value that works, or a StratalifeError."""

from contextlib import contextmanager, suppress

import fuzzing
import pytest

from stratalife.engine.stepping import simulate
from stratalife.errors import StratalifeError
from stratalife.formats.patterns import read_pattern
from stratalife.formats.rules import read_rule, write_rule
from stratalife.recipe.importing import as_it_asks, starting_from
from stratalife.recipe.running import run_of
from stratalife.recipe.saving import preset_text
from stratalife.recipe.toml import read_recipe
from stratalife.recipe.traits import inheriting
from stratalife.work import finish


@contextmanager
def trying(data, accepted):
    try:
        with suppress(StratalifeError):
            yield
            accepted.append(data)
    except Exception as error:
        error.add_note(f"The input was {data!r:.600}")
        raise


def run_if_small(recipe):
    run = run_of(recipe)
    if (run.world.cells or max(recipe.world.size) ** 2) < 20_000 and recipe.start.region < 150:
        finish(inheriting(recipe, run, simulate(run, 2)))


@pytest.mark.thorough
def test_fuzzed_patterns():
    accepted = []
    for data in fuzzing.inputs(fuzzing.PATTERNS):
        with trying(data, accepted):
            pattern = read_pattern(data)
            if len(pattern.cells) < 10_000:
                run_if_small(starting_from(as_it_asks(pattern), pattern)[0])
    assert 0.05 < len(accepted) / fuzzing.ROUNDS < 0.95


@pytest.mark.thorough
def test_fuzzed_rules():
    accepted = []
    for data in fuzzing.inputs(fuzzing.RULES):
        for dimensions in (2, 3):
            with trying(data, accepted):
                rule = read_rule(data.decode(errors="replace"), dimensions)
                assert read_rule(write_rule(rule, dimensions), dimensions) == rule
    assert 0.02 < len(accepted) / fuzzing.ROUNDS < 1.9


@pytest.mark.thorough
def test_fuzzed_recipes():
    accepted = []
    for text in fuzzing.recipes():
        with trying(text, accepted):
            recipe = read_recipe(text)
            assert not recipe.differences(read_recipe(preset_text("", recipe).encode().decode()))
            run_if_small(recipe)
    assert 0.05 < len(accepted) / fuzzing.ROUNDS < 1.9
