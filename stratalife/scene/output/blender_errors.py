"""The failures of Blender's operators, as plain messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import StratalifeError


@contextmanager
def translate_blender_errors(failure: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise StratalifeError(f"{failure}: {extract_error_message(error)}") from None


def extract_error_message(error: Exception) -> str:
    """What a failed operator said. Of a traceback, the line that names the cause."""
    said = str(error).removeprefix("Error: ").strip()
    causes = re.findall(r"(?m)^\w+: (.*)$", said.partition("\nLocation: ")[0]) if "Traceback" in said else []
    return str(causes[-1]) if causes else said
