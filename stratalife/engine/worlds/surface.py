"""Life on the faces of any mesh. A cell's neighbours are the faces that share a vertex with it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...errors import StratalifeError
from ..arrays import NOWHERE, Floats, Ints
from ..rules.rule import Rule
from ..rules.totalistic import CONWAY, TotalisticRule
from .faces import Faces
from .table import TableWorld

MAX_TABLE_ENTRIES = 2**26
_HEXAGON_RULE = TotalisticRule(birth=frozenset({2}), survival=frozenset({2, 3}), states=6)
"""From the rule finder. Without decay, rules on hexagons either settle or fill a quarter of the cells."""


@dataclass(frozen=True, eq=False)
class Surface(TableWorld):
    """Cell n is face n."""

    faces: Faces

    fixed_neighbours = "On a surface a cell's neighbours are the faces that share a vertex with it"

    def describe(self) -> str:
        return f"surface of {self.cell_count:,} faces"

    @property
    def centre_table(self) -> Floats:
        return self.faces.centres

    @cached_property
    def neighbour_table(self) -> Ints:
        cells, neighbours = _list_touching_faces(self.faces)
        counts = np.bincount(cells, minlength=self.cell_count)
        _check_table_size(int(counts.max()) * self.cell_count, int(counts.max()))
        table = np.full((max(counts.max(), 1), self.cell_count), NOWHERE, np.intp)
        table[_number_within_groups(counts), cells] = neighbours
        return table

    @cached_property
    def neighbour_counts(self) -> Ints:
        counts: Ints = (self.neighbour_table != NOWHERE).sum(axis=0)
        return counts

    @cached_property
    def usual_neighbour_count(self) -> int:
        """6 among hexagons, 8 among quads and 12 among triangles."""
        return int(np.bincount(self.neighbour_counts).argmax())

    @property
    def max_neighbours(self) -> int:
        return len(self.neighbour_table)

    @property
    def default_rule(self) -> Rule:
        """Conway's rule lasts on quads and on triangles. Stored runs depend on this choice."""
        return _HEXAGON_RULE if self.usual_neighbour_count == 6 else CONWAY

    def average_neighbours(self, values: Floats, rounds: int, are_directions: bool = False) -> Floats:
        """Smooth a (cells, n) array by replacing each row with the mean of itself and its neighbours' rows.

        Directions are turned to agree first, since a surface may have only one side.
        """
        for _ in range(rounds):
            # NOWHERE reads the row of zeros that is added at the end.
            padded = np.vstack([values, np.zeros_like(values[:1])])
            sums = values.copy()
            for row in self.neighbour_table:
                others = padded.take(row, axis=0)
                sums += others * np.sign(np.einsum("ij,ij->i", others, values))[:, None] if are_directions else others
            values = sums / (self.neighbour_counts[:, None] + 1).astype(values.dtype)
        return values


def _list_touching_faces(faces: Faces) -> tuple[Ints, Ints]:
    """Return every ordered pair of faces that share a vertex, once and sorted."""
    valences = np.bincount(faces.corners)
    _check_table_size(int((valences**2).sum()), int(valences.max()) - 1)
    faces_by_vertex = faces.corner_faces[np.argsort(faces.corners, kind="stable")]
    counts = valences[faces.corners]
    vertex_starts = np.cumsum(valences) - valences
    others = faces_by_vertex[np.repeat(vertex_starts[faces.corners], counts) + _number_within_groups(counts)]
    cells = np.repeat(faces.corner_faces, counts)
    return np.divmod(np.unique((cells.astype(np.int64) * len(faces) + others)[cells != others]), len(faces))


def _number_within_groups(counts: Ints) -> Ints:
    """Return 0, 1, 2... starting again for each group of so many items."""
    numbers: Ints = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return numbers


def _check_table_size(entries: int, max_neighbours: int) -> None:
    if entries > MAX_TABLE_ENTRIES:
        raise StratalifeError(
            f"One face touches {max_neighbours:,} others, which is too many in a mesh of this size. Remesh it."
        )
