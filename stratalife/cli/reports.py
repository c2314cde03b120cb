"""Reports for a program that runs the command line, as the sidebar does: one JSON object to a line, in a file.

Each object's "event" says which other keys it has:

    progress  label, share (0 to 1), seconds_left (null until it can be estimated), time_left (the same in words)
    warning   message
    error     message
    success   no others

An error or a success is the last line. A command that is interrupted or crashes writes neither.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TextIO

_open_files: list[TextIO] = []
"""No context variable, since Blender reports a render's progress from another thread."""


@contextmanager
def send_reports_to(path: Path) -> Iterator[None]:
    """Append the reports that are made inside the block to a file."""
    with path.open("a", encoding="utf-8") as file:
        _open_files.append(file)
        try:
            yield
        finally:
            _open_files.remove(file)


def write_report(event: Literal["progress", "warning", "error", "success"], **fields: str | float | None) -> None:
    """Write one report. Outside `send_reports_to`, do nothing."""
    for file in _open_files:
        file.write(json.dumps({"event": event, **fields}) + "\n")
        file.flush()
