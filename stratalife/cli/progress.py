"""Progress bars and messages on standard error, and muting Blender's standard output."""

import ctypes
import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import Self, TypeVar

from ..tasks import Task, run_task
from .reports import write_report

T = TypeVar("T")
_BAR_WIDTH = 24
_TERMINAL_INTERVAL_SECONDS = 0.1
_LOG_INTERVAL_SECONDS = 2


class ProgressBar:
    """A bar that redraws one line on a terminal, and adds a line every few seconds to a log."""

    def __init__(self, initial_share: float = 0) -> None:
        """`initial_share` was done by an earlier command, so it is left out when estimating the speed."""
        self._initial_share = initial_share
        self._is_terminal = sys.stderr.isatty()
        self._start_time = time.monotonic()
        self._last_draw_time = self._start_time
        self._line_width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._line_width and self._is_terminal:
            print(f"\r{' ' * self._line_width}\r", end="", file=sys.stderr, flush=True)

    def update(self, label: str, share: float) -> None:
        """Draw the bar and write a progress report, unless that was done a moment ago."""
        now = time.monotonic()
        interval = _TERMINAL_INTERVAL_SECONDS if self._is_terminal else _LOG_INTERVAL_SECONDS
        if now - self._last_draw_time < interval:
            return
        self._last_draw_time = now

        line = f"{label} [{'#' * round(share * _BAR_WIDTH):.<{_BAR_WIDTH}}] {share:4.0%}"
        seconds_left = None
        time_left = ""
        if share > self._initial_share:
            seconds_left = (now - self._start_time) * (1 - share) / (share - self._initial_share)
            time_left = f"{format_duration(seconds_left)} left"
            line += f"  {time_left}"

        # Spaces cover the last line, since Windows' old console prints the code that erases a line as text.
        text = f"\r{line.ljust(self._line_width)}" if self._is_terminal else f"{line}\n"
        print(text, end="", file=sys.stderr, flush=True)
        self._line_width = len(line)
        write_report("progress", label=label, share=share, seconds_left=seconds_left, time_left=time_left)


def run_with_progress_bar(task: Task[T]) -> T:
    with ProgressBar() as bar:
        return run_task(task, lambda progress: bar.update(progress.label, progress.done / progress.total))


def format_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    if minutes < 90:
        return f"{minutes} min"
    return f"{minutes // 60} h {minutes % 60} min"


def print_message(message: str) -> None:
    print(f"stratalife: {message}", file=sys.stderr)


def report_warning(message: str) -> None:
    """Print a warning, and write it as a report."""
    print_message(f"warning: {message}")
    write_report("warning", message=message)


def report_error(message: str) -> None:
    """Print the error that ends the command, and write it as a report."""
    print_message(message)
    write_report("error", message=message)


@contextmanager
def allow_any_text() -> Iterator[None]:
    """Let standard output and error take any name. What their encoding lacks is written as an escape.

    Windows gives redirected output a code page of a few languages, so there it is UTF-8 unless the user set one.
    """
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    with ExitStack() as stack:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stack.callback(stream.reconfigure, encoding=stream.encoding, errors=stream.errors)
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        yield


@contextmanager
def mute_blender() -> Iterator[None]:
    """Discard standard output, even from C. Blender prints a line for each step of a render, which buries the bar."""
    sys.stdout.flush()
    original_stdout = os.dup(1)
    try:
        with Path(os.devnull).open("w", encoding="utf-8", errors="replace") as devnull:
            os.dup2(devnull.fileno(), 1)
            with redirect_stdout(devnull):
                yield
    finally:
        # Text that is still in Python's or C's buffer would otherwise appear once the output is restored.
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(original_stdout, 1)
        os.close(original_stdout)
