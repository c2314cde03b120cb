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
from typing import Literal

from ..session import SESSION


@contextmanager
def send_reports_to(path: Path) -> Iterator[None]:
    """Append the reports that are made inside the block to a file."""
    with path.open("a", encoding="utf-8") as SESSION.report_file:
        try:
            yield
        finally:
            SESSION.report_file = None


def write_report(event: Literal["progress", "warning", "error", "success"], **fields: str | float | None) -> None:
    """Write one report. Outside `send_reports_to`, do nothing."""
    if SESSION.report_file:
        SESSION.report_file.write(json.dumps({"event": event, **fields}) + "\n")
        SESSION.report_file.flush()
