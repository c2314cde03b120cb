"""Rules that depend on which of a cell's neighbours live, and not only on how many: Hensel's and MAP rules."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product

import numpy as np

from ..arrays import Flags, gather
from . import hensel
from .neighbourhoods import MOORE_2D, PLANE_SUFFIXES, Neighbourhood, sort_offsets
from .rule import Rule, Surroundings
from .totalistic import TotalisticRule


@dataclass(frozen=True)
class NonTotalisticRule:
    """The arrangements in which an empty cell is born and a living cell survives. Make one with `make_rule`.

    An arrangement is a number with a bit for each living neighbour, in reading order.
    """

    birth: frozenset[int]
    survival: frozenset[int]
    neighbourhood: Neighbourhood = MOORE_2D
    states: int = 2
    range = 1

    @cached_property
    def min_parents(self) -> int:
        return min(map(int.bit_count, self.birth), default=1)

    @cached_property
    def is_isotropic(self) -> bool:
        """Whether it is the same when turned or mirrored."""
        return self.neighbourhood == MOORE_2D and all(map(hensel.is_isotropic, (self.birth, self.survival)))

    def find_next_living(self, surroundings: Surroundings) -> Flags:
        arrangements = surroundings.list_arrangements()
        birth, survival = self._tables
        # For bytes, this is several times faster than numpy's own look-up.
        next_living = np.frombuffer(bytearray(arrangements.data).translate(birth.tobytes()), bool)
        next_living[surroundings.living] = gather(survival, gather(arrangements, surroundings.living))
        return next_living

    def to_text(self, dimensions: int) -> str:
        if self.is_isotropic:
            birth, survival = map(hensel.write_letters, (self.birth, self.survival))
            return f"B{birth}/S{survival}" if self.states == 2 else f"{survival}/{birth}/{self.states}"
        bits = [
            arrangement in (self.survival if is_alive else self.birth)
            for is_alive, arrangement in list_map_entries(self.neighbourhood, self.states)
        ]
        encoded = base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")
        return f"MAP{encoded}" + (f"/{self.states}" if self.states > 2 else "")

    @cached_property
    def _tables(self) -> list[Flags]:
        return [np.isin(np.arange(256), list(each)) for each in (self.birth, self.survival)]


def make_rule(birth: frozenset[int], survival: frozenset[int], neighbourhood: Neighbourhood, states: int) -> Rule:
    """Return the rule with these arrangements. It is a totalistic one if counts alone can tell them."""
    rule = NonTotalisticRule(birth, survival, neighbourhood, states)
    counted = to_totalistic(rule)
    is_same = [list_arrangements(each, neighbourhood) for each in (counted.birth, counted.survival)] == [
        birth,
        survival,
    ]
    return counted if is_same else rule


def to_totalistic(rule: Rule) -> TotalisticRule:
    """Return the counts on which a cell is born or survives in at least one arrangement."""
    if isinstance(rule, TotalisticRule):
        return rule
    if not isinstance(rule, NonTotalisticRule):
        # A spread has no counts, and a wide rule has too many.
        return TotalisticRule(frozenset(), frozenset(), MOORE_2D, 2)
    birth, survival = (frozenset(map(int.bit_count, each)) for each in (rule.birth, rule.survival))
    return TotalisticRule(birth, survival, rule.neighbourhood, rule.states)


def find_mixed_counts(rule: Rule) -> tuple[set[int], set[int]]:
    """Return the counts on which birth depends on the arrangement, and those on which survival does."""
    if not isinstance(rule, NonTotalisticRule):
        return set(), set()
    everything = frozenset(range(2 ** len(rule.neighbourhood)))
    birth, survival = (
        set(map(int.bit_count, each)) & set(map(int.bit_count, everything - each))
        for each in (rule.birth, rule.survival)
    )
    return birth, survival


def apply_counts(rule: Rule, edited: TotalisticRule) -> Rule:
    """Return a rule with the edits that were made to `to_totalistic(rule)`. Other counts keep their arrangements.

    Arrangements belong to their neighbourhood, so an edit of that is ignored.
    """
    if not isinstance(rule, NonTotalisticRule):
        return edited
    if edited.neighbourhood != rule.neighbourhood:
        return rule
    before = to_totalistic(rule)
    birth, survival = (
        (kept & list_arrangements(new, rule.neighbourhood)) | list_arrangements(new - old, rule.neighbourhood)
        for kept, old, new in [
            (rule.birth, before.birth, edited.birth),
            (rule.survival, before.survival, edited.survival),
        ]
    )
    return make_rule(birth, survival, rule.neighbourhood, edited.states)


def list_arrangements(counts: Iterable[int], neighbourhood: Neighbourhood) -> frozenset[int]:
    wanted = set(counts)
    return frozenset(each for each in range(2 ** len(neighbourhood)) if each.bit_count() in wanted)


def list_map_entries(neighbourhood: Neighbourhood, states: int) -> list[tuple[bool, int]]:
    """Return, for each bit of a MAP rule, whether the cell lives and the arrangement of its neighbours.

    The bits count up through the cell and its neighbours in reading order, with the first as the highest digit.
    """
    block = sort_offsets(neighbourhood | {(0, 0, 0)})
    if neighbourhood == PLANE_SUFFIXES["H"] and states == 2:
        # Golly's two-state engines read these rows from the bottom up, and patterns depend on it.
        block.sort(key=lambda offset: (-offset[1], offset[0]))
    bits = {offset: 1 << bit for bit, offset in enumerate(sort_offsets(neighbourhood))}
    living_sets = (set(compress(block, digits)) for digits in product((0, 1), repeat=len(block)))
    return [((0, 0, 0) in living, sum(bits.get(offset, 0) for offset in living)) for living in living_sets]
