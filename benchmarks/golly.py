"""The engine, with lineage and the five counts, against bgolly, which keeps no lineage."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from stratalife.engine.stepping import simulate
from stratalife.formats.patterns.pattern_files import load_pattern, save_pattern
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.recipe.schema.recipe import Recipe
from stratalife.recipe.starts.patterns import (
    find_pattern,
    generation_to_pattern,
    recipe_from_pattern,
    start_from_pattern,
)

from .timing import Row, compare


def against_golly(work: str, recipe: Recipe, generations: int, target: float | None) -> Row:
    run = make_run(recipe)
    with tempfile.TemporaryDirectory() as folder:
        save_pattern(generation_to_pattern(run, simulate(run, 0), 0), Path(folder, "start.rle"))
        command = ["bgolly", "-q", "-q", "-m", str(generations), "-o", "end.rle", "start.rle"]
        row = compare(
            work,
            lambda _: simulate(run, generations).census(generations),
            lambda _: subprocess.run(command, cwd=folder, check=True, capture_output=True),
            target,
            rounds=5,
        )
        assert len(load_pattern(Path(folder, "end.rle")).cells) == simulate(run, generations).census(generations).alive
    return row


def rows() -> list[Row]:
    if not shutil.which("bgolly"):
        print("bgolly is not installed, so its rows are left out.")
        return []
    acorn = find_pattern("acorn")
    return [
        against_golly(
            "A wrapped 512 x 512 soup, 500 generations", load_recipe("life-2d").updated({"world.size": 512}), 500, 1.5
        ),
        against_golly(
            "The acorn on the open plane, 5,206 generations",
            start_from_pattern(recipe_from_pattern(acorn), acorn)[0],
            5206,
            None,
        ),
    ]
