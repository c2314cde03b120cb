"""One step of any rule on packed cells.

The cells lie in an array of words, whose first axis runs through the rows. The next cell along x is the next bit.
A step has no result for the outermost rows, so its planes are shorter than those that it is given.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from ..rules.neighbourhoods import OFFSETS_BY_DIMENSIONS, sort_offsets
from ..rules.rule import Rule
from ..rules.totalistic import TotalisticRule
from .bits import Table, Words, add, count_bits_read, look_up
from .squares import step_by_squares


def step_planes(rule: Rule, planes: Sequence[Words], before: Words, after: Words, strides: list[int]) -> list[Words]:
    """Return the next generation's planes, as `pack_states` has them.

    `before` and `after` have the living neighbours at x - 1 and x + 1. `strides` are the steps along y, and along z.
    """
    margin = sum(strides)
    length = len(before) - 2 * margin
    living, *decay = (plane[margin:][:length] for plane in planes)
    if isinstance(rule, TotalisticRule):
        next_living = _step_by_counts(rule, {-1: before, 0: planes[0], 1: after}, strides)
    else:
        next_living = step_by_squares(rule, before, after, strides[0])
    if not decay:
        return [next_living]
    is_decaying = reduce(np.bitwise_or, decay)
    next_living = next_living & ~is_decaying
    return [next_living, *_advance_decay(decay, is_decaying | living & ~next_living, rule.states - 2)]


def _step_by_counts(rule: TotalisticRule, by_x: dict[int, Words], strides: list[int]) -> Words:
    margin = sum(strides)
    length = len(by_x[0]) - 2 * margin
    offsets = sort_offsets(rule.neighbourhood)
    block = OFFSETS_BY_DIMENSIONS[len(strides) + 1]
    if len(rule.neighbourhood | {(0, 0, 0)}) == len(block):
        # The sum over a full block takes fewer passes as sums of three along each axis in turn.
        table = _tabulate_counts(rule, len(block), len(block) - len(offsets))
        # Bits of the sum that the rule never reads need not be worked out.
        highest = 2 ** max(count_bits_read(table) - 1, 1) - 1
        number = add([[plane] for plane in by_x.values()], 3)
        for axis, stride in enumerate(strides, 2):
            size = len(number[0]) - 2 * stride
            number = add(
                [[plane[step * stride :][:size] for plane in number] for step in range(3)], min(3**axis, highest)
            )
    else:
        table = _tabulate_counts(rule, len(offsets), 0)
        neighbours = [by_x[x][margin + y * strides[0] + z * strides[-1] :][:length] for x, y, z in offsets]
        number = add([[plane] for plane in neighbours], len(offsets))
    return look_up(table, [by_x[0][margin:][:length], *number])


def _advance_decay(ages: list[Words], is_ageing: Words, longest: int) -> list[Words]:
    """Add 1 to the age of the cells that decay or have just died, and empty those whose decay is over."""
    goes_on = look_up(_tabulate_unfinished(longest), ages)
    carry = is_ageing
    older = []
    for plane in ages:
        older.append((plane ^ carry) & goes_on)
        carry = plane & carry
    return older


@lru_cache(maxsize=8)
def _tabulate_unfinished(longest: int) -> Table:
    return tuple(age < longest if age <= longest else None for age in range(2 ** longest.bit_length()))


@lru_cache(maxsize=64)
def _tabulate_counts(rule: TotalisticRule, highest: int, own_share: int) -> Table:
    """Return whether a cell lives on, by whether it lives and then by a sum, to which it has added `own_share`."""
    table = []
    for total in range(2 ** highest.bit_length()):
        table.append(total in rule.birth if total <= highest - own_share else None)
        table.append(total - own_share in rule.survival if own_share <= total <= highest else None)
    return tuple(table)
