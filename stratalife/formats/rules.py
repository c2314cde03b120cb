"""Rules as text, in the notations that Life programs use, and one of our own for any neighbourhood."""

import re

from ..engine.rule import BLOCK, BLOCKS, MOORE_2D, MOORE_3D, MOST_STATES, Neighbourhood, Rule, ranges
from ..errors import StratalifeError

LONGEST_RULE = 1000


def _at_distance(steps: int) -> Neighbourhood:
    return frozenset(offset for offset in BLOCK if sum(map(abs, offset)) == steps)


_FACES = _at_distance(1)
_FLAT = {"": MOORE_2D, "V": _FACES & MOORE_2D, "H": MOORE_2D - {(1, -1, 0), (-1, 1, 0)}}
_GOLLY = {
    "": MOORE_3D,
    "F": _FACES,
    "V": _FACES,
    "C": _at_distance(3),
    "E": _at_distance(2),
    "H": _FACES | {offset for offset in _at_distance(2) if sum(offset) == 0},
}
_SOFTOLOGY = {"M": MOORE_3D, "N": _FACES, "VN": _FACES}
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


def dimensions_of(text: str) -> int:
    """3 if the notation is one that only volumes use."""
    word = _word(text)
    return 3 if re.fullmatch(r"3D.*|.*/.*/.*/(M|N|VN|@\w+)|\d{4}", word) and word != "2333" else 2


def read_rule(text: str, dimensions: int = 2) -> Rule:
    """The world's dimensions settle what `4/4/5` or `13` means."""
    if len(text) > LONGEST_RULE:
        raise StratalifeError(f"The rule {text[:20]!r}... is longer than the limit of {LONGEST_RULE:,} characters.")
    word = _word(text)
    if dimensions == 2 and dimensions_of(word) == 3:
        raise StratalifeError(f"The rule {text} is for a volume, and this world is not one.")
    rule = _bays(word, dimensions) or (_flat(word) if dimensions == 2 else _solid(word))
    if rule is None:
        raise _refusal(text, word, dimensions)
    highest = max(rule.birth | rule.survival, default=0)
    if highest > len(rule.neighbourhood):
        raise StratalifeError(f"The rule {text} counts {highest} neighbours, but has only {len(rule.neighbourhood)}.")
    if not 2 <= rule.states <= MOST_STATES:
        raise StratalifeError(f"The rule {text} has {rule.states} states. It must have from 2 to {MOST_STATES}.")
    return rule


def write_rule(rule: Rule, dimensions: int = 2) -> str:
    """In a notation that Golly reads, where there is one."""
    if dimensions == 2:
        birth, survival = ("".join(map(str, sorted(counts))) for counts in (rule.birth, rule.survival))
        counts = f"B{birth}/S{survival}" if rule.states == 2 else f"{survival}/{birth}/{rule.states}"
        return counts + _suffix(rule, _FLAT, 2)
    if rule.states == 2 and rule.neighbourhood in _GOLLY.values() and 0 not in rule.birth:
        return f"3D{_listed(rule.survival, '..')}/{_listed(rule.birth, '..')}{_suffix(rule, _GOLLY, 3)}"
    return f"{_listed(rule.survival, '-')}/{_listed(rule.birth, '-')}/{rule.states}/{_suffix(rule, _SOFTOLOGY, 3)}"


def _word(text: str) -> str:
    word = "".join(text.upper().split()).replace("\u2013", "-").removesuffix("HISTORY")
    return _ALIASES.get(word, word)


def _bays(word: str, dimensions: int) -> Rule | None:
    if not re.fullmatch(r"[0-9]{4}", word) or word[0] > word[1] or word[2] > word[3]:
        return None
    a, b, c, d = map(int, word)
    return Rule(frozenset(range(c, d + 1)), frozenset(range(a, b + 1)), MOORE_2D if dimensions == 2 else MOORE_3D)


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


def _flat(word: str) -> Rule | None:
    parts = _parts(word, r"\d*", r"[VH]?|@[0-9A-F]{3}")
    if parts is None:
        return None
    birth, survival = (frozenset(map(int, parts.get(name, ""))) for name in "bs")
    return _rule(birth, survival, _neighbourhood(parts.get("mask", ""), _FLAT, 2), parts)


def _solid(word: str) -> Rule | None:
    golly = word.startswith("3D")
    suffix = "[FVCEH]?" if golly else r"(?:/(?:M|N|VN|@[0-9A-F]{7}))?"
    parts = _parts(word.removeprefix("3D"), _LIST.replace("*", "*+"), suffix)
    if parts is None:
        return None
    birth, survival = (_counts(parts.get(name, ""), lettered=word[0] in "BSG") for name in "bs")
    names = _GOLLY if golly else {"": MOORE_3D, **_SOFTOLOGY}
    return _rule(birth, survival, _neighbourhood(parts.get("mask", "").lstrip("/"), names, 3), parts)


def _rule(
    birth: frozenset[int], survival: frozenset[int], mask: Neighbourhood | None, parts: dict[str, str]
) -> Rule | None:
    return None if mask is None else Rule(birth, survival, mask, int(parts["n"]))


def _counts(text: str, lettered: bool) -> frozenset[int]:
    if lettered and text.isdigit() and len(text) > 1:
        if text[0] != "0" and int(text) <= len(BLOCK) and text[0] < text[1]:
            raise StratalifeError(
                f"In a volume, {text} could be one count or two. "
                f"Write {','.join(text)} for two, or {text}-{text} for one."
            )
        if text[0] == "0" or int(text) > len(BLOCK):
            return frozenset(map(int, text))
    counts: set[int] = set()
    for item in filter(None, text.split(",")):
        low, high = (int(number) for number in (re.findall(r"\d+", item) * 2)[:2])
        if low > high or len(re.findall(r"\d+", item)) > 2:
            raise StratalifeError(f"The rule's range {item} must run from a low count to a high one.")
        # A count that is too high is refused later, by name. Its range is never spelt out.
        counts.update(range(low, min(high, len(BLOCK))), [high])
    return frozenset(counts)


def _neighbourhood(suffix: str, names: dict[str, Neighbourhood], dimensions: int) -> Neighbourhood | None:
    if not suffix.startswith("@"):
        return names[suffix]
    bits, offsets = int(suffix[1:], 16), BLOCKS[dimensions]
    return None if bits >> len(offsets) else frozenset(offset for bit, offset in enumerate(offsets) if bits >> bit & 1)


def _suffix(rule: Rule, names: dict[str, Neighbourhood], dimensions: int) -> str:
    offsets, digits = BLOCKS[dimensions], 3 if dimensions == 2 else 7
    bits = sum(1 << bit for bit, offset in enumerate(offsets) if offset in rule.neighbourhood)
    return next((name for name, known in names.items() if known == rule.neighbourhood), f"@{bits:0{digits}x}")


def _listed(counts: frozenset[int], dash: str) -> str:
    return ",".join(
        f"{low}{dash}{high}" if high > low + 1 else ",".join(map(str, range(low, high + 1)))
        for low, high in ranges(counts)
    )


def _refusal(text: str, word: str, dimensions: int) -> StratalifeError:
    if dimensions == 3 and _flat(word):
        return StratalifeError(f"The rule {text} has a plane's neighbourhood, and this world is a volume.")
    for form, family in _OTHER_FAMILIES:
        if re.fullmatch(form, word[:200]):
            return StratalifeError(f"The rule {text:.60} is {family}, which Stratalife does not run.")
    example = "B3/S23 or 345/2/4" if dimensions == 2 else "3D4..6/5, 4555 or 4/4/5/M"
    return StratalifeError(f"{text!r:.60} is not a rule that Stratalife reads. Write one like {example}.")
