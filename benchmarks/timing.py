"""Timing that benchmarks share. Every figure is a ratio to a baseline timed in the same run."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    milliseconds: float
    baseline: float
    target: float | None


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
            start = time.perf_counter()
            side(number)
            taken.append(1000 * (time.perf_counter() - start))
    ours, theirs = (statistics.median(taken[1:]) for taken in times)
    return Row(work, ours, theirs, target)


def print_table(rows: list[Row]) -> None:
    print("| Work | Time | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    for work, ours, theirs, target in rows:
        print(f"| {work} | {ours:.1f} ms | {theirs:.1f} ms | {ours / theirs:.3g} | {target or 'none'} |")
