"""Progress bars on standard error, and quiet on standard output."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Self, TypeVar

from ..tasks import Task, run_task

T = TypeVar("T")
_WIDTH = 24


class ProgressBar:
    """Redraws one line on a terminal. In a log it adds a line now and then."""

    def __init__(self, already: float = 0) -> None:
        self._already = already
        self._terminal = sys.stderr.isatty()
        self._started = self._drawn = time.monotonic()
        self._dirty = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._dirty and self._terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    def show(self, label: str, share: float) -> None:
        now = time.monotonic()
        if now - self._drawn < (0.1 if self._terminal else 2):
            return
        self._drawn, self._dirty = now, True
        line = f"{label} [{'#' * round(share * _WIDTH):.<{_WIDTH}}] {share:4.0%}"
        if share > self._already:
            line += f"  {format_duration((now - self._started) * (1 - share) / (share - self._already))} left"
        print(f"\r{line}\033[K" if self._terminal else f"{line}\n", end="", file=sys.stderr, flush=True)


def format_duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    return (
        f"{seconds:.0f} s"
        if seconds < 90
        else f"{minutes} min"
        if minutes < 90
        else f"{minutes // 60} h {minutes % 60} min"
    )


def print_message(message: str) -> None:
    print(f"stratalife: {message}", file=sys.stderr)


def run_with_progress_bar(work: Task[T]) -> T:
    with ProgressBar() as bar:
        return run_task(work, lambda progress: bar.show(progress.label, progress.done / progress.total))


@contextmanager
def mute_blender() -> Iterator[None]:
    """Blender writes a line to standard output for each step of a render, from C, which would bury the bar."""
    sys.stdout.flush()
    kept = os.dup(1)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            with redirect_stdout(nowhere):
                yield
    finally:
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)
