"""An open plane's cells as bits, in tiles that exist only where there are cells.

A row of a tile is the middle 48 bits of a word. With a margin from its neighbours, a tile can take 8 steps on its own,
since nothing travels more than a cell a generation. A tile sleeps while neither it nor a neighbour changes.
"""

from typing import Self

import numpy as np

from ...errors import StratalifeError
from ..arrays import NOWHERE, Ints, find_indices
from ..rules.rule import Rule
from ..worlds.automaton import Automaton
from .bits import ONE, Words, count_bits, pack_states, unpack_states
from .step import step_planes

PLANE_SIDE = 2**24
"""The side of an open plane, in cells. Nodes could not tell the positions of a larger one apart."""

_MARGIN = 8
_WIDTH = 48
_HEIGHT = 48
_COLUMNS = PLANE_SIDE // _WIDTH
_ROWS = PLANE_SIDE // _HEIGHT
_TILES_AT_ONCE = 256
"""So few that a step's planes stay in the processor's cache."""
_MIDDLE_BITS = np.uint64((2**_WIDTH - 1) << _MARGIN)
_BLOCK = np.array([x + y * _COLUMNS for y in (-1, 0, 1) for x in (-1, 0, 1)])
"""What to add to a tile's key to get those of the nine around it, in reading order."""


class PackedTiles(Automaton):
    stride = _MARGIN

    def __init__(self, rule: Rule, keys: Ints, planes: Words, changed_keys: Ints, last_count: int) -> None:
        """`keys` number the tiles row by row, and are sorted. `planes` is (planes, tiles, rows).

        `changed_keys` are those of the tiles that the last advance, of `last_count` steps, left different.
        """
        self._rule = rule
        self._keys = keys
        self._planes = planes
        self._changed_keys = changed_keys
        self._last_count = last_count

    @classmethod
    def from_cells(cls, rule: Rule, cells: Ints, states: Ints) -> Self:
        y, x = np.divmod(cells.astype(np.int64), PLANE_SIDE)
        keys, tiles = np.unique(y // _HEIGHT * _COLUMNS + x // _WIDTH, return_inverse=True)
        bits = (tiles * _HEIGHT + y % _HEIGHT) * 64 + x % _WIDTH + _MARGIN
        planes = pack_states(bits, states, len(keys) * _HEIGHT, rule.states)
        return cls(rule, keys, planes.reshape(len(planes), len(keys), _HEIGHT), keys, 0)

    def advance(self, count: int) -> Self:
        restless = self._changed_keys if count == self._last_count else self._keys
        awake = np.unique(restless[:, None] + _BLOCK)
        _check_inside(*np.divmod(awake, _COLUMNS))
        # NOWHERE is -1, so a missing tile reads the empty one that is added at the end.
        planes = np.concatenate([self._planes, np.zeros((len(self._planes), 1, _HEIGHT), np.uint64)], axis=1)
        blocks = find_indices(awake + _BLOCK[:, None], self._keys)

        results = np.empty((len(planes), len(awake), _HEIGHT), np.uint64)
        for start in range(0, len(awake), 8 * _TILES_AT_ONCE):
            batch = slice(start, start + 8 * _TILES_AT_ONCE)
            results[:, batch] = self._advance_tiles(_add_margins(planes, blocks[:, batch], count), count)
        has_changed = (results != planes[:, blocks[4]]).any(axis=(0, 2))

        is_asleep = find_indices(self._keys, awake) == NOWHERE
        is_occupied = results.any(axis=(0, 2))
        keys = np.concatenate([self._keys[is_asleep], awake[is_occupied]])
        order = keys.argsort(kind="stable")
        planes = np.concatenate([self._planes[:, is_asleep], results[:, is_occupied]], axis=1)
        return type(self)(self._rule, keys[order], planes.take(order, axis=1), awake[has_changed], count)

    def _advance_tiles(self, padded: Words, count: int) -> Words:
        """Take (planes, tiles, rows) with their margins, and return them later, without."""
        results = np.zeros((*padded.shape[:2], _HEIGHT), np.uint64)
        occupied = np.flatnonzero(padded.any(axis=(0, 2)))
        for start in range(0, len(occupied), _TILES_AT_ONCE):
            tiles = occupied[start : start + _TILES_AT_ONCE]
            # With the tiles along the last axis, each run of rows is one piece of memory.
            planes = [np.ascontiguousarray(plane[tiles].T).ravel() for plane in padded]
            for _ in range(count):
                planes = step_planes(self._rule, planes, planes[0] << ONE, planes[0] >> ONE, [len(tiles)])
            for result, plane in zip(results, planes, strict=True):
                result[tiles] = (plane & _MIDDLE_BITS).reshape(_HEIGHT, -1).T
        return results

    def list_cells(self) -> tuple[Ints, Ints]:
        bits, states = unpack_states(list(self._planes))
        tiles, rows = np.divmod(bits >> 6, _HEIGHT)
        tile_y, tile_x = np.divmod(self._keys[tiles], _COLUMNS)
        cells = (tile_y * _HEIGHT + rows) * PLANE_SIDE + tile_x * _WIDTH + (bits & 63) - _MARGIN
        order = cells.argsort()
        return cells[order], states[order]

    def count_living(self) -> int:
        return count_bits(self._planes[0])

    def count_newborn(self, earlier: Self) -> int:
        _, tiles, earlier_tiles = np.intersect1d(self._keys, earlier._keys, assume_unique=True, return_indices=True)
        return self.count_living() - count_bits(self._planes[0, tiles] & earlier._planes[0, earlier_tiles])

    def repeat_since(self, earlier: Self, times: int) -> Self | None:
        """Cells that have moved by whole tiles repeat too."""
        if not np.array_equal(self._planes, earlier._planes) or len(np.unique(self._keys - earlier._keys)) > 1:
            return None
        rows, columns = np.divmod(self._keys, _COLUMNS)
        earlier_rows, earlier_columns = np.divmod(earlier._keys, _COLUMNS)
        rows += (rows - earlier_rows) * times
        columns += (columns - earlier_columns) * times
        _check_inside(rows, columns)
        keys = rows * _COLUMNS + columns
        return type(self)(self._rule, keys, self._planes, keys, 0)


def _add_margins(planes: Words, blocks: Ints, count: int) -> Words:
    """Return the middle tile of each block of nine, with its neighbours' bits beside it and `count` rows of theirs."""
    width = np.uint64(_WIDTH)
    bands = []
    for (left, middle, right), rows in zip(
        blocks.reshape(3, 3, -1), [slice(-count, None), slice(None), slice(count)], strict=True
    ):
        band = planes[:, :, rows]
        bands.append(band[:, left] >> width | band[:, middle] | band[:, right] << width)
    return np.concatenate(bands, axis=2)


def _check_inside(rows: Ints, columns: Ints) -> None:
    if len(rows) and not (
        0 < rows.min() <= rows.max() < _ROWS - 1 and 0 < columns.min() <= columns.max() < _COLUMNS - 1
    ):
        raise StratalifeError(
            f"The pattern travels more than {PLANE_SIDE // 2:,} cells from the middle, where an open plane ends. "
            "Lower the number of generations."
        )
