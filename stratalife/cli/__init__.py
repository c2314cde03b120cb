"""The command line, as `stratalife` and as `blender --command stratalife`."""

from collections.abc import Sequence

from ..errors import StratalifeError
from .arguments import make_parser
from .progress import print_message

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        arguments = make_parser().parse_args(argv)
        arguments.verb(arguments)
    except StratalifeError as error:
        print_message(str(error))
        return 2
    except MemoryError:
        print_message("There is not enough memory. Lower the number of generations or the world's size.")
        return 2
    except KeyboardInterrupt:
        return 130
    except SystemExit as stop:
        # argparse leaves this way after --help, which Blender would print as a traceback.
        return int(stop.code or 0)
    return 0
