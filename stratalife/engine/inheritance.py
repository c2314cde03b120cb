"""Handing values down from founders. A survivor keeps its own, and a newborn takes its parents'."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..tasks import Progress, Task
from .arrays import NOWHERE, Floats, Ints
from .history import History

_LINKS_AT_ONCE = 200_000


class _Births(NamedTuple):
    survivors: Ints
    """(n, 2) survival links."""
    children: Ints
    parents: Ints
    """(most, children) A child that has fewer than the most has NOWHERE in the rest."""


def inherit_by_blending(history: History, of_founders: Floats) -> Task[Floats]:
    """(records, k) from (founders, k). A newborn has the mean of its parents' values."""
    # One more row, of zeros, is what a missing parent reads.
    values = np.zeros((len(history.cell) + 1, of_founders.shape[1]), np.float32)
    rows = values.view(np.dtype((np.void, values.strides[0]))).ravel()
    values[np.flatnonzero(history.founder)] = of_founders
    for step in _steps(history):
        if isinstance(step, Progress):
            yield step
            continue
        rows[step.survivors[:, 1]] = rows.take(step.survivors[:, 0])
        means = values.take(step.parents, axis=0).sum(axis=0)
        means /= (step.parents != NOWHERE).sum(axis=0, dtype=np.float32)[:, None]
        rows[step.children] = means.view(rows.dtype).ravel()
    return values[:-1]


def inherit_by_majority(history: History, of_founders: Ints) -> Task[Ints]:
    """(records,) from (founders,) labels from 0 up. A newborn has the label that most of its parents have.

    A tie goes by a number scrambled from the child and the label, which favours no side and no family.
    """
    labels = np.full(len(history.cell) + 1, -1, np.int32)
    labels[np.flatnonzero(history.founder)] = of_founders
    for step in _steps(history):
        if isinstance(step, Progress):
            yield step
            continue
        labels[step.survivors[:, 1]] = labels.take(step.survivors[:, 0])
        offered = labels.take(step.parents)
        votes = (offered[:, None] == offered).sum(axis=0, dtype=np.uint8) * (offered >= 0)
        luck = hash_integers(offered.view(np.uint32) + hash_integers(step.children.astype(np.uint32)))
        ranks = (votes.astype(np.int64) << 56) | (luck >> 8).astype(np.int64) << 32 | offered.view(np.uint32)
        labels[step.children] = ranks.max(axis=0) & 0xFFFFFFFF
    return labels[:-1]


def hash_integers(numbers: Ints) -> Ints:
    """For unsigned 32-bit numbers: the same on every machine, and unlike for numbers that are close."""
    mixed = numbers * np.uint32(0x9E3779B1)
    mixed ^= mixed >> np.uint32(15)
    mixed *= np.uint32(0x85EBCA77)
    return mixed


def _steps(history: History) -> Iterator[_Births | Progress]:
    """Each generation's links. They are tabled many generations at a time, since small arrays cost as much as large."""
    first, link_starts, survival = 1, history.link_starts, history.survival
    while first <= history.last:
        end = int(np.searchsorted(link_starts, link_starts[first] + _LINKS_AT_ONCE))
        end = min(max(end, first + 1), history.last + 1)
        span = slice(link_starts[first], link_starts[end])
        children, parents = _table(history.links[span].compress(~survival[span], axis=0))
        cuts = np.searchsorted(children, history.starts[first : end + 1]).tolist()
        for generation, low, high in zip(range(first, end), cuts, cuts[1:], strict=False):
            yield _Births(history.survival_links_into(generation), children[low:high], parents[:, low:high])
        first = end
        yield Progress("Inheriting", end, history.last + 1)


def _table(links: Ints) -> tuple[Ints, Ints]:
    parent, child = links.take(np.argsort(links[:, 1], kind="stable"), axis=0).T
    firsts = np.flatnonzero(np.diff(child, prepend=-1))
    counts = np.diff(firsts, append=len(child))
    slots = np.arange(counts.max(initial=1))[:, None]
    return child[firsts], np.where(slots < counts, parent.take(firsts + slots, mode="clip"), NOWHERE)
