"""Catagolue's names for objects, such as `xq4_153`, which spell out their cells."""

import re
from dataclasses import replace

from .pattern import LineError, Pattern, check_size
from .plaintext import Cell, make_pattern

APGCODE = re.compile(
    r"(?:https?://\S{1,200}/object/)?(x[spq]|yl|ov_[spq]|zz)(\d{0,9})(?:_(\w+))?(?:/([-\w]+))?/?(?<!zz)(?<!yl)(?<!x[spq])",
    re.IGNORECASE | re.ASCII,
)
_STRIP_HEIGHT = 5
_GAPS = {"w": 2, "x": 3}


def read_apgcode(lines: list[str], first_index: int) -> Pattern:
    """Read a code, or the address of its page, which also gives its rule."""
    line_number = first_index + 1
    match = APGCODE.fullmatch(lines[first_index].strip().lower())
    assert match
    kind, number, body, rule = match.groups()
    if not kind.startswith("x") or not body:
        raise LineError(line_number, "this apgcode only names an object. Those with cells begin xs, xp or xq, and _.")
    if "_" in body:
        raise LineError(line_number, "this apgcode has more than two states, which Stratalife reads only as RLE.")

    cells: list[Cell] = []
    x = 0
    top = 0
    for symbol in re.findall(r"y.|.", body):
        if symbol == "z":
            x = 0
            top += _STRIP_HEIGHT
        elif symbol[0] in "wxy":
            x += _GAPS.get(symbol) or 4 + int(symbol[1:] or "0", 36)
        else:
            cells += [(x, top + y, line_number) for y in range(_STRIP_HEIGHT) if int(symbol, 32) >> y & 1]
            x += 1
        check_size(line_number, len(cells), max(x, top))
    if kind == "xs" and number and int(number) != len(cells):
        raise LineError(line_number, f"xs{number} is a still life of {number} cells, but this code has {len(cells)}.")
    prose = [at for at, line in enumerate(lines[line_number:], line_number + 1) if line.strip()[:1] not in ("", "#")]
    return replace(make_pattern(cells, rule, line_number).centred(), prose_lines=tuple(prose))
