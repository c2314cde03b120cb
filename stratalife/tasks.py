"""Long work as generators, so that whoever drives it can show progress and stop it."""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    label: str
    done: int
    total: int


Task = Generator[Progress, None, T]


def run_task(work: Task[T], report: Callable[[Progress], None] = lambda progress: None) -> T:
    """Drive the work to its end and return its result."""
    while True:
        try:
            report(next(work))
        except StopIteration as stop:
            result: T = stop.value
            return result


def as_subtask(work: Task[T], progress: Progress) -> Task[T]:
    """The same work, reported as one part of something larger."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield progress
