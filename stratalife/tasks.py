"""Long computations are written as generators, so that the caller can show progress and cancel them."""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    label: str
    done: int
    total: int


Task = Generator[Progress, None, T]
"""A generator that yields its progress and returns its result."""


def run_task(task: Task[T], report: Callable[[Progress], None] = lambda progress: None) -> T:
    """Run the task to its end and return its result."""
    while True:
        try:
            report(next(task))
        except StopIteration as stop:
            result: T = stop.value
            return result


def as_subtask(task: Task[T], progress: Progress) -> Task[T]:
    """Run the task as one part of a larger one, yielding `progress` in place of the task's own."""
    while True:
        try:
            next(task)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield progress
