"""How time and memory grow with the world and the run."""

import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

from stratalife.engine.history import History
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.editing.change import create_figure

from .sphere import frame_near
from .timing import Row, compare, timed

# Births by chance keep the population steady, so that ten times the run has ten times the records.
_STEADY = load_recipe("life-2d").updated({"run.spontaneous": 0.01})


def counted(size: str, generations: int) -> Callable[..., History]:
    run = make_run(_STEADY.updated({"world.size": size}))

    def work(_: int = 0) -> History:
        history = simulate(run, generations)
        history.census(generations)
        return history

    return work


def memory(work: Callable[[], History]) -> tuple[float, float]:
    """The peak in megabytes, and the bytes for each record that stay."""
    work()
    tracemalloc.start()
    history = work()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6, kept / len(history.cell)


def growth() -> list[Row]:
    base, found = counted("128x128", 300), []
    peak, each = memory(base)
    for name, work in [("cells", counted("512x320", 300)), ("generations", counted("128x128", 3000))]:
        found.append(compare(f"Ten times the {name}: time", work, base, 12, rounds=5))
        found.append(Row(f"Ten times the {name}: memory", memory(work)[0], peak, 12, "MB"))
    return [*found, Row("A history in memory, for each record, with its links and counts", each, 40, 1, "B")]


def keyframed(history: History) -> None:
    """The usual way of add-ons: an object for each cell that ever lives, and a keyframe whenever it changes."""
    cube, objects, before = bpy.data.meshes.new("Cell"), {}, np.empty(0, int)
    cube.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [range(4)])
    for generation in range(history.last_generation + 1):
        alive = history.alive(generation)
        for cell in np.setxor1d(before, alive).tolist():
            if cell not in objects:
                objects[cell] = made = bpy.data.objects.new(str(cell), cube)
                made.location, made.scale = (cell % 100, cell // 100, 0), (0, 0, 0)
                made.keyframe_insert("scale", frame=generation - 1)
                bpy.context.collection.objects.link(made)
            objects[cell].scale = (not objects[cell].scale.x,) * 3
            objects[cell].keyframe_insert("scale", frame=generation)
        before = alive
    bpy.context.view_layer.update()


def playable() -> list[Row]:
    recipe = load_recipe("life-2d").updated({"world.size": 100, "run.generations": 200})
    run = make_run(recipe)

    def ours(_: int) -> None:
        create_figure(recipe)
        bpy.context.view_layer.update()

    # The first figure in a file builds the node trees. Ours goes first, before the file is full of objects.
    ours(0)
    whole, alone = timed(ours, 5), timed(lambda _: simulate(run, 200).census(200), 5)
    history = simulate(run, 200)
    baseline = timed(lambda _: keyframed(history), 1)
    return [
        Row("A playable scene of 100 x 100 cells and 200 generations", whole, baseline, 0.01),
        Row("Its run alone, with lineage and the five counts", alone, baseline, None),
    ]


def rendered_megabytes(*flags: str) -> float:
    script = (
        "import sys; from stratalife.cli import main; assert not main(sys.argv[1:]);"
        "from benchmarks.timing import read_peak_megabytes; print(read_peak_megabytes())"
    )
    with tempfile.TemporaryDirectory() as folder:
        quick = ["--resolution", "480x270", "--samples", "4", "-o", str(Path(folder, "large.png"))]
        output = subprocess.check_output([sys.executable, "-c", script, "render", *flags, *quick], text=True)
    return float(output.splitlines()[1])


def rows() -> list[Row]:
    rendered = rendered_megabytes("--size", "64", "--generations", "500")
    sphere = load_recipe()
    short, long = (
        create_figure(sphere.updated({"run.generations": last, "view.generations": 50})) for last in (200, 20_000)
    )
    large, usual = create_figure(sphere.updated({"world.size": 64, "run.generations": 500})), create_figure(sphere)
    found = [
        *growth(),
        compare("A frame of 50 generations out of 20,000", frame_near(long, 200), frame_near(short, 200), 1.5),
        compare("A frame of a sphere of size 64 at generation 500", frame_near(large, 500), frame_near(usual, 62), 3),
        Row("The same, rendered: peak memory", rendered, 4500, 1, "MB"),
    ]
    load_empty_scene()
    return found + playable()
