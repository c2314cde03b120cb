"""What the engine asks of a world."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...errors import StratalifeError
from ..arrays import NOWHERE, Floats, Ints
from ..rules.rule import Rule
from ..rules.totalistic import CONWAY, SLOW_GROWTH
from ..rules.wide import WideRule
from .automaton import Automaton, PopulationAutomaton
from .edges import Bounds
from .population import Population

CellName = int | tuple[int, ...]
"""What users call a cell: its number, or on a plane or in a volume its coordinates."""
Shift = tuple[int, ...]


class World(ABC):
    """The cells and who neighbours whom. A cell is a number."""

    dtype: ClassVar[type[np.signedinteger[Any]]] = np.int32
    fixed_neighbours: ClassVar[str | None] = None
    """If a rule cannot choose its neighbourhood here, a clause that says what the neighbours are."""
    has_coordinates: ClassVar[bool] = False
    outside: ClassVar[str] = "past an edge"
    """Where a pattern lies when it does not fit, worded to go before "of the world"."""

    @property
    @abstractmethod
    def cell_count(self) -> int | None:
        """None if there is no end to the cells."""

    @property
    def dimensions(self) -> int:
        return 2

    @property
    def max_neighbours(self) -> int:
        return int(3**self.dimensions)

    @property
    def default_rule(self) -> Rule:
        """The rule of a recipe that names none."""
        return CONWAY if self.dimensions == 2 else SLOW_GROWTH

    @property
    def bounds(self) -> Bounds | None:
        """The size and edges, if pattern files have a way to give them."""
        return None

    @property
    @abstractmethod
    def middle_cell(self) -> int:
        """The cell around which starts are placed."""

    @property
    @abstractmethod
    def spawn_cells(self) -> Ints:
        """The cells in which random founders may appear."""

    @abstractmethod
    def describe(self) -> str:
        """Return what messages call this world, such as "50 x 40 plane"."""

    @abstractmethod
    def check_rule(self, rule: Rule) -> None:
        """Raise an error if this world cannot run the rule."""

    @abstractmethod
    def make_population(self, cells: Ints) -> Population:
        """Return a sorted set of living cells in the form that this world steps under rules of range 1."""

    @abstractmethod
    def make_wide_population(self, rule: WideRule, cells: Ints) -> Population:
        """As `make_population`, for one wide rule."""

    def populate(self, rule: Rule, cells: Ints) -> Population:
        """Return a sorted set of living cells in the form that this world steps under a rule."""
        return self.make_wide_population(rule, cells) if isinstance(rule, WideRule) else self.make_population(cells)

    def check_range(self, rule: Rule, limit: int) -> None:
        if rule.range > limit:
            raise StratalifeError(
                f"The rule has range {rule.range}, and the limit on the {self.describe()} is {limit}."
            )

    def make_automaton(self, rule: Rule, cells: Ints, states: Ints) -> Automaton:
        """Return a sorted set of cells, in states that the rule has, in the form that goes on fastest."""
        return PopulationAutomaton.from_cells(self, rule, cells, states)

    @abstractmethod
    def centres(self, cells: Ints) -> Floats:
        """Return the (n, 3) positions of these cells."""

    @abstractmethod
    def cells_at_points(self, points: Floats) -> Ints:
        """Return the cell that each of these (n, 3) points lies in."""

    @abstractmethod
    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        """Return the cells at (n, dimensions) offsets from one anchor or from n, with NOWHERE where there is none."""

    @abstractmethod
    def cells_in_block(self, sides: tuple[int, ...]) -> Ints:
        """Return the cells of a rectangle or a box around the middle, as far as it fits."""

    def coordinates(self, cells: Ints) -> Ints:
        """Return the (n, dimensions) coordinates of these cells, as a pattern file would have them."""
        raise StratalifeError(f"The cells of the {self.describe()} have no coordinates.")

    def cells_at(self, coordinates: Ints) -> Ints:
        """Return the cells at these (n, dimensions) coordinates, with NOWHERE where there is none."""
        return np.full(len(coordinates), NOWHERE, self.dtype)

    def get_cell_names(self, cells: Ints) -> list[CellName]:
        return list(cells.tolist())

    def get_cell_name(self, cell: int) -> CellName:
        return self.get_cell_names(np.array([cell]))[0]

    def find_cells(self, names: Sequence[CellName]) -> Ints:
        """Return the cells with these numbers or coordinates. A name that is no cell's is an error."""
        cells = np.full(len(names), NOWHERE, np.int64)
        count = self.cell_count or 2**48
        by_number = [i for i, name in enumerate(names) if isinstance(name, Integral) and 0 <= int(name) < count]
        cells[by_number] = [names[i] for i in by_number]

        by_coordinates = [i for i, name in enumerate(names) if _are_coordinates(name, self.dimensions)]
        if by_coordinates:
            cells[by_coordinates] = self.cells_at(np.array([names[i] for i in by_coordinates], np.int64))

        if NOWHERE in cells:
            raise StratalifeError(f"There is no cell {names[int(cells.argmin())]} on the {self.describe()}.")
        return cells.astype(self.dtype)

    @abstractmethod
    def get_geometry_arrays(self, cells: Ints) -> dict[str, NDArray[Any]]:
        """Return the arrays that say where these cells are, by their names in a saved history."""

    def make_smaller(self, max_side: int) -> "World | None":
        """Return a world like this one with shorter sides, for quick trials, or None if there is none."""
        return None

    def compute_link_wraps(self, centres: Floats, links: Ints) -> Floats | None:
        """Return the (links, 3) moves that bring each parent beside its child, or None if no link crosses an edge."""
        return None

    def list_shifts(self, before: Ints, after: Ints, max_distance: int) -> Iterator[tuple[Shift, Ints]]:
        """Yield each shift, up to `max_distance`, that might move one set onto the other, with `before` so shifted."""
        yield (0,) * self.dimensions, before


class FiniteWorld(World):
    @property
    @abstractmethod
    def cell_count(self) -> int: ...

    @property
    def spawn_cells(self) -> Ints:
        return np.arange(self.cell_count, dtype=self.dtype)


def _are_coordinates(name: Any, dimensions: int) -> bool:
    values: list[Any] = list(name) if np.iterable(name) else []
    return len(values) == dimensions and all(
        isinstance(value, Real) and float(value).is_integer() and abs(float(value)) < 2**48 for value in values
    )


def list_block_offsets(sides: tuple[int, ...]) -> Ints:
    """Return the (n, axes) coordinates of a centred block, with the first axis running fastest."""
    offsets: Ints = np.indices(sides[::-1]).reshape(len(sides), -1)[::-1].T - np.array(sides) // 2
    return offsets
