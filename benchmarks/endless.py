"""The 3D button left running, as Run computes it but with no window. This takes about ten minutes."""

import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import bpy

from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.spans import DEFAULT_BUDGET
from stratalife.scene.editing.change import create_figure
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.span_planning import compute_batch, count_capacity, move_span
from stratalife.scene.figure.figure import Figure

from .timing import Row

GENERATIONS = 10_000


def read_resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def add_batch(figure: Figure) -> float:
    """Return the longest time, in milliseconds, for which the batch could not have made way for a frame."""
    present = figure.last_generation - min(count_capacity(figure, DEFAULT_BUDGET) // 4, 12)
    times = [time.thread_time()]
    task = compute_batch(figure, range(present, present + 2), DEFAULT_BUDGET)
    try:
        while True:
            times.append(time.thread_time())
            next(task)
    except StopIteration as stop:
        move_span(figure, stop.value, is_running=True)
        show_generation(figure, present)
    times.append(time.thread_time())
    return 1000 * max(after - before for before, after in pairwise(times))


def rows() -> list[Row]:
    if sys.platform != "linux":
        print("Memory is read in Linux's way, so the rows of the endless run are left out.")
        return []
    figure = create_figure(load_recipe("life-3d"))
    pauses = []
    memory = []
    while figure.last_generation < GENERATIONS:
        pauses.append(add_batch(figure))
        memory.append(read_resident_megabytes())
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "endless.blend")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False, copy=True)
        file_size = path.stat().st_size / 1e6
    tenth = len(memory) // 10
    return [
        Row(f"`life-3d` left running for {GENERATIONS:,} generations: its longest pause", max(pauses), 250, 1),
        Row("Its memory in the last tenth, against the first", max(memory[-tenth:]), max(memory[:tenth]), 1.05, "MB"),
        Row("Its saved file", file_size, 60, 1, "MB"),
    ]
