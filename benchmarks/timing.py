"""Timing that benchmarks share. Every figure is a ratio to a baseline timed in the same run."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: float
    baseline: float
    target: float | None
    unit: str = "ms"


def timed(action: Callable[[int], object], rounds: int) -> float:
    """The median, in milliseconds."""
    return statistics.median(_milliseconds(action, number) for number in range(rounds))


def _milliseconds(action: Callable[[int], object], number: int) -> float:
    start = time.perf_counter()
    action(number)
    return 1000 * (time.perf_counter() - start)


def read_peak_megabytes() -> float:
    """The most memory that this process has held. `getrusage` would count that of the one that started it."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000


def compare(
    work: str,
    action: Callable[[int], object],
    baseline: Callable[[int], object],
    target: float | None,
    rounds: int = 31,
) -> Row:
    """Median times, taken in turns so that both sides meet the same noise. Each side gets the round's number."""
    times: tuple[list[float], list[float]] = ([], [])
    for number in range(rounds + 1):
        for side, taken in zip((action, baseline), times, strict=True):
            taken.append(_milliseconds(side, number))
    ours, theirs = (statistics.median(taken[1:]) for taken in times)
    return Row(work, ours, theirs, target)


def print_table(rows: list[Row]) -> None:
    print("| Work | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for work, ours, theirs, target, unit in rows:
        print(f"| {work} | {ours:,.1f} {unit} | {theirs:,.1f} {unit} | {ours / theirs:.3g} | {target or 'none'} |")
