"""Reading Larger than Life and HROT rules, in their three spellings."""

import re
from dataclasses import replace

from ..engine.rules.rule import Rule
from ..engine.rules.wide import SHAPES, VOLUME_SHAPES, WideRule, merge_intervals
from ..engine.worlds.lattice import MAX_RANGES
from ..errors import StratalifeError

_NUMBER = r"\d{1,9}"
_LIST = rf"(?:{_NUMBER}(?:(?:\.\.|-){_NUMBER})?(?:,(?=\d))?)*+"
_LONG_FORM = re.compile(rf"R({_NUMBER}),C({_NUMBER}),(?:M([01]),)?S({_LIST}),B({_LIST})(?:,N(.+))?", re.ASCII)
_SHORT_FORM = re.compile(",".join([f"({_NUMBER})"] * 5), re.ASCII)
_REFUSED_SHAPES = {
    "[BD]": "a chessboard neighbourhood",
    "L|@[0-9A-F]+L": "a triangular neighbourhood",
    "G|W.*": "a weighted neighbourhood",
}


def read_wide_rule(notation: str, dimensions: int) -> Rule | None:
    """Return the rule of a text in capitals without spaces, or None if it is in another notation."""
    if short := _SHORT_FORM.fullmatch(notation):
        notation = "R{0},C0,M1,S{3}..{4},B{1}..{2}".format(*short.groups())
    match = _LONG_FORM.fullmatch(notation)
    if not match:
        if re.match(r"R\d+,", notation):
            raise StratalifeError(
                f"The rule {notation:.60} must be like R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45."
            )
        return None
    reach, states, middle = int(match[1]), max(int(match[2]), 2), int(match[3] or 0)
    if not 1 <= reach <= MAX_RANGES[dimensions]:
        world = "in a volume" if dimensions == 3 else "on a plane"
        raise StratalifeError(f"The rule has range {reach}. It must be from 1 to {MAX_RANGES[dimensions]} {world}.")
    rule = WideRule(reach, (), (), _read_shape(match[6] or "M", reach, dimensions), states, dimensions)
    survival, birth = (_read_intervals(each, rule.size) for each in (match[4], match[5]))
    survival = [(low - middle, high - middle) for low, high in survival]
    return replace(
        rule, birth=merge_intervals(birth, rule.size), survival=merge_intervals(survival, rule.size)
    ).simplify()


def _read_shape(text: str, reach: int, dimensions: int) -> str:
    for regex, name in _REFUSED_SHAPES.items():
        if re.fullmatch(regex, text):
            raise StratalifeError(f"The rule's N{text:.12} is {name}, which Stratalife does not run.")
    if dimensions == 3 and text not in VOLUME_SHAPES:
        raise StratalifeError(f"A volume has no neighbourhood N{text:.12}. Write NM for a cube, or NC for a ball.")
    if text in SHAPES:
        return text
    if not (custom := re.fullmatch(r"(@[0-9A-F]+)H?", text)):
        raise StratalifeError(f"There is no neighbourhood N{text:.12}. After N comes one of {' '.join(SHAPES)}, or @.")
    if len(custom[1]) - 1 != reach * (reach + 1):
        raise StratalifeError(f"At range {reach}, N@ needs {reach * (reach + 1)} digits, and has {len(custom[1]) - 1}.")
    return custom[1]


def _read_intervals(text: str, size: int) -> list[tuple[int, int]]:
    intervals = []
    for item in filter(None, text.split(",")):
        numbers = [int(digits) for digits in re.findall(r"\d+", item)]
        if numbers[0] > numbers[-1] or len(numbers) > 2:
            raise StratalifeError(f"The rule's counts {item} must run from a low one to a high one.")
        # Published rules often count the cell itself among the most that there can be.
        if numbers[-1] > size + 1:
            raise StratalifeError(f"The rule counts {numbers[-1]:,} neighbours, but has only {size:,}.")
        intervals.append((numbers[0], numbers[-1]))
    return intervals
