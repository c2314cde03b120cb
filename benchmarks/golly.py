"""The engine, with lineage and the five counts, against bgolly, which keeps no lineage."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from stratalife.engine.stepping import simulate
from stratalife.formats.patterns import load_pattern, save_pattern
from stratalife.recipe.importing import as_it_asks, find_pattern, pattern_at, starting_from
from stratalife.recipe.presets import load_recipe
from stratalife.recipe.running import run_of
from stratalife.recipe.schema import Recipe

from .timing import Row, compare


def against_golly(work: str, recipe: Recipe, generations: int, target: float | None) -> Row:
    run = run_of(recipe)
    with tempfile.TemporaryDirectory() as folder:
        save_pattern(pattern_at(run, simulate(run, 0), 0), Path(folder, "start.rle"))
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
            "The acorn on the open plane, 5,206 generations", starting_from(as_it_asks(acorn), acorn)[0], 5206, None
        ),
    ]
