"""Wide rules on the sphere and on surfaces, where a cell's neighbours are those within so many steps."""

from typing import NamedTuple

import numpy as np

from ...errors import StratalifeError
from ..arrays import NOWHERE, Floats, Ints, gather, hash_integers
from ..rules.rule import Rule, Surroundings
from ..rules.wide import PARENTS
from ..worlds.population import Population, StepResult

MAX_ENTRIES = 2**26
_CELLS_AT_ONCE = 2048
_END = np.iinfo(np.int32).max


class WideTable(NamedTuple):
    neighbours: Ints
    """(most neighbours, cells) from the nearest on, and padded with NOWHERE."""
    sizes: Ints
    """(cells,) how many each has."""


def make_wide_table(neighbour_table: Ints, centres: Floats, steps: int) -> WideTable:
    count = len(centres)
    # NOWHERE reads the row that is added.
    touching = np.vstack([neighbour_table.T, np.full(len(neighbour_table), NOWHERE)]).astype(np.int32)
    width = np.linalg.norm(centres[touching[:-1, 0]] - centres, axis=1).mean() or 1
    parts = []
    for cells in np.array_split(np.arange(count, dtype=np.int32), count // _CELLS_AT_ONCE + 1):
        near = _list_within(touching, cells, steps)
        check_entries(near.shape[1] * count, steps)
        parts.append(_sort_by_distance(centres / width, cells, near))
    table = np.full((max(part.shape[1] for part in parts), count), NOWHERE, np.int32)
    start = 0
    for part in parts:
        table[: part.shape[1], start : start + len(part)] = part.T
        start += len(part)
    return WideTable(table, (table != NOWHERE).sum(axis=0))


def check_entries(count: int, steps: int) -> None:
    if count > MAX_ENTRIES:
        raise StratalifeError(
            f"At range {steps} the cells would have about {count:,} neighbours in all, and the limit is "
            f"{MAX_ENTRIES:,}. Use fewer cells, or a lower range."
        )


def _list_within(touching: Ints, cells: Ints, steps: int) -> Ints:
    """Return a row for each cell with the others that it reaches, padded with NOWHERE."""
    known = ring = cells[:, None]
    for _ in range(steps):
        # Each is doubled, and one that has just been reached is odd. So after a sort, a known cell comes first.
        marks = np.hstack([known * 2, touching[ring].reshape(len(cells), -1) * 2 + 1])
        marks.sort(axis=1)
        found = marks >> 1
        is_new = (marks & 1 == 1) & (np.diff(found, prepend=NOWHERE) != 0)
        ring = np.sort(np.where(is_new, found, _END), axis=1)[:, : is_new.sum(axis=1).max()]
        ring[ring == _END] = NOWHERE
        known = np.hstack([known, ring])
    return known[:, 1:]


def _sort_by_distance(centres: Floats, cells: Ints, near: Ints) -> Ints:
    """Neighbours that are equally near, but for rounding, draw lots."""
    distances = sum((axis[near] - axis[cells, None]) ** 2 for axis in centres.T)
    lots = hash_integers(hash_integers(near.astype(np.uint32)) + hash_integers(cells.astype(np.uint32))[:, None])
    keys = np.where(near == NOWHERE, 2**62, np.rint(np.asarray(distances) * 61.8).astype(np.int64) << 32 | lots)
    order = keys.argsort(axis=1)[:, : (near != NOWHERE).sum(axis=1).max()]
    return np.take_along_axis(near, order, axis=1)


class WideTablePopulation(Population):
    """Counts are scaled to what they would be in a neighbourhood of `flat_size` cells."""

    def __init__(self, table: WideTable, flat_size: int, cells: Ints) -> None:
        self._table = table
        self._flat_size = flat_size
        self._cells = cells
        self._living = np.zeros(len(table.sizes) + 1, np.uint8)
        self._living[cells] = 1

    @property
    def cells(self) -> Ints:
        return self._cells

    def step(self, rule: Rule) -> StepResult:
        neighbours, sizes = self._table
        counts = np.zeros(len(sizes), np.uint16)
        for row in neighbours:
            counts += gather(self._living, row)
        scaled = (counts.astype(int) * (2 * self._flat_size) + sizes) // (2 * sizes).clip(1)
        living = rule.find_next_living(Surroundings(self._cells, lambda: scaled, lambda: scaled))
        cells = np.flatnonzero(living).astype(np.int32)
        following = WideTablePopulation(self._table, self._flat_size, cells)
        return StepResult(following, living[self._cells], self._living[cells].view(bool))

    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        near = self._table.neighbours.take(places, axis=1).T
        is_living = gather(self._living, near)
        children, slots = np.nonzero(is_living & (is_living.cumsum(axis=1, dtype=np.uint16) <= PARENTS))
        return children, self._cells.searchsorted(near[children, slots])
