"""Life 1.05 and Life 1.06, and writing plaintext."""

import re

import numpy as np

from ...errors import StratalifeError
from .pattern import LineError, Pattern, check_size, parse_integer

PAIR = re.compile(r"([-+]?[0-9]+)[\s,;]+([-+]?[0-9]+)")
_ROW = re.compile(r"[.Oo*Xx\s]+")
_MAX_CHARACTERS = 2**26

Cell = tuple[int, int, int]
"""A cell's x and y, and the number of the line that it is on."""


def read_life(lines: list[str], first_index: int) -> Pattern:
    """Read Life 1.05, whose blocks of rows each begin with `#P x y`, or Life 1.06, which has a line for each cell."""
    cells: list[Cell] = []
    x = 0
    y = 0
    rule = None
    rule_line = first_index + 1
    for line_number, line in enumerate(map(str.strip, lines[first_index:]), first_index + 1):
        tag = line[:2].upper()
        value = line[2:].strip()
        if tag == "#P" and value:
            x, y = read_coordinates(value, line_number)
        elif tag == "#R":
            rule = value
            rule_line = line_number
        elif re.match(r"[-+0-9]", line):
            cells.append((*read_coordinates(line, line_number), line_number))
            check_size(line_number, len(cells), 0)
        elif line and not line.startswith("#"):
            _add_row(cells, line, x, y, line_number)
            y += 1
    return make_pattern(cells, rule, rule_line)


def read_coordinates(text: str, line_number: int) -> tuple[int, int]:
    match = PAIR.fullmatch(text)
    if not match:
        raise LineError(line_number, f"expected two whole numbers, x and y, not {text[:30]!r}.")
    x = parse_integer(match[1])
    y = parse_integer(match[2])
    check_size(line_number, 0, max(abs(x), abs(y)))
    return x, y


def _add_row(cells: list[Cell], row: str, x: int, y: int, line_number: int) -> None:
    """Append the living cells of a row that begins at (x, y)."""
    if invalid := _ROW.sub("", row):
        raise LineError(
            line_number, f"{invalid[0]!r} is not a cell. Rows are made of . for empty and O or * for alive."
        )
    check_size(line_number, len(cells) + len(row) - row.count(".") - row.count(" "), max(len(row), y))
    cells += [(x + match.start(), y, line_number) for match in re.finditer(r"[Oo*Xx]", row)]


def make_pattern(cells: list[Cell], rule: str | None = None, rule_line: int = 1) -> Pattern:
    """Return a pattern of the cells in the file's order. A cell that is given twice is kept once."""
    table = np.array(cells, np.int64).reshape(-1, 3)
    _, first_occurrences = np.unique(table[:, :2], axis=0, return_index=True)
    table = table[np.sort(first_occurrences)]
    return Pattern(table[:, :2], np.ones(len(table), int), table[:, 2], rule, rule_line)


def write_plaintext(pattern: Pattern, name: str) -> str:
    """Return the text of a `.cells` file."""
    width, height = pattern.extent.tolist()
    if width * height > _MAX_CHARACTERS:
        raise StratalifeError(f"At {width} x {height} cells the pattern is too large for plaintext. Use .rle.")
    picture = np.full((max(height, 1), max(width, 1) + 1), ord("."), np.uint8)
    picture[:, -1] = ord("\n")
    x, y = (pattern.cells - pattern.corner).T
    picture[y, x] = ord("O")
    rule = f"!Rule: {pattern.rule}\n" if pattern.rule else ""
    return f"!Name: {' '.join(name.split())}\n{rule}" + picture.tobytes().decode()
