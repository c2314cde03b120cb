"""Questions about who came from whom."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from .arrays import Flags, Ints
from .history import History
from .worlds.world import CellName

TraceMode = Literal["ancestors", "descendants", "shared"]


def trace_lineage(history: History, records: Sequence[int], mode: str) -> Flags:
    """(records,) A record counts among its own ancestors and its own descendants."""
    if mode == "ancestors" or not len(records):
        return history.ancestry(records)
    return find_descendants(history, records) if mode == "descendants" else find_shared_ancestry(history, records)


def find_descendants(history: History, records: Sequence[int]) -> Flags:
    lit = np.zeros(len(history.cell), bool)
    lit[list(records)] = True
    for generation in range(history.generation_of(min(records)) + 1, history.last + 1):
        parent, child = history.links_into(generation).T
        lit[child[lit[parent]]] = True
    return lit


def find_shared_ancestry(history: History, records: Sequence[int]) -> Flags:
    """What is in the ancestry of every one. Each has a bit, and one pass carries 64 of them."""
    shared = np.ones(len(history.cell), bool)
    for at in range(0, len(records), 64):
        some = list(records[at : at + 64])
        marks, bits = np.zeros(len(shared), np.uint64), np.uint64(1) << np.arange(len(some), dtype=np.uint64)
        np.bitwise_or.at(marks, some, bits)
        for generation in range(history.generation_of(max(some)), 0, -1):
            links = history.links_into(generation)
            parent, child = links.compress(marks.take(links[:, 1]) != 0, axis=0).T
            np.bitwise_or.at(marks, parent, marks.take(child))
        shared &= marks == bits.sum()
        if not shared.any():
            break
    return shared


def find_latest_generation(history: History, records: Flags) -> int | None:
    """The last generation that has one of these records."""
    return history.generation_of(len(records) - 1 - int(records[::-1].argmax())) if records.any() else None


class Portrait(NamedTuple):
    """What is known of one record."""

    cell: CellName
    generation: int
    born: int
    """The generation in which its life began."""
    age: int
    parents: list[CellName]
    """The cells that it was born of. A founder has none."""
    ancestors: int
    """The records that it can be traced back to, among them its own earlier ones."""
    founders: int
    """The founders in its ancestry."""


def describe_record(history: History, record: int) -> Portrait:
    first, ancestry, name = history.first_of_life(record), history.ancestry(record), history.world.get_cell_name
    generation, born = history.generation_of(record), history.generation_of(first)
    links = history.links_into(born)
    parents = [name(cell) for cell in np.sort(history.cell[links[links[:, 1] == first, 0]])]
    counts = int(ancestry.sum()) - 1, int((ancestry & history.founder).sum())
    return Portrait(name(history.cell[record]), generation, born, generation - born, parents, *counts)


def find_oldest_generations(history: History) -> Ints:
    """(records,) the earliest generation that each can be traced back to."""
    oldest = history.generation.copy()
    for generation in range(1, history.last + 1):
        parent, child = history.links_into(generation).T
        np.minimum.at(oldest, child, oldest[parent])
    return oldest


def compute_ages(history: History) -> Ints:
    """(records,) for how many generations each had lived already."""
    age = np.zeros(len(history.cell), np.int32)
    for generation in range(1, history.last + 1):
        parent, child = history.survival_links_into(generation).T
        age[child] = age.take(parent) + 1
    return age
