"""Mesh attributes that only one world has."""

from typing import NamedTuple

from ...engine.arrays import Floats
from ...engine.history import History
from ...tasks import Task


class WorldAttributes(NamedTuple):
    """Arrays of vectors, by the attribute's name."""

    by_generation: dict[str, Floats] = {}
    by_record: dict[str, Floats] = {}


def compute_no_attributes(history: History) -> Task[WorldAttributes]:
    yield from ()
    return WorldAttributes()
