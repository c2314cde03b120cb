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

_report_file: TextIO | None = None


@contextmanager
def send_reports_to(path: Path) -> Iterator[None]:
    """Append the reports that are made inside the block to a file."""
    global _report_file
    with path.open("a", encoding="utf-8") as _report_file:
        try:
            yield
        finally:
            _report_file = None


def write_report(event: Literal["progress", "warning", "error", "success"], **fields: str | float | None) -> None:
    """Write one report. Outside `send_reports_to`, do nothing."""
    if _report_file:
        _report_file.write(json.dumps({"event": event, **fields}) + "\n")
        _report_file.flush()
