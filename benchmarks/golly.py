"""The engine, with lineage and the five counts or skipping ahead, against bgolly, which keeps no lineage."""

import shutil
import subprocess
import tempfile
import tracemalloc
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

BREEDER = Path("/usr/share/golly/Patterns/Life/Breeders/breeder.lif")
"""Where Debian's package puts it."""


def against_golly(work: str, recipe: Recipe, generations: int, target: float | None, first: int = 0) -> Row:
    run = make_run(recipe)
    with tempfile.TemporaryDirectory() as folder:
        save_pattern(generation_to_pattern(recipe, simulate(run, 0), 0), Path(folder, "start.rle"))
        algorithm = "Larger than Life" if run.step_settings.rule.range > 1 else "QuickLife"
        command = ["bgolly", "-q", "-q", "-a", algorithm, "-m", str(generations), "-o", "end.rle", "start.rle"]
        row = compare(
            work,
            lambda _: simulate(run, generations, first=first).census(generations),
            lambda _: subprocess.run(command, cwd=folder, check=True, capture_output=True),
            target,
            rounds=5,
        )
        alive = simulate(run, generations, first=first).alive(generations)
        assert len(load_pattern(Path(folder, "end.rle")).cells) == len(alive)
    return row


def skip_breeder() -> list[Row]:
    pattern = load_pattern(BREEDER)
    recipe, _ = start_from_pattern(recipe_from_pattern(pattern), pattern)
    row = against_golly("Golly's breeder, skipped to generation 3,000", recipe, 3000, 6, first=3000)
    tracemalloc.start()
    simulate(make_run(recipe), 3000, first=3000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return [row, Row("Its memory", peak / 1e6, 300, 1, "MB")]


def compare_with_conway() -> list[Row]:
    """The runs are too short to settle, since a cycle would be passed over."""

    def measure(work: str, soup: Recipe, generations: int, first: int) -> Row:
        hensel, conway = (make_run(soup.updated({"run.rule": rule})) for rule in ("B3/S23-q4z", "B3/S23"))
        return compare(
            work,
            lambda _: simulate(hensel, generations, first=first),
            lambda _: simulate(conway, generations, first=first),
            2,
            rounds=7,
        )

    wrapped = load_recipe("life-2d").updated({"world.size": 512})
    unbounded = wrapped.updated({"world.size": 256, "world.edges": "open"})
    return [
        measure("A Hensel rule on that soup, 100 generations", wrapped, 100, 0),
        measure("The same, skipped to generation 500", wrapped, 500, 500),
        measure("A Hensel rule on an open 256 x 256 soup, 100 generations", unbounded, 100, 0),
        measure("The same, skipped to generation 500", unbounded, 500, 500),
    ]


def rows() -> list[Row]:
    if not shutil.which("bgolly"):
        print("bgolly is not installed, so its rows are left out.")
        return []
    acorn = find_pattern("acorn")
    soup = load_recipe("life-2d").updated({"world.size": 512})
    bosco = soup.updated({"run.rule": "Bosco", "start.density": 0.45})
    return [
        against_golly("A wrapped 512 x 512 soup, 500 generations", soup, 500, 1),
        against_golly("The same, skipped to generation 5,000", soup, 5000, 0.25, first=5000),
        *compare_with_conway(),
        against_golly("Bosco's rule on a wrapped 512 x 512 soup, 100 generations", bosco, 100, 5),
        against_golly("The same, skipped to generation 1,000", bosco, 1000, 1, first=1000),
        *(skip_breeder() if BREEDER.exists() else []),
        against_golly(
            "The acorn on the open plane, 5,206 generations",
            start_from_pattern(recipe_from_pattern(acorn), acorn)[0],
            5206,
            None,
        ),
    ]
