"""Golly's bounds: the suffix of a rule, such as `:T48,32`, that gives the world's size and edges."""

import re

from ..engine.worlds.edges import (
    Bounds,
    CrossSurface,
    DeadEdges,
    Edges,
    FoldedSphere,
    KleinBottle,
    StripEdges,
    TubeEdges,
    WrappedEdges,
    make_edges,
)
from ..errors import StratalifeError

MAX_SIDE = 2**16
_FINITE: dict[str, type[Edges]] = {
    "P": DeadEdges,
    "T": WrappedEdges,
    "K": KleinBottle,
    "C": CrossSurface,
    "S": FoldedSphere,
}
_ENDLESS: dict[str, type[Edges]] = {"P": StripEdges, "T": TubeEdges}
_SIDE = r"(\d{1,9})(\*?)([-+]\d{1,9})?"


def write_bounds(bounds: Bounds) -> str:
    """Return the suffix that gives a rule these bounds, such as `:T48,32`."""
    size, edges = bounds
    letter = next(letter for letter, each in [*_FINITE.items(), *_ENDLESS.items()] if each is type(edges))
    sides = list(map(str, size[:1] if letter == "S" else size))
    sides[edges.axis] += "*" * (letter == "K") + (f"{edges.shift:+}" if edges.shift else "")
    return f":{letter}{','.join(sides)}"


def split_bounds(text: str) -> tuple[str, Bounds | None]:
    """Return a rule's text without its suffix, and the bounds in the suffix, or None for an open plane."""
    rule, colon, suffix = text.partition(":")
    if not colon:
        return text, None
    suffix = "".join(suffix.upper().split())

    def refuse(cause: str) -> StratalifeError:
        return StratalifeError(f"The bounds :{suffix:.40} {cause}.")

    match = re.fullmatch(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", suffix, re.ASCII)
    if not match:
        raise refuse("are of no known kind. Write them like :T48,32, with P, T, K, C or S")
    letter = match[1]
    size = int(match[2]), int(match[5] or match[2])
    stars = [bool(match[3]), bool(match[6])]
    shifts = [int(match[4] or 0), int(match[7] or 0)]
    if max(*size, *map(abs, shifts)) > MAX_SIDE:
        raise refuse(f"pass the limit of {MAX_SIDE:,} cells along a side")
    if sum(stars) > (letter == "K"):
        raise refuse("have a * too many. Only a Klein bottle has one, on one side")
    if any(shifts) and (all(shifts) or letter not in "TK" or 0 in size):
        raise refuse("have a shift too many. Only a torus or a Klein bottle has one, on one side")
    if letter == "S" and size[0] != size[1]:
        raise refuse("are for a folded sphere, which must be square")

    if 0 not in size:
        # A Klein bottle without a star is mirrored along y, as in Golly.
        axis = int(not stars[0]) if letter == "K" else int(shifts[1] != 0)
        return rule, Bounds(size, make_edges(_FINITE[letter].name, axis, shifts[axis], size))
    if letter not in _ENDLESS:
        raise refuse("are endless along an axis, which only :P and :T can be")
    return rule, Bounds(size, _ENDLESS[letter](size.index(0))) if any(size) else None
