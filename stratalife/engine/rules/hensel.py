"""Hensel's letters: the shapes that a cell's living neighbours can make, whichever way they are turned or mirrored."""

from functools import cache

from .neighbourhoods import MOORE_2D, sort_offsets

LETTERS = "aceijknqrtwyz"
_COMPASS = dict(zip(["NW", "N", "NE", "W", "E", "SW", "S", "SE"], sort_offsets(MOORE_2D), strict=True))
_EXAMPLES = {
    "1": "c NW, e N",
    "2": "a NW N, c NW NE, e N W, i W E, k NW E, n NE SW",
    "3": "a NW N W, c NW NE SW, e N W E, i NW N NE, j N NE W, k N E SW, n NW NE W, q N NE SW, r NW W E, y NW E SW",
    "4": "a NW N NE W, c NW NE SW SE, e N W E S, i NW NE W E, j N W E SW, k NW N E SW, n NW N NE SW, q N NE E SW, "
    "r NW N W E, t NW W E SW, w N NE W SW, y NW NE E SW, z NE W E SW",
}


@cache
def get_shapes(count: int) -> dict[str, frozenset[int]]:
    """Return the arrangements of so many neighbours by their letter. The one shape of 0, and of 8, has no letter."""
    if count > 4:
        return {letter: frozenset(255 - each for each in shape) for letter, shape in get_shapes(8 - count).items()}
    if count == 0:
        return {"": frozenset({0})}
    examples = map(str.split, _EXAMPLES[str(count)].split(","))
    return {letter: _turn_and_mirror(points) for letter, *points in examples}


def is_isotropic(arrangements: frozenset[int]) -> bool:
    shapes = (shape for count in range(9) for shape in get_shapes(count).values())
    return all(shape <= arrangements or shape.isdisjoint(arrangements) for shape in shapes)


def write_letters(arrangements: frozenset[int]) -> str:
    """Return isotropic arrangements as text such as `2-a34q`, with the shorter of the two lists for each count."""
    text = ""
    for count in range(9):
        kept = [letter for letter, shape in get_shapes(count).items() if shape <= arrangements]
        dropped = [letter for letter in get_shapes(count) if letter not in kept]
        if kept:
            text += str(count) + min("".join(kept), "".join(["-", *dropped]) if dropped else "", key=len)
    return text


def _turn_and_mirror(points: list[str]) -> frozenset[int]:
    bits: dict[tuple[int, ...], int] = {(x, y): 1 << bit for bit, (x, y, _) in enumerate(_COMPASS.values())}
    offsets = [_COMPASS[point][:2] for point in points]
    return frozenset(
        sum(bits[(x * flip_x, y * flip_y)[::order]] for x, y in offsets)
        for flip_x in (1, -1)
        for flip_y in (1, -1)
        for order in (1, -1)
    )
