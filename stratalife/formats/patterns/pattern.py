"""The Pattern class, and the errors and limits that all pattern readers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ...engine.worlds.edges import Bounds
from ...errors import StratalifeError

MAX_PATTERN_CELLS = 2**22
MAX_EXTENT = 2**22


class LineError(StratalifeError):
    """An error whose message begins with the number of the line at fault."""

    def __init__(self, line_number: int, cause: str) -> None:
        super().__init__(f"Line {line_number}: {cause[0].lower()}{cause[1:]}")
        self.cause = cause


@contextmanager
def blame_line(line_number: int) -> Iterator[None]:
    """Turn a StratalifeError in the block into a LineError for this line."""
    try:
        yield
    except StratalifeError as error:
        raise LineError(line_number, str(error)) from None


class Net(NamedTuple):
    """The world whose cells a pattern has laid flat."""

    kind: str
    cell_count: int
    size: str
    shape: str = ""


@dataclass(frozen=True, eq=False)
class Pattern:
    """Cells as a file describes them, before they are placed in a world."""

    cells: Ints
    """(n, 2) or (n, 3) coordinates. In two dimensions, y goes down."""
    states: Ints
    """(n,) each cell's state: 1 is alive, and higher states are decaying."""
    lines: Ints
    """(n,) the line of the file that each cell is on."""
    rule: str | None = None
    """The rule's text, which may end in bounds. It is not parsed here, since the user may choose another rule."""
    rule_line: int = 1
    bounds: Bounds | None = None
    """A volume's bounds. Only a plane's can be written in the rule."""
    warnings: tuple[str, ...] = ()
    generation: int = 0
    """The generation of its run that it was taken from, for the file's header."""
    net: Net | None = None
    prose_lines: tuple[int, ...] = ()
    """The numbers of the lines that its reader took for prose."""

    @classmethod
    def from_cells(
        cls, cells: Ints, states: Ints | int = 1, rule: str | None = None, bounds: Bounds | None = None
    ) -> "Pattern":
        """Return a pattern that does not come from a file."""
        return cls(cells, np.broadcast_to(states, len(cells)), np.ones(len(cells), int), rule, bounds=bounds)

    @property
    def dimensions(self) -> int:
        return int(self.cells.shape[1])

    @property
    def corner(self) -> Ints:
        """The lowest coordinate along each axis."""
        return self.cells.min(axis=0) if len(self.cells) else np.zeros(self.dimensions, int)

    @property
    def extent(self) -> Ints:
        """The size of the bounding box along each axis."""
        return self.cells.max(axis=0) + 1 - self.corner if len(self.cells) else np.zeros(self.dimensions, int)

    def with_warning(self, warning: str) -> "Pattern":
        return replace(self, warnings=(*self.warnings, warning))

    def centred(self) -> "Pattern":
        """Return a copy whose bounding box is centred on the origin."""
        return replace(self, cells=self.cells - self.corner - self.extent // 2)

    def turned(self, quarter_turns: int) -> "Pattern":
        """Return a centred copy that is rotated clockwise by this many quarter turns."""
        cells = self.cells.copy()
        for _ in range(quarter_turns % 4):
            cells[:, :2] = np.column_stack([-cells[:, 1], cells[:, 0]])
        return replace(self, cells=cells).centred()


def check_size(line_number: int, cell_count: int, extent: int) -> None:
    """Raise a LineError if a pattern has too many cells or is too wide."""
    if cell_count > MAX_PATTERN_CELLS:
        raise LineError(line_number, f"the pattern has more than the limit of {MAX_PATTERN_CELLS:,} cells.")
    if extent > MAX_EXTENT:
        raise LineError(line_number, f"the pattern reaches past the limit of {MAX_EXTENT:,} cells across.")


def parse_integer(digits: str) -> int:
    """Return the number, or 10**40 for a very long one, which `int` may refuse and which is past every limit."""
    return int(digits) if len(digits) < 40 else 10**40
