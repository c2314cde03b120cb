"""The one exception that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class StratalifeError(Exception):
    """Something that the user can put right. The message names the cause and stands alone."""


@contextmanager
def prefix_errors(source: object) -> Iterator[None]:
    """Errors in the block say which file or setting they are about."""
    try:
        yield
    except StratalifeError as error:
        raise StratalifeError(f"{source}: {error}") from None
