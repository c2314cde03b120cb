"""Rules as text, in the notations that Life programs use, and one of our own for any neighbourhood."""

import re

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
from ..engine.rules.rule import MAX_STATES, Rule
from ..engine.rules.totalistic import TotalisticRule
from ..errors import StratalifeError

MAX_RULE_LENGTH = 1000


_ALIASES = {"LIFE": "B3/S23", "CONWAY": "B3/S23", "HIGHLIFE": "B36/S23"}
_OTHER_FAMILIES = [
    (r"MAP.*", "a MAP rule"),
    (r"W\d+", "a Wolfram rule"),
    (r"R\d+,C.*|\d+(,\d+){4}", "a Larger than Life or HROT rule"),
    (r".*SUPER", "a Super rule"),
    (r"BUSYBOXES|BBW?", "Busy Boxes"),
    (r"[BS/_\d]*\d-?[CEAIKNJQRYTWZ][-BS/_\dCEAIKNJQRYTWZVHG]*", "a non-totalistic rule in Hensel notation"),
    (r"[A-Z][-\w+]*", "a named rule or rule table"),
]
_LIST = r"(?:\d{1,9}(?:(?:\.\.|-)\d{1,2})?,?)*"


def guess_rule_dimensions(text: str) -> int:
    """3 if the notation is one that only volumes use."""
    word = _word(text)
    return 3 if re.fullmatch(r"3D.*|.*/.*/.*/(M|N|VN|@\w+)|\d{4}", word) and word != "2333" else 2


def read_rule(text: str, dimensions: int = 2) -> Rule:
    """The world's dimensions settle what `4/4/5` or `13` means."""
    if len(text) > MAX_RULE_LENGTH:
        raise StratalifeError(f"The rule {text[:20]!r}... is longer than the limit of {MAX_RULE_LENGTH:,} characters.")
    word = _word(text)
    if dimensions == 2 and guess_rule_dimensions(word) == 3:
        raise StratalifeError(f"The rule {text} is for a volume, and this world is not one.")
    rule = _bays(word, dimensions) or (_flat(word) if dimensions == 2 else _solid(word))
    if rule is None:
        raise _refusal(text, word, dimensions)
    highest = max(rule.birth | rule.survival, default=0)
    if highest > len(rule.neighbourhood):
        raise StratalifeError(f"The rule {text} counts {highest} neighbours, but has only {len(rule.neighbourhood)}.")
    if not 2 <= rule.states <= MAX_STATES:
        raise StratalifeError(f"The rule {text} has {rule.states} states. It must have from 2 to {MAX_STATES}.")
    return rule


def _word(text: str) -> str:
    word = "".join(text.upper().split()).replace("\u2013", "-").removesuffix("HISTORY")
    return _ALIASES.get(word, word)


def _bays(word: str, dimensions: int) -> TotalisticRule | None:
    if not re.fullmatch(r"[0-9]{4}", word) or word[0] > word[1] or word[2] > word[3]:
        return None
    a, b, c, d = map(int, word)
    return TotalisticRule(
        frozenset(range(c, d + 1)), frozenset(range(a, b + 1)), MOORE_2D if dimensions == 2 else MOORE_3D
    )


def _parts(word: str, counts: str, suffix: str) -> dict[str, str] | None:
    """The birth and survival counts, the states and the neighbourhood, in any of the orders that are in use."""
    b, s, states = f"(?P<b>{counts})", f"(?P<s>{counts})", r"(?P<n>\d{1,9})"
    for form in [
        rf"(?:B{b})(?:[/_]?S{s})?(?:/[CG]?{states})?",
        rf"(?:S{s})(?:[/_]?B{b})?(?:/[CG]?{states})?",
        rf"G{states}/?B{b}/?S{s}",
        rf"{s}/{b}(?:/[CG]?{states})?",
    ]:
        if found := re.fullmatch(f"{form}(?P<mask>{suffix})", word, re.ASCII):
            return {"n": "2"} | {name: part for name, part in found.groupdict().items() if part}
    return None


def _flat(word: str) -> TotalisticRule | None:
    parts = _parts(word, r"\d*", r"[VH]?|@[0-9A-F]{3}")
    if parts is None:
        return None
    birth, survival = (frozenset(map(int, parts.get(name, ""))) for name in "bs")
    return _rule(birth, survival, _neighbourhood(parts.get("mask", ""), PLANE_SUFFIXES, 2), parts)


def _solid(word: str) -> TotalisticRule | None:
    golly = word.startswith("3D")
    suffix = "[FVCEH]?" if golly else r"(?:/(?:M|N|VN|@[0-9A-F]{7}))?"
    parts = _parts(word.removeprefix("3D"), _LIST.replace("*", "*+"), suffix)
    if parts is None:
        return None
    birth, survival = (_counts(parts.get(name, ""), lettered=word[0] in "BSG") for name in "bs")
    names = GOLLY_3D_SUFFIXES if golly else {"": MOORE_3D, **SOFTOLOGY_SUFFIXES}
    return _rule(birth, survival, _neighbourhood(parts.get("mask", "").lstrip("/"), names, 3), parts)


def _rule(
    birth: frozenset[int], survival: frozenset[int], mask: Neighbourhood | None, parts: dict[str, str]
) -> TotalisticRule | None:
    return None if mask is None else TotalisticRule(birth, survival, mask, int(parts["n"]))


def _counts(text: str, lettered: bool) -> frozenset[int]:
    if lettered and text.isdigit() and len(text) > 1:
        if text[0] != "0" and int(text) <= len(OFFSETS_3D) and text[0] < text[1]:
            raise StratalifeError(
                f"In a volume, {text} could be one count or two. "
                f"Write {','.join(text)} for two, or {text}-{text} for one."
            )
        if text[0] == "0" or int(text) > len(OFFSETS_3D):
            return frozenset(map(int, text))
    counts: set[int] = set()
    for item in filter(None, text.split(",")):
        low, high = (int(number) for number in (re.findall(r"\d+", item) * 2)[:2])
        if low > high or len(re.findall(r"\d+", item)) > 2:
            raise StratalifeError(f"The rule's range {item} must run from a low count to a high one.")
        # A count that is too high is refused later, by name. Its range is never spelt out.
        counts.update(range(low, min(high, len(OFFSETS_3D))), [high])
    return frozenset(counts)


def _neighbourhood(suffix: str, names: dict[str, Neighbourhood], dimensions: int) -> Neighbourhood | None:
    if not suffix.startswith("@"):
        return names[suffix]
    bits, offsets = int(suffix[1:], 16), OFFSETS_BY_DIMENSIONS[dimensions]
    return None if bits >> len(offsets) else frozenset(offset for bit, offset in enumerate(offsets) if bits >> bit & 1)


def _refusal(text: str, word: str, dimensions: int) -> StratalifeError:
    if dimensions == 3 and _flat(word):
        return StratalifeError(f"The rule {text} has a plane's neighbourhood, and this world is a volume.")
    for form, family in _OTHER_FAMILIES:
        if re.fullmatch(form, word[:200]):
            return StratalifeError(f"The rule {text:.60} is {family}, which Stratalife does not run.")
    example = "B3/S23 or 345/2/4" if dimensions == 2 else "3D4..6/5, 4555 or 4/4/5/M"
    return StratalifeError(f"{text!r:.60} is not a rule that Stratalife reads. Write one like {example}.")
