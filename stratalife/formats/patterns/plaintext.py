"""Patterns drawn as rows of characters, or listed cell by cell: plaintext, Life 1.05 and Life 1.06."""

import re

import numpy as np

from ...errors import StratalifeError
from .pattern import LineError, Pattern, check_size, parse_integer

ROW = re.compile(r"[.Oo*X\s]+")
PAIR = re.compile(r"([-+]?[0-9]+)[\s,;]+([-+]?[0-9]+)")
_MOST_CHARACTERS = 2**26


def read_plaintext(lines: list[str], first: int) -> Pattern:
    """`first` is the index of the first row. An empty line is an empty row."""
    rows = [(n, line) for n, line in enumerate(lines[first:], first + 1) if not line.lstrip().startswith(("!", "#"))]
    # Where dots mark the empty cells, blanks are only indentation or spacing.
    dotted = any("." in row for _, row in rows)
    cells: list[tuple[int, int, int]] = []
    for y, (number, row) in enumerate(rows):
        _add_row(cells, "".join(row.split()) if dotted else row.expandtabs(), 0, y, number)
    return _pattern(cells).centred()


def read_life(lines: list[str], first: int) -> Pattern:
    """Life 1.05, whose blocks of rows each begin with `#P x y`, and Life 1.06, which has a line for each cell."""
    cells: list[tuple[int, int, int]] = []
    x, y, rule, rule_line = 0, 0, "B3/S23", first + 1
    for number, line in enumerate((line.strip() for line in lines[first:]), first + 1):
        tag, rest = line[:2].upper(), line[2:].strip()
        if tag == "#P" and rest:
            x, y = _pair(rest, number)
        elif tag == "#R":
            rule, rule_line = rest, number
        elif re.match(r"[-+0-9]", line):
            cells.append((*_pair(line, number), number))
            check_size(number, len(cells), 0)
        elif line and not line.startswith("#"):
            _add_row(cells, line, x, y, number)
            y += 1
    return _pattern(cells, rule, rule_line)


def _pair(text: str, number: int) -> tuple[int, int]:
    found = PAIR.fullmatch(text)
    if not found:
        raise LineError(number, f"expected two whole numbers, x and y, not {text[:30]!r}.")
    x, y = parse_integer(found[1]), parse_integer(found[2])
    check_size(number, 0, max(abs(x), abs(y)))
    return x, y


def _add_row(cells: list[tuple[int, int, int]], row: str, x: int, y: int, number: int) -> None:
    if odd := ROW.sub("", row):
        raise LineError(number, f"{odd[0]!r} is not a cell. Rows are made of . for empty and O or * for alive.")
    check_size(number, len(cells) + len(row) - row.count(".") - row.count(" "), max(len(row), y))
    cells += [(x + found.start(), y, number) for found in re.finditer(r"[Oo*X]", row)]


def _pattern(cells: list[tuple[int, int, int]], rule: str | None = None, rule_line: int = 1) -> Pattern:
    table = np.array(cells, np.int64).reshape(-1, 3)
    table = table[np.sort(np.unique(table[:, :2], axis=0, return_index=True)[1])]
    return Pattern(table[:, :2], np.ones(len(table), int), table[:, 2], rule, rule_line)


def write_plaintext(pattern: Pattern, name: str) -> str:
    width, height = pattern.extent.tolist()
    if width * height > _MOST_CHARACTERS:
        raise StratalifeError(f"At {width} x {height} cells the pattern is too large for plaintext. Use .rle.")
    picture = np.full((max(height, 1), max(width, 1) + 1), ord("."), np.uint8)
    picture[:, -1] = ord("\n")
    x, y = (pattern.cells - pattern.corner).T
    picture[y, x] = ord("O")
    return f"!Name: {' '.join(name.split())}\n" + picture.tobytes().decode()
