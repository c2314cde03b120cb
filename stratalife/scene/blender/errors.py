"""Turning the failures of Blender's operators into plain messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import StratalifeError


@contextmanager
def translate_blender_errors(prefix: str) -> Iterator[None]:
    """Turn an operator's RuntimeError into a StratalifeError whose message starts with `prefix`."""
    try:
        yield
    except RuntimeError as error:
        raise StratalifeError(f"{prefix}: {extract_error_message(error)}") from None


def extract_error_message(error: Exception) -> str:
    """Return a failed operator's message. If that is a traceback, return only the line that names the cause."""
    message = str(error).removeprefix("Error: ").strip()
    if "Traceback" not in message:
        return message
    causes: list[str] = re.findall(r"(?m)^\w+: (.*)$", message.partition("\nLocation: ")[0])
    return causes[-1] if causes else message
