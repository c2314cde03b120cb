"""Counting each cell's neighbours in an array, at a cost that grows no faster than the range on a plane."""

from functools import lru_cache

import numpy as np

from ..arrays import Flags, Ints
from ..rules.wide import WideRule


def count_neighbours(padded: Flags, rule: WideRule) -> Ints:
    """`padded` has a margin of the rule's range on every side, which the result lacks."""
    reach = rule.range
    dtype = np.min_scalar_type(rule.size + 1)
    sides = [side - 2 * reach for side in padded.shape]
    counts: Ints = padded.view(np.uint8)
    if rule.shape == "M":
        middle = counts[tuple(slice(reach, reach + side) for side in sides)]
        for axis in range(padded.ndim):
            most = (2 * reach + 1) ** (axis + 1)
            counts = _sum_windows(counts.astype(np.min_scalar_type(most), copy=False), axis, 2 * reach + 1)
        return counts - middle
    # These sums may run over, but their differences are right.
    sums = np.zeros((*padded.shape[:-1], padded.shape[-1] + 1), dtype)
    np.cumsum(counts, axis=-1, dtype=dtype, out=sums[..., 1:])
    counts = np.zeros(sides, dtype)
    for *row, first, last in (list_rows(rule) + reach).tolist():
        rows = sums[tuple(slice(start, start + side) for start, side in zip(row, sides, strict=False))]
        counts += rows[..., last + 1 : last + 1 + sides[-1]]
        counts -= rows[..., first : first + sides[-1]]
    return counts


@lru_cache(maxsize=8)
def list_rows(rule: WideRule) -> Ints:
    """Return each unbroken row of neighbours: its offset along the other axes, and its first and last x."""
    changes = np.diff(rule.mask.astype(np.int8), prepend=0, append=0)
    rows: Ints = np.column_stack([np.argwhere(changes > 0), np.argwhere(changes < 0)[:, -1] - 1]) - rule.range
    return rows


def _sum_windows(values: Ints, axis: int, width: int) -> Ints:
    """Return the sums of so many values in a row, put together from sums of 1, 2, 4 and so on."""
    values = values.swapaxes(0, axis)
    count = len(values) - width + 1
    total = values[:count]
    start = span = 1
    while 2 * span <= width:
        values = values[:-span] + values[span:]
        span *= 2
        if width & span:
            total = total + values[start : start + count]
            start += span
    return total.swapaxes(0, axis)
