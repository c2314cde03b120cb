"""A pattern as its file gives it, and what the readers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from ...engine.arrays import Ints
from ...engine.worlds.edges import Bounds
from ...errors import StratalifeError

MAX_PATTERN_CELLS = 2**22
MAX_EXTENT = 2**22


class LineError(StratalifeError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Line {line}: {cause[0].lower()}{cause[1:]}")
        self.cause = cause


@contextmanager
def blame_line(line: int) -> Iterator[None]:
    try:
        yield
    except StratalifeError as error:
        raise LineError(line, str(error)) from None


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: Ints
    """(n, 2) or (n, 3) coordinates. In two dimensions, y goes down."""
    states: Ints
    """(n,) 1 is alive, and more is decaying."""
    lines: Ints
    """(n,) the line of the file that each cell is on."""
    rule: str | None = None
    """Unread, since the user may ask for another. It may end in bounds."""
    rule_line: int = 1
    bounds: Bounds | None = None
    """Those of a volume, which has no suffix for them."""
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, cells: Ints, states: Ints | int = 1, rule: str | None = None, bounds: Bounds | None = None
    ) -> "Pattern":
        return cls(cells, np.broadcast_to(states, len(cells)), np.ones(len(cells), int), rule, bounds=bounds)

    @property
    def dimensions(self) -> int:
        return int(self.cells.shape[1])

    @property
    def corner(self) -> Ints:
        return self.cells.min(axis=0) if len(self.cells) else np.zeros(self.dimensions, int)

    @property
    def extent(self) -> Ints:
        return self.cells.max(axis=0) + 1 - self.corner if len(self.cells) else np.zeros(self.dimensions, int)

    def centred(self) -> "Pattern":
        return replace(self, cells=self.cells - self.corner - self.extent // 2)

    def turned(self, quarters: int) -> "Pattern":
        """Clockwise, about the middle."""
        cells = self.cells.copy()
        for _ in range(quarters % 4):
            cells[:, 0], cells[:, 1] = -cells[:, 1], cells[:, 0].copy()
        return replace(self, cells=cells).centred()


def check_size(line: int, cells: int, extent: int) -> None:
    if cells > MAX_PATTERN_CELLS:
        raise LineError(line, f"the pattern has more than the limit of {MAX_PATTERN_CELLS:,} cells.")
    if extent > MAX_EXTENT:
        raise LineError(line, f"the pattern reaches past the limit of {MAX_EXTENT:,} cells across.")


def parse_integer(digits: str) -> int:
    """Python refuses to read very long numbers, and all of them are past every limit."""
    return int(digits) if len(digits) < 40 else 10**40
