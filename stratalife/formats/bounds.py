"""The suffix with which a rule gives a world its size and edges."""

import re
from typing import NamedTuple

from ..errors import StratalifeError

LONGEST_SIDE = 2**16
_OTHER_BOUNDS = {"K": "a Klein bottle", "C": "a cross-surface", "S": "Golly's folded-square sphere"}


class Bounds(NamedTuple):
    size: tuple[int, ...]
    wrapped: bool

    def __str__(self) -> str:
        return ("T" if self.wrapped else "P") + ",".join(map(str, self.size))


def split_bounds(text: str) -> tuple[str, Bounds | None]:
    """A rule's text without its `:P` or `:T` suffix, and what the suffix says."""
    rule, colon, suffix = text.partition(":")
    if not colon:
        return text, None
    suffix = "".join(suffix.upper().split())
    found = re.fullmatch(r"([PT])(\d{1,9})(?:,(\d{1,9}))?", suffix, re.ASCII)
    if found and max(int(found[2]), int(found[3] or 0)) > LONGEST_SIDE:
        raise StratalifeError(f"The bounds :{suffix} pass the limit of {LONGEST_SIDE:,} cells along a side.")
    if found and int(found[2]) and int(found[3] or found[2]):
        return rule, Bounds((int(found[2]), int(found[3] or found[2])), found[1] == "T")
    if found:
        what = "a grid that is unbounded along one axis"
    elif re.fullmatch(r"T.*[-+].*", suffix):
        what = "a torus with a shift"
    else:
        what = _OTHER_BOUNDS.get(suffix[:1], "of no known kind")
    raise StratalifeError(f"The bounds :{suffix} are {what}. Stratalife runs only :Pw,h and :Tw,h.")
