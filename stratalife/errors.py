"""The one exception that users see, and warnings."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_warning_listener: ContextVar[Callable[[str], None] | None] = ContextVar("warning_listener", default=None)


class StratalifeError(Exception):
    """A problem that the user can fix. The message names the cause and makes sense on its own."""


@contextmanager
def prefix_errors(source: object) -> Iterator[None]:
    """Start the message of any StratalifeError raised in the block with `source`, such as a file or a setting."""
    try:
        yield
    except StratalifeError as error:
        raise StratalifeError(f"{source}: {error}") from None


def warn_user(message: str) -> None:
    """Tell the user of something that did not stop the work. In a script, it is an ordinary Python warning."""
    if listener := _warning_listener.get():
        listener(message)
    else:
        warnings.warn(message, stacklevel=2)


@contextmanager
def send_warnings_to(listener: Callable[[str], None]) -> Iterator[None]:
    token = _warning_listener.set(listener)
    try:
        yield
    finally:
        _warning_listener.reset(token)
