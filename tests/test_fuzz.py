"""Any input must give either a value that works or a StratalifeError."""

from contextlib import contextmanager, suppress

import mutations
import pytest

from stratalife.engine.stepping import simulate
from stratalife.errors import StratalifeError
from stratalife.formats.patterns.pattern_files import parse_pattern
from stratalife.formats.rules import read_rule
from stratalife.recipe.presets.user_presets import format_preset
from stratalife.recipe.run import make_run
from stratalife.recipe.schema.toml import read_recipe
from stratalife.recipe.starts.patterns import recipe_from_pattern, start_from_pattern
from stratalife.recipe.traits import compute_traits
from stratalife.tasks import run_task


@contextmanager
def record_outcome(data, accepted):
    """Add `data` to `accepted` if the block succeeds. Ignore a StratalifeError, and name the input in any other."""
    try:
        with suppress(StratalifeError):
            yield
            accepted.append(data)
    except Exception as error:
        error.add_note(f"The input was {data!r:.600}")
        raise


def run_if_small(recipe):
    run = make_run(recipe)
    if (run.world.cell_count or max(recipe.world.size) ** 2) < 20_000 and recipe.start.region < 150:
        run_task(compute_traits(recipe, run, simulate(run, 2)))


@pytest.mark.thorough
def test_fuzzed_patterns():
    accepted = []
    for data in mutations.generate_damaged(mutations.PATTERNS):
        with record_outcome(data, accepted):
            pattern = parse_pattern(data)
            if len(pattern.cells) < 10_000:
                run_if_small(start_from_pattern(recipe_from_pattern(pattern), pattern)[0])
    assert 0.05 < len(accepted) / mutations.ROUNDS < 0.95


@pytest.mark.thorough
def test_fuzzed_rules():
    accepted = []
    for data in mutations.generate_damaged(mutations.RULES):
        for dimensions in (2, 3):
            with record_outcome(data, accepted):
                rule = read_rule(data.decode(errors="replace"), dimensions)
                assert read_rule(rule.to_text(dimensions), dimensions) == rule
    assert 0.02 < len(accepted) / mutations.ROUNDS < 1.9


@pytest.mark.thorough
def test_fuzzed_recipes():
    accepted = []
    for text in mutations.generate_recipes():
        with record_outcome(text, accepted):
            recipe = read_recipe(text)
            assert not recipe.differences(read_recipe(format_preset("", recipe).encode().decode()))
            run_if_small(recipe)
    assert 0.05 < len(accepted) / mutations.ROUNDS < 1.9
