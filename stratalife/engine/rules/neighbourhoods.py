"""Which of the cells around a cell count as its neighbours."""

from itertools import product

Offset = tuple[int, int, int]
"""(1, 0, 0) is the cell at x + 1. On a plane, y goes down, as in pattern files."""
Neighbourhood = frozenset[Offset]

OFFSETS_3D: list[Offset] = [(x, y, z) for z, y, x in product((-1, 0, 1), repeat=3)]
OFFSETS_2D = OFFSETS_3D[9:18]
OFFSETS_BY_DIMENSIONS = {2: OFFSETS_2D, 3: OFFSETS_3D}
"""A cell and all that touch it, in reading order."""
MOORE_2D = frozenset(OFFSETS_2D) - {(0, 0, 0)}
MOORE_3D = frozenset(OFFSETS_3D) - {(0, 0, 0)}


def _offsets_at_distance(steps: int) -> Neighbourhood:
    return frozenset(offset for offset in OFFSETS_3D if sum(map(abs, offset)) == steps)


_FACES = _offsets_at_distance(1)
# The suffixes that name a neighbourhood in each rule notation.
PLANE_SUFFIXES = {"": MOORE_2D, "V": _FACES & MOORE_2D, "H": MOORE_2D - {(1, -1, 0), (-1, 1, 0)}}
GOLLY_3D_SUFFIXES = {
    "": MOORE_3D,
    "F": _FACES,
    "V": _FACES,
    "C": _offsets_at_distance(3),
    "E": _offsets_at_distance(2),
    "H": _FACES | {offset for offset in _offsets_at_distance(2) if sum(offset) == 0},
}
SOFTOLOGY_SUFFIXES = {"M": MOORE_3D, "N": _FACES, "VN": _FACES}


def sort_offsets(neighbourhood: Neighbourhood) -> list[Offset]:
    """Return the offsets in reading order."""
    return [offset for offset in OFFSETS_3D if offset in neighbourhood]


def write_suffix(neighbourhood: Neighbourhood, suffixes: dict[str, Neighbourhood], dimensions: int) -> str:
    """Return the neighbourhood's name in a notation, or else `@` and a hexadecimal bit mask."""
    for suffix, named in suffixes.items():
        if named == neighbourhood:
            return suffix
    bits = sum(1 << bit for bit, offset in enumerate(OFFSETS_BY_DIMENSIONS[dimensions]) if offset in neighbourhood)
    return f"@{bits:03x}" if dimensions == 2 else f"@{bits:07x}"
