"""Golly's bounds: the suffix of a rule, such as `:T48,32`, that gives the world's size and edges."""

import re

from ..engine.worlds.edges import DEAD, WRAPPED, Bounds
from ..errors import StratalifeError

MAX_SIDE = 2**16
_EDGES_BY_LETTER = {"P": DEAD, "T": WRAPPED}
_UNSUPPORTED_BOUNDS = {"K": "a Klein bottle", "C": "a cross-surface", "S": "Golly's folded-square sphere"}


def write_bounds(bounds: Bounds) -> str:
    """Return the suffix that gives a rule these bounds, such as `:T48,32`."""
    letter = next(letter for letter, edges in _EDGES_BY_LETTER.items() if edges == bounds.edges)
    return f":{letter}{','.join(map(str, bounds.size))}"


def split_bounds(text: str) -> tuple[str, Bounds | None]:
    """Return a rule's text without its `:P` or `:T` suffix, and the bounds in the suffix, or None if it has none."""
    rule, colon, suffix = text.partition(":")
    if not colon:
        return text, None

    suffix = "".join(suffix.upper().split())
    if match := re.fullmatch(r"([PT])(\d{1,9})(?:,(\d{1,9}))?", suffix, re.ASCII):
        width = int(match[2])
        height = int(match[3] or width)
        if max(width, height) > MAX_SIDE:
            raise StratalifeError(f"The bounds :{suffix} pass the limit of {MAX_SIDE:,} cells along a side.")
        if width and height:
            return rule, Bounds((width, height), _EDGES_BY_LETTER[match[1]])
        description = "a grid that is unbounded along one axis"
    elif re.fullmatch(r"T.*[-+].*", suffix):
        description = "a torus with a shift"
    else:
        description = _UNSUPPORTED_BOUNDS.get(suffix[:1], "of no known kind")
    raise StratalifeError(f"The bounds :{suffix} are {description}. Stratalife runs only :Pw,h and :Tw,h.")
