"""Reading rules in the notations that Life programs use, and in our own `@` notation for any neighbourhood."""

import base64
import re

import numpy as np

from ..engine.rules import hensel
from ..engine.rules.neighbourhoods import (
    GOLLY_3D_SUFFIXES,
    MOORE_2D,
    MOORE_3D,
    OFFSETS_3D,
    OFFSETS_BY_DIMENSIONS,
    PLANE_SUFFIXES,
    SOFTOLOGY_SUFFIXES,
    Neighbourhood,
)
from ..engine.rules.non_totalistic import list_map_entries, make_rule, to_totalistic
from ..engine.rules.rule import MAX_STATES, Rule
from ..engine.rules.spread import NAME as SPREAD
from ..engine.rules.spread import SpreadRule
from ..engine.rules.totalistic import TotalisticRule
from ..errors import StratalifeError
from .named_rules import find_named_rule
from .wide_rules import read_wide_rule

MAX_RULE_LENGTH = 10_000

_MAP_NEIGHBOURHOODS = {86: MOORE_2D, 22: PLANE_SUFFIXES["H"], 6: PLANE_SUFFIXES["V"]}
"""By the number of characters."""
_UNSUPPORTED_FAMILIES = [
    (r".*SUPER", "a Super rule"),
    (r"BUSYBOXES|BBW?", "Busy Boxes"),
    (r"[BS/_\d]*\d-?[OMP][-BS/_\dOMPCG]*H", "a hexagonal rule in Hensel notation"),
    (r"[A-Z][-\w+&']*", "a named rule or rule table"),
]
_COUNT_LIST = r"(?:\d{1,9}(?:(?:\.\.|-)\d{1,2})?,?)*+"
"""Matches the counts and ranges of a volume's rule, such as `4..6,9` or `0-6`."""


def guess_rule_dimensions(text: str) -> int:
    """Return 3 if the rule is in a notation that only volumes use, and 2 otherwise."""
    notation = _normalize_rule(text)
    if notation.startswith("MAP") or find_named_rule(notation, 2):
        return 2
    if find_named_rule(notation, 3):
        return 3
    # 2333 is Conway's rule in Bays' notation.
    return 3 if re.fullmatch(r"3D.*|.*/.*/.*/(M|N|VN|@\w+)|\d{4}", notation) and notation != "2333" else 2


def read_rule(text: str, dimensions: int = 2) -> Rule:
    """Return the rule that the text describes. The world's dimensions decide what `4/4/5` or `13` means."""
    if len(text) > MAX_RULE_LENGTH:
        raise StratalifeError(f"The rule {text[:20]!r}... is longer than the limit of {MAX_RULE_LENGTH:,} characters.")
    notation = _normalize_rule(text)
    if notation == SPREAD.upper():
        return SpreadRule(MOORE_2D if dimensions == 2 else MOORE_3D)
    if dimensions == 2 and guess_rule_dimensions(notation) == 3:
        raise StratalifeError(f"The rule {text} is for a volume, and this world is not one.")

    if named := find_named_rule(notation, dimensions):
        return read_rule(named.text, dimensions)
    if dimensions == 3 and (find_named_rule(notation, 2) or notation.startswith("MAP")):
        raise StratalifeError(f"The rule {text:.60} is for a plane, and this world is a volume.")

    rule = _read_map_rule(text) if notation.startswith("MAP") else _read_bays_rule(notation, dimensions)
    if rule is None:
        rule = read_wide_rule(notation, dimensions) or _read_wolfram_rule(notation, dimensions)
    if rule is None:
        rule = _read_2d_rule(notation) if dimensions == 2 else _read_3d_rule(notation)
    if rule is None:
        raise _make_unreadable_rule_error(text, notation, dimensions)

    counts = to_totalistic(rule)
    highest = max(counts.birth | counts.survival, default=0)
    if rule.range == 1 and highest > len(rule.neighbourhood):
        raise StratalifeError(f"The rule {text} counts {highest} neighbours, but has only {len(rule.neighbourhood)}.")
    if not 2 <= rule.states <= MAX_STATES:
        raise StratalifeError(f"The rule {text} has {rule.states} states. It must have from 2 to {MAX_STATES}.")
    return rule


def _normalize_rule(text: str) -> str:
    """Return the rule in capitals, without spaces or a History suffix."""
    return "".join(text.upper().split()).replace("\u2013", "-").removesuffix("HISTORY")


def _read_map_rule(text: str) -> Rule:
    """Read `MAP`, a bit for each arrangement in base64, and perhaps a number of states."""
    for length, neighbourhood in _MAP_NEIGHBOURHOODS.items():
        regex = rf"MAP([A-Z0-9+/]{{{length}}})(?:==)?(?:/[CG]?(\d{{1,9}}))?(?:History)?"
        if match := re.fullmatch(regex, "".join(text.split()), re.IGNORECASE | re.ASCII):
            states = int(match[2] or 2)
            bits = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
            living = [entry for entry, bit in zip(list_map_entries(neighbourhood, states), bits, strict=True) if bit]
            birth = frozenset(arrangement for was_alive, arrangement in living if not was_alive)
            survival = frozenset(arrangement for was_alive, arrangement in living if was_alive)
            return make_rule(birth, survival, neighbourhood, states)
    raise StratalifeError(f"The MAP rule {text:.20}... must have 86, 22 or 6 characters of base64 after MAP.")


def _read_wolfram_rule(notation: str, dimensions: int) -> Rule | None:
    """Read `W30`. Living cells stay, and the three above an empty one pick the bit that says whether it is born."""
    if not re.fullmatch(r"W\d{1,9}", notation, re.ASCII):
        return None
    number = int(notation[1:])
    if number % 2 or number > 254 or dimensions != 2:
        raise StratalifeError(f"A Wolfram rule is an even number from W0 to W254, on a plane. {notation} here is not.")
    birth = frozenset(each for each in range(256) if number >> int(f"{each % 8:03b}"[::-1], 2) & 1)
    return make_rule(birth, frozenset(range(256)), MOORE_2D, 2)


def _read_bays_rule(notation: str, dimensions: int) -> TotalisticRule | None:
    """Read Carter Bays' four digits, such as 4555: the range for survival, then the range for birth."""
    if not re.fullmatch(r"[0-9]{4}", notation):
        return None
    min_survival, max_survival, min_birth, max_birth = map(int, notation)
    if min_survival > max_survival or min_birth > max_birth:
        return None
    birth = frozenset(range(min_birth, max_birth + 1))
    survival = frozenset(range(min_survival, max_survival + 1))
    return TotalisticRule(birth, survival, MOORE_2D if dimensions == 2 else MOORE_3D)


def _read_2d_rule(notation: str) -> Rule | None:
    """Read a rule such as `B3/S23`, `345/2/4H` or `B2-a/S12`, in which each digit is a count."""
    parts = _split_rule(notation, r"\d*", r"[VH]?|@[0-9A-F]{3}")
    if parts is None:
        parts = _split_rule(notation, rf"(?:\d(?:-?[{hensel.LETTERS.upper()}]+)?)*+", "")
        if parts is None:
            return None
        return make_rule(
            _read_letters(parts["birth"]), _read_letters(parts["survival"]), MOORE_2D, int(parts["states"])
        )
    neighbourhood = _read_neighbourhood(parts["suffix"], PLANE_SUFFIXES, 2)
    if neighbourhood is None:
        return None
    birth = frozenset(map(int, parts["birth"]))
    survival = frozenset(map(int, parts["survival"]))
    return TotalisticRule(birth, survival, neighbourhood, int(parts["states"]))


def _read_letters(text: str) -> frozenset[int]:
    """Return the arrangements that counts with Hensel's letters stand for."""
    arrangements: set[int] = set()
    for count, minus, letters in re.findall(r"(\d)(-?)(\D*)", text.lower()):
        if count == "9":
            raise StratalifeError("The rule counts 9 neighbours, but has only 8.")
        shapes = hensel.get_shapes(int(count))
        if unknown := sorted(set(letters) - set(shapes)):
            raise StratalifeError(
                f"The rule has {count}{unknown[0]}, but the letters for {count} are: {' '.join(shapes) or 'none'}."
            )
        is_listed = {letter: letter in set(letters) for letter in shapes}
        arrangements.update(*(shapes[each] for each in shapes if not letters or is_listed[each] != bool(minus)))
    return frozenset(arrangements)


def _read_3d_rule(notation: str) -> TotalisticRule | None:
    """Read a rule in Golly's notation, such as `3D4..6/5F`, or in Softology's, such as `4/4/5/M`."""
    if notation.startswith("3D"):
        parts = _split_rule(notation.removeprefix("3D"), _COUNT_LIST, "[FVCEH]?")
        suffixes = GOLLY_3D_SUFFIXES
    else:
        parts = _split_rule(notation, _COUNT_LIST, r"(?:/(?:M|N|VN|@[0-9A-F]{7}))?")
        suffixes = {"": MOORE_3D, **SOFTOLOGY_SUFFIXES}
    if parts is None:
        return None

    has_letters = notation[0] in "BSG"
    birth = _read_3d_counts(parts["birth"], has_letters)
    survival = _read_3d_counts(parts["survival"], has_letters)
    neighbourhood = _read_neighbourhood(parts["suffix"].lstrip("/"), suffixes, 3)
    if neighbourhood is None:
        return None
    return TotalisticRule(birth, survival, neighbourhood, int(parts["states"]))


def _split_rule(notation: str, counts_regex: str, suffix_regex: str) -> dict[str, str] | None:
    """Return the text of a rule's `birth`, `survival`, `states` and `suffix`, or None if no known order fits."""
    birth = f"(?P<birth>{counts_regex})"
    survival = f"(?P<survival>{counts_regex})"
    states = r"(?P<states>\d{1,9})"
    for order in [
        rf"(?:B{birth})(?:[/_]?S{survival})?(?:/[CG]?{states})?",
        rf"(?:S{survival})(?:[/_]?B{birth})?(?:/[CG]?{states})?",
        rf"G{states}/?B{birth}/?S{survival}",
        rf"{survival}[/_]{birth}(?:/[CG]?{states})?",
    ]:
        if match := re.fullmatch(f"{order}(?P<suffix>{suffix_regex})", notation, re.ASCII):
            return match.groupdict(default="") | {"states": match["states"] or "2"}
    return None


def _read_3d_counts(text: str, has_letters: bool) -> frozenset[int]:
    """Read counts and ranges such as `4..6,9`.

    In a rule with letters, such as `B5/S45`, digits that cannot be one count are a count each, as on a plane.
    """
    if has_letters and text.isdigit() and len(text) > 1:
        if text[0] == "0" or int(text) > len(OFFSETS_3D):
            return frozenset(map(int, text))
        if text[0] < text[1]:
            raise StratalifeError(
                f"In a volume, {text} could be one count or two. "
                f"Write {','.join(text)} for two, or {text}-{text} for one."
            )

    counts: set[int] = set()
    for item in filter(None, text.split(",")):
        numbers = [int(digits) for digits in re.findall(r"\d+", item)]
        low = numbers[0]
        high = numbers[-1]
        if low > high or len(numbers) > 2:
            raise StratalifeError(f"The rule's range {item} must run from a low count to a high one.")
        # A huge range is not expanded. Its top is kept, so that `read_rule` can name it in its error.
        counts.update(range(low, min(high, len(OFFSETS_3D))), [high])
    return frozenset(counts)


def _read_neighbourhood(suffix: str, suffixes: dict[str, Neighbourhood], dimensions: int) -> Neighbourhood | None:
    """Read one of `suffixes`, or `@` and a hex mask with a bit for each offset. Return None if it has too many bits."""
    if not suffix.startswith("@"):
        return suffixes[suffix]
    mask = int(suffix[1:], 16)
    offsets = OFFSETS_BY_DIMENSIONS[dimensions]
    if mask >> len(offsets):
        return None
    return frozenset(offset for bit, offset in enumerate(offsets) if mask >> bit & 1)


def _make_unreadable_rule_error(text: str, notation: str, dimensions: int) -> StratalifeError:
    """Return an error that names the rule's family if it is a known one, and otherwise gives examples."""
    if dimensions == 3 and _read_2d_rule(notation):
        return StratalifeError(f"The rule {text} has a plane's neighbourhood, and this world is a volume.")
    for regex, family in _UNSUPPORTED_FAMILIES:
        if re.fullmatch(regex, notation[:200]):
            return StratalifeError(f"The rule {text:.60} is {family}, which Stratalife does not run.")
    example = "B3/S23 or 345/2/4" if dimensions == 2 else "3D4..6/5, 4555 or 4/4/5/M"
    return StratalifeError(f"{text!r:.60} is not a rule that Stratalife reads. Write one like {example}.")
