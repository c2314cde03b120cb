"""Random draws that are the same on every machine and numpy version."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from .arrays import Flags, Floats, Ints


class Purpose(IntEnum):
    """What a draw is for; each purpose has its own stream. Stored runs depend on these numbers, so never change one."""

    START = 0
    SPONTANEOUS = 1
    NEXT_SEED = 2
    CLUMP_SHAPES = 3
    AUTOSPAWN = 4
    LOWER_LIMIT = 5
    UPPER_LIMIT = 6
    RULE_SEARCH = 7
    VERTEX_GROUP = 8
    SPREAD = 9
    EASE = 10
    INFLUENCE = 11


@dataclass(frozen=True)
class RandomDraws:
    """The draws of one generation. No draw depends on an earlier one, so a run can be continued."""

    seed: int
    generation: int

    def draw_bits(self, purpose: Purpose, count: int) -> NDArray[np.uint64]:
        """Return `count` random 64-bit numbers. Asking again for the same purpose returns the same numbers."""
        # numpy promises stable streams from its bit generators, but not from Generator's methods.
        return np.random.PCG64([self.seed, self.generation, int(purpose)]).random_raw(count)

    def toss_coins(self, purpose: Purpose, count: int, probability: float) -> Flags:
        """Return `count` flags, each true with this probability."""
        return self.draw_bits(purpose, count) >> np.uint64(11) < np.uint64(probability * 2**53)

    def draw_for(self, purpose: Purpose, *keys: Ints | int) -> Floats:
        """Return a number between 0 and 1 for each row of keys, such as cells. It does not depend on the other rows."""
        bits = _scramble(np.array([self.seed << 32 | int(purpose) << 25 | int(self.generation)], np.uint64))
        for key in keys:
            bits = _scramble(bits + np.asarray(key).astype(np.uint64))
        numbers: Floats = ((bits >> np.uint64(11)) + 0.5) / 2**53
        return numbers

    def choose_cells(self, purpose: Purpose, cells: Ints, count: int) -> Ints:
        """Return a sorted random sample of `count` cells, or all of them if there are no more than that."""
        if count >= len(cells):
            return cells
        order = np.argsort(self.draw_bits(purpose, len(cells)), kind="stable")
        return np.sort(cells[order[: max(count, 0)]])


def next_seed(seed: int) -> int:
    """Return a different seed. It is less than 1,000 higher, so that it stays short enough to write down."""
    return (seed + 1 + int(RandomDraws(seed, 0).draw_bits(Purpose.NEXT_SEED, 1)[0]) % 999) % 2**31


def _scramble(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finishing steps."""
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
