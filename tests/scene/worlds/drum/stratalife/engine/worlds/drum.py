"""The side of a drum: n rows of 3n cells, joined round it and open at both ends."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import NOWHERE
from .table import TableWorld


@dataclass(frozen=True)
class Drum(TableWorld):
    n: int

    def describe(self):
        return f"drum of size {self.n}"

    @cached_property
    def neighbour_table(self):
        row, column = np.indices((self.n, 3 * self.n)).reshape(2, -1)
        steps = [(up, right) for up in (-1, 0, 1) for right in (-1, 0, 1) if up or right]
        table = np.array([(row + up) * 3 * self.n + (column + right) % (3 * self.n) for up, right in steps])
        return np.where((table >= 0) & (table < len(row)), table, NOWHERE)

    @cached_property
    def centre_table(self):
        row, column = np.indices((self.n, 3 * self.n)).reshape(2, -1)
        angle = column * 2 * np.pi / (3 * self.n)
        return np.column_stack([np.cos(angle), np.sin(angle), (2 * row + 1) / self.n - 1])
