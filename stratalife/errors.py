"""The one exception that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class StratalifeError(Exception):
    """A problem that the user can fix. The message names the cause and makes sense on its own."""


@contextmanager
def prefix_errors(source: object) -> Iterator[None]:
    """Start the message of any StratalifeError raised in the block with `source`, such as a file or a setting."""
    try:
        yield
    except StratalifeError as error:
        raise StratalifeError(f"{source}: {error}") from None
