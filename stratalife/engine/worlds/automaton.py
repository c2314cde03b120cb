"""Cells under one rule, in the form that goes on fastest when no history is kept."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Self

import numpy as np

from ..arrays import Ints, set_difference
from ..rules.rule import Rule
from .population import Population

if TYPE_CHECKING:
    from .world import World


class Automaton(ABC):
    """It never changes: `advance` returns another."""

    stride = 16
    """The most steps that `advance` takes at once."""

    @abstractmethod
    def advance(self, count: int) -> Self: ...

    @abstractmethod
    def list_cells(self) -> tuple[Ints, Ints]:
        """Return the cells that are not empty, sorted, and their states: 1 for the living, and then those of decay."""

    @abstractmethod
    def count_living(self) -> int: ...

    @abstractmethod
    def count_newborn(self, earlier: Self) -> int:
        """Return how many cells live now that did not in an earlier generation."""

    @abstractmethod
    def repeat_since(self, earlier: Self, times: int) -> Self | None:
        """If the cells repeat those of an earlier generation, return them after so many more such periods."""


class PopulationAutomaton(Automaton):
    """Steps a world's own `Population`, so it suits every world and rule."""

    def __init__(self, world: World, rule: Rule, population: Population, deaths: tuple[Ints, ...]) -> None:
        """`deaths` has the decaying cells of each state, from 2 up."""
        self._world = world
        self._rule = rule
        self._population = population
        self._deaths = deaths

    @classmethod
    def from_cells(cls, world: World, rule: Rule, cells: Ints, states: Ints) -> Self:
        deaths = tuple(cells[states == state] for state in range(2, rule.states))
        return cls(world, rule, world.populate(rule, cells[states == 1]), deaths)

    def advance(self, count: int) -> Self:
        population = self._population
        deaths = self._deaths
        for _ in range(count):
            previous = population
            population, survives, _ = previous.step(self._rule)
            if deaths:
                decaying = np.sort(np.concatenate(deaths), kind="stable")
                population = self._world.populate(self._rule, set_difference(population.cells, decaying))
                deaths = (previous.cells[~survives], *deaths[:-1])
        return type(self)(self._world, self._rule, population, deaths)

    def list_cells(self) -> tuple[Ints, Ints]:
        sets = [self._population.cells, *self._deaths]
        cells = np.concatenate(sets)
        order = cells.argsort(kind="stable")
        return cells[order], np.repeat(np.arange(1, len(sets) + 1), list(map(len, sets)))[order]

    def count_living(self) -> int:
        return len(self._population)

    def count_newborn(self, earlier: Self) -> int:
        return len(set_difference(self._population.cells, earlier._population.cells))

    def repeat_since(self, earlier: Self, times: int) -> Self | None:
        is_same = np.array_equal(self._population.places, earlier._population.places)
        return self if is_same and all(map(np.array_equal, self._deaths, earlier._deaths)) else None
