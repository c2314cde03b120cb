"""The command line, as `stratalife` and as `blender --command stratalife`."""

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..errors import StratalifeError, send_warnings_to
from .arguments import make_parser
from .progress import allow_any_text, report_error, report_warning
from .reports import send_reports_to, write_report

__all__ = ["main", "run_and_exit", "send_reports_to"]


@allow_any_text()
def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        arguments = make_parser().parse_args(argv)
        with send_warnings_to(report_warning):
            arguments.verb(arguments)
    except StratalifeError as error:
        report_error(str(error))
        return 2
    except MemoryError:
        report_error("There is not enough memory. Lower the number of generations or the world's size.")
        return 2
    except KeyboardInterrupt:
        return 130
    except SystemExit as stop:
        # argparse raises this after --help, and Blender would print it as a traceback.
        return int(stop.code or 0)
    write_report("success")
    return 0


def run_and_exit(argv: Sequence[str] | None = None) -> NoReturn:
    """Run one command, and end the process with its status."""
    status = main(argv)
    bpy = sys.modules.get("bpy")
    if bpy and not bpy.app.binary_path and bpy.app.version < (4, 5):
        # Once glTF's add-on has run, Blender 4.2's module crashes as Python shuts down.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
