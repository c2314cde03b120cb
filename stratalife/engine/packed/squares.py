"""One step of any rule on a packed plane, by looking up each square of 4 x 4 cells for the 2 x 2 in its middle.

As bitwise operations, a Hensel rule would take up to ten times as many as Conway's. This costs the same for every rule.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import gather
from ..rules.neighbourhoods import sort_offsets
from ..rules.rule import Rule, Surroundings, pack_arrangements
from .bits import Words

_PAIRS = np.uint64(0x3333333333333333)
_NIBBLES = np.uint64(0x0F0F0F0F0F0F0F0F)
_TWO = np.uint64(2)
_FOUR = np.uint64(4)


def step_by_squares(rule: Rule, before: Words, after: Words, stride: int) -> Words:
    """Return the next living cells of all rows but the first and the last. A row has `stride` words."""
    row_count = len(before) // stride
    pair_count = (row_count + 1) // 2
    # By shift, even or odd row, pair of rows and word. Two bits of `before` and two of `after` are four cells in a row.
    rows = np.zeros((2, 2, pair_count, stride), np.uint64)
    for shifted, source in zip(rows, (before, after), strict=True):
        shifted[0] = source.reshape(row_count, stride)[::2]
        shifted[1, : row_count // 2] = source.reshape(row_count, stride)[1::2]
    _interleave(rows[0], rows[1], _TWO, _PAIRS)
    _interleave(rows[:, 0], rows[:, 1], _FOUR, _NIBBLES)

    # Each byte is now two rows of four cells.
    halves = rows.view(np.uint8).reshape(4, -1)
    squares = halves[:, 8 * stride :].astype(np.uint16)
    squares <<= 8
    squares |= halves[:, : -8 * stride]
    results = gather(_tabulate_squares(rule), squares).view(np.uint64).reshape(2, 2, -1)

    merged = results[1] << _TWO
    merged |= results[0]
    _interleave(merged[0], merged[1], _FOUR, _NIBBLES)
    living: Words = merged.reshape(2, -1, stride).transpose(1, 0, 2).ravel()
    return living[: (row_count - 2) * stride]


def _interleave(first: Words, second: Words, width: np.uint64, mask: np.uint64) -> None:
    """Swap groups of bits in place, so that `first` has the even groups of both and `second` the odd ones."""
    swapped = first >> width
    swapped ^= second
    swapped &= mask
    second ^= swapped
    swapped <<= width
    first ^= swapped


@lru_cache(maxsize=8)
def _tabulate_squares(rule: Rule) -> NDArray[np.uint8]:
    """Return each square's next middle cells. Both the square and the result have four bits for each row."""
    squares = np.arange(2**16)
    cells = [[(squares >> (4 * y + x) & 1).astype(np.uint8) for x in range(4)] for y in range(4)]

    def step_cell(x: int, y: int) -> NDArray[np.uint8]:
        neighbours = [cells[y + down][x + right] for right, down, _ in sort_offsets(rule.neighbourhood)]
        surroundings = Surroundings(
            np.flatnonzero(cells[y][x]),
            lambda: np.sum(neighbours, axis=0),
            lambda: pack_arrangements(neighbours, 2**16),
        )
        return rule.find_next_living(surroundings).view(np.uint8)

    return (step_cell(1, 1) | step_cell(2, 1) << 1 | step_cell(1, 2) << 4 | step_cell(2, 2) << 5).astype(np.uint8)
