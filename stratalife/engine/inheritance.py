"""Passing values down from founders. A survivor keeps its value, and a newborn gets one from its parents."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..tasks import Progress, Task
from .arrays import NOWHERE, Floats, Ints, hash_integers
from .history import History

_LINKS_PER_BATCH = 200_000


class _GenerationLinks(NamedTuple):
    """The links into one generation, with its birth links arranged as a table."""

    survival_links: Ints
    """(n, 2) Rows of parent record and child record."""
    children: Ints
    """The records that were born."""
    parents: Ints
    """(max parents, children) Each column lists a child's parents, and is padded with NOWHERE."""


def inherit_by_blending(history: History, founder_values: Floats) -> Task[Floats]:
    """Return (records, k) values from the (founders, k) values. A newborn has the mean of its parents' values."""
    # NOWHERE is -1, so a missing parent reads the extra row of zeros at the end.
    values = np.zeros((len(history.cell) + 1, founder_values.shape[1]), np.float32)
    values[np.flatnonzero(history.is_founder)] = founder_values
    # The same memory with each row as one item, so that rows are copied whole.
    rows = values.view(np.dtype((np.void, values.strides[0]))).ravel()

    for links in _iterate_generations(history):
        if isinstance(links, Progress):
            yield links
            continue
        rows[links.survival_links[:, 1]] = rows.take(links.survival_links[:, 0])
        means = values.take(links.parents, axis=0).sum(axis=0)
        means /= (links.parents != NOWHERE).sum(axis=0, dtype=np.float32)[:, None]
        rows[links.children] = means.view(rows.dtype).ravel()
    return values[:-1]


def inherit_by_majority(history: History, founder_labels: Ints) -> Task[Ints]:
    """Return a label for each record from the founders' labels, which are 0 or more.

    A newborn has the label that most of its parents have. A hash of the child and the label breaks a tie, so that no
    direction and no family is favoured.
    """
    # NOWHERE is -1, so a missing parent reads the extra label of -1 at the end.
    labels = np.full(len(history.cell) + 1, -1, np.int32)
    labels[np.flatnonzero(history.is_founder)] = founder_labels

    for links in _iterate_generations(history):
        if isinstance(links, Progress):
            yield links
            continue
        labels[links.survival_links[:, 1]] = labels.take(links.survival_links[:, 0])
        parent_labels = labels.take(links.parents)
        votes = (parent_labels[:, None] == parent_labels).sum(axis=0, dtype=np.uint8) * (parent_labels >= 0)
        hashes = hash_integers(parent_labels.view(np.uint32) + hash_integers(number_records(history, links.children)))
        # From its high bits to its low, a rank holds the votes, the hash and the label. The highest rank wins.
        ranks = (votes.astype(np.int64) << 56) | ((hashes >> 8).astype(np.int64) << 32) | parent_labels.view(np.uint32)
        labels[links.children] = ranks.max(axis=0) & 0xFFFFFFFF
    return labels[:-1]


def number_records(history: History, records: Ints) -> Ints:
    """Return uint32 numbers for records that stay the same when earlier generations are let go."""
    return records.astype(np.uint32) + np.uint32(history.origin.dropped_records % 2**32)


def _iterate_generations(history: History) -> Iterator[_GenerationLinks | Progress]:
    """Yield the links into each generation in turn, and the progress after each batch of generations."""
    link_starts = history.link_starts
    is_survival = history.is_survival_link
    # One table is made for a batch of generations, because a numpy call on a small array costs as much as on a large.
    row_count = len(history.generations)
    start = 1
    while start < row_count:
        end = int(np.searchsorted(link_starts, link_starts[start] + _LINKS_PER_BATCH))
        end = min(max(end, start + 1), row_count)
        batch = slice(link_starts[start], link_starts[end])
        children, parents = _make_parent_table(history.links[batch].compress(~is_survival[batch], axis=0))

        boundaries = np.searchsorted(children, history.starts[start : end + 1]).tolist()
        for row, (low, high) in enumerate(pairwise(boundaries), start):
            if link_starts[row] == link_starts[row + 1]:
                continue
            generation = history.first_generation + row
            yield _GenerationLinks(history.survival_links_into(generation), children[low:high], parents[:, low:high])
        yield Progress("Inheriting", end, row_count)
        start = end


def _make_parent_table(birth_links: Ints) -> tuple[Ints, Ints]:
    """Return the sorted children, and a table with a column of parents for each, padded with NOWHERE."""
    parents, children = birth_links.take(np.argsort(birth_links[:, 1], kind="stable"), axis=0).T
    first_links = np.flatnonzero(np.diff(children, prepend=-1))
    parent_counts = np.diff(first_links, append=len(children))
    slots = np.arange(parent_counts.max(initial=1))[:, None]
    table = np.where(slots < parent_counts, parents.take(first_links + slots, mode="clip"), NOWHERE)
    return children[first_links], table
