"""Queries on a history: the ancestors, descendants and ages of its records."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from .arrays import Flags, Ints
from .history import History
from .worlds.world import CellName

TraceMode = Literal["ancestors", "descendants", "shared"]


class Portrait(NamedTuple):
    """The facts about one living cell in one generation."""

    cell: CellName
    generation: int
    born: int
    """The generation in which its life began."""
    age: int
    parents: list[CellName]
    """The cells that it was born of. A founder has none."""
    ancestors: int
    """The number of records that it can be traced back to, including the earlier ones of its own life."""
    founders: int
    """The number of founders in its ancestry."""


def trace_lineage(history: History, records: Sequence[int], mode: str) -> Flags:
    """Return (records,) flags for these records' ancestors, descendants or shared ancestors, as the `TraceMode` says.

    A record counts among its own ancestors and its own descendants.
    """
    if mode == "ancestors" or not len(records):
        return history.trace_ancestry(records)
    if mode == "descendants":
        return find_descendants(history, records)
    return find_shared_ancestry(history, records)


def find_descendants(history: History, records: Sequence[int]) -> Flags:
    """Return (records,) flags for these records and all their descendants."""
    is_descendant = np.zeros(len(history.cell), bool)
    is_descendant[list(records)] = True
    for generation in range(history.generation_of(min(records)) + 1, history.last_generation + 1):
        parents, children = history.links_into(generation).T
        is_descendant[children[is_descendant[parents]]] = True
    return is_descendant


def find_shared_ancestry(history: History, records: Sequence[int]) -> Flags:
    """Return (records,) flags for the records that are in the ancestry of every one of these."""
    is_shared = np.ones(len(history.cell), bool)
    # Each record gets one bit of a mask that is passed up to its ancestors, so one pass traces 64 records.
    for start in range(0, len(records), 64):
        batch = list(records[start : start + 64])
        bits = np.uint64(1) << np.arange(len(batch), dtype=np.uint64)
        masks = np.zeros(len(is_shared), np.uint64)
        np.bitwise_or.at(masks, batch, bits)

        for generation in range(history.generation_of(max(batch)), history.first_generation, -1):
            links = history.links_into(generation)
            parents, children = links.compress(masks.take(links[:, 1]) != 0, axis=0).T
            np.bitwise_or.at(masks, parents, masks.take(children))

        is_shared &= masks == bits.sum()
        if not is_shared.any():
            break
    return is_shared


def find_latest_generation(history: History, flags: Flags) -> int | None:
    """Return the last generation that has a flagged record, or None if no record is flagged."""
    if not flags.any():
        return None
    last_record = len(flags) - 1 - int(flags[::-1].argmax())
    return history.generation_of(last_record)


def describe_record(history: History, record: int) -> Portrait:
    generation = history.generation_of(record)
    birth_record = history.find_birth_record(record)
    birth_generation = history.generation_of(birth_record)
    links = history.links_into(birth_generation)
    parent_records = links[links[:, 1] == birth_record, 0]
    ancestry = history.trace_ancestry(record)
    return Portrait(
        cell=history.world.get_cell_name(history.cell[record]),
        generation=generation,
        born=birth_generation,
        age=generation - birth_generation,
        parents=history.world.get_cell_names(np.sort(history.cell[parent_records])),
        ancestors=int(ancestry.sum()) - 1,
        founders=int((ancestry & history.is_founder).sum()),
    )


def find_oldest_generations(history: History) -> Ints:
    """Return for each record the earliest generation that it can be traced back to."""
    oldest = history.generation.copy()
    for generation in history.list_linked_generations():
        parents, children = history.links_into(generation).T
        np.minimum.at(oldest, children, oldest[parents])
    return oldest


def compute_ages(history: History, first_ages: Ints | int = 0) -> Ints:
    """Return for each record the number of generations since its life began, given those of the first generation."""
    ages = np.zeros(len(history.cell), np.int32)
    ages[: history.starts[1]] = first_ages
    for generation in history.list_linked_generations():
        parents, children = history.survival_links_into(generation).T
        ages[children] = ages.take(parents) + 1
    return ages


def number_lives(history: History) -> Ints:
    """Return for each record the number of its life. Lives are counted from 0, in the order in which they begin."""
    lives: Ints = history.is_newborn.cumsum(dtype=np.int32) - 1
    for generation in history.list_linked_generations():
        parents, children = history.survival_links_into(generation).T
        lives[children] = lives.take(parents)
    return lives
