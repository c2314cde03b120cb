"""Arithmetic on many small numbers at once.

A number is a list of planes, lowest bit first. Each plane has a bit for each cell.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints

Words = NDArray[np.uint64]
Table = tuple[bool | None, ...]
"""A value for each number, with None for those that cannot occur. Its length is a power of two."""

ONE = np.uint64(1)
LAST_BIT = np.uint64(63)


def add(numbers: Sequence[Sequence[Words]], highest: int) -> list[Words]:
    """Return the sum of some numbers, in as many bits as `highest` takes."""
    columns = [[plane for plane in column if plane is not None] for column in zip_longest(*numbers)]
    width = highest.bit_length()
    columns += [[] for _ in range(width + 1 - len(columns))]
    for bit, column in enumerate(columns[:width]):
        while len(column) > 1:
            first = column.pop()
            second = column.pop()
            total = first ^ second
            if bit < width - 1:
                carry = first & second
                if column:
                    third = column.pop()
                    carry |= total & third
                    total ^= third
                columns[bit + 1].append(carry)
            column.append(total)
    return [column[0] for column in columns[:width]]


_OPERATIONS: dict[str, Callable[[Words, Words, Words], Words]] = {
    "copy": lambda plane, low, high: plane,
    "not": lambda plane, low, high: ~plane,
    "and": lambda plane, low, high: plane & high,
    "and not": lambda plane, low, high: ~plane & low,
    "or": lambda plane, low, high: plane | low,
    "or not": lambda plane, low, high: ~plane | high,
    "choose": lambda plane, low, high: (low ^ high) & plane ^ low,
}
_FALSE = 0
_TRUE = 1


def look_up(table: Table, number: Sequence[Words]) -> Words:
    """Return a plane with the table's value for each cell's number."""
    program, result = _compile_table(table)
    if result in (_FALSE, _TRUE):
        return np.full_like(number[0], 2**64 - 1 if result else 0)
    # No operation reads the two constants, so any plane can stand in for them.
    values = [number[0], number[0]]
    for operation, bit, low, high in program:
        values.append(_OPERATIONS[operation](number[bit], values[low], values[high]))
    return values[result]


@lru_cache(maxsize=64)
def count_bits_read(table: Table) -> int:
    """Return how many of a number's lowest bits `look_up` needs."""
    program, _ = _compile_table(table)
    return max((bit + 1 for _, bit, _, _ in program), default=0)


@lru_cache(maxsize=64)
def _compile_table(table: Table) -> tuple[list[tuple[str, int, int, int]], int]:
    """Return a table as a decision diagram, and the index of its root.

    Each node chooses by one bit between two earlier values. The values 0 and 1 are the constants, and nodes follow.
    """
    program: list[tuple[str, int, int, int]] = []
    known: dict[Table, int] = {}

    def compile_part(part: Table) -> int:
        if not (True in part and False in part):
            return _TRUE if True in part else _FALSE
        if part not in known:
            half = len(part) // 2
            pairs = list(zip(part[:half], part[half:], strict=True))
            if all(None in pair or pair[0] == pair[1] for pair in pairs):
                known[part] = compile_part(tuple(high if low is None else low for low, high in pairs))
            else:
                low = compile_part(part[:half])
                high = compile_part(part[half:])
                program.append((_choose_operation(low, high), half.bit_length() - 1, low, high))
                known[part] = len(program) + 1
        return known[part]

    return program, compile_part(table)


def _choose_operation(low: int, high: int) -> str:
    if low == _FALSE:
        return "copy" if high == _TRUE else "and"
    if low == _TRUE:
        return "not" if high == _FALSE else "or not"
    return {_FALSE: "and not", _TRUE: "or"}.get(high, "choose")


def count_bits(words: Words) -> int:
    return int(np.count_nonzero(unpack(words)))


def unpack(words: Words) -> NDArray[np.uint8]:
    """Return a flat array with a byte for each bit, lowest first."""
    return np.unpackbits(words.astype("<u8", order="C", copy=False).view(np.uint8), bitorder="little")


def pack_states(places: Ints, states: Ints, word_count: int, state_count: int) -> Words:
    """Return (planes, words): the living cells, and then the bits of how long each other cell has been decaying."""
    planes = np.zeros((1 + (state_count - 2).bit_length(), word_count), np.uint64)
    for index, plane in enumerate(planes):
        bits = np.zeros(64 * word_count, np.uint8)
        bits[places] = (states - 1) >> (index - 1) & 1 if index else states == 1
        plane[:] = np.packbits(bits, bitorder="little").view("<u8")
    return planes


def unpack_states(planes: Sequence[Words]) -> tuple[Ints, Ints]:
    """Undo `pack_states`: return the places that are not empty, and their states."""
    (places,) = unpack(np.bitwise_or.reduce(planes)).view(bool).nonzero()
    states = np.ones(len(places), int)
    for bit, plane in enumerate(planes[1:]):
        states += unpack(plane)[places].astype(int) << bit
    return places, states
