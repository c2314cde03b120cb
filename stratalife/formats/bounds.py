"""The suffix with which a rule gives a world its size and edges."""

import re

from ..engine.worlds.edges import DEAD, WRAPPED, Bounds
from ..errors import StratalifeError

MAX_SIDE = 2**16
_EDGES_BY_LETTER = {"P": DEAD, "T": WRAPPED}
_OTHER_BOUNDS = {"K": "a Klein bottle", "C": "a cross-surface", "S": "Golly's folded-square sphere"}


def write_bounds(bounds: Bounds) -> str:
    """Return the suffix that gives a rule these bounds, such as `:T48,32`."""
    letter = next(letter for letter, edges in _EDGES_BY_LETTER.items() if edges == bounds.edges)
    return f":{letter}{','.join(map(str, bounds.size))}"


def split_bounds(text: str) -> tuple[str, Bounds | None]:
    """A rule's text without its `:P` or `:T` suffix, and what the suffix says."""
    rule, colon, suffix = text.partition(":")
    if not colon:
        return text, None
    suffix = "".join(suffix.upper().split())
    found = re.fullmatch(r"([PT])(\d{1,9})(?:,(\d{1,9}))?", suffix, re.ASCII)
    if found and max(int(found[2]), int(found[3] or 0)) > MAX_SIDE:
        raise StratalifeError(f"The bounds :{suffix} pass the limit of {MAX_SIDE:,} cells along a side.")
    if found and int(found[2]) and int(found[3] or found[2]):
        return rule, Bounds((int(found[2]), int(found[3] or found[2])), _EDGES_BY_LETTER[found[1]])
    if found:
        what = "a grid that is unbounded along one axis"
    elif re.fullmatch(r"T.*[-+].*", suffix):
        what = "a torus with a shift"
    else:
        what = _OTHER_BOUNDS.get(suffix[:1], "of no known kind")
    raise StratalifeError(f"The bounds :{suffix} are {what}. Stratalife runs only :Pw,h and :Tw,h.")
