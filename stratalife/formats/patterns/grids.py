"""Patterns drawn as rows of cells or listed as pairs of coordinates, in plain text, tables and programs' lists."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from .pattern import LineError, Pattern, check_size
from .plaintext import PAIR, Cell, make_pattern, read_coordinates


class _Alphabet(NamedTuple):
    dead: str
    alive: str


_ALPHABETS = [
    _Alphabet(".", "Oo*Xx@"),
    _Alphabet("0", "1"),
    _Alphabet(".", "#"),
    _Alphabet(".", "01"),
    _Alphabet("-_0", "Oo*Xx@#"),
    _Alphabet(".\u00b7\u2591\u25a1\u25ab\u25cb\u25fb\u2b1c", "\u2022\u2588\u2593\u25a0\u25aa\u25cf\u25fc\u2b1b"),
    _Alphabet("\u2b1b\u2b1c", "".join(map(chr, range(0x1F7E5, 0x1F7EC)))),
]
"""The last two are white and black shapes, and coloured squares on black or white ones. Ties go to the first."""
_SYMBOLS = "".join(sorted({symbol for alphabet in _ALPHABETS for symbol in alphabet.dead + alphabet.alive}))
_SEPARATORS = frozenset(",;| \t\u00a0")
_WRAPPERS = frozenset("[](){}'\"")
_EMPTY = "._-\u00b7\u2591\u25a1\u25ab\u25cb\u25fb\u2b1c\u26aa0"
"""The symbols that plainly stand for an empty cell. The last does so only beside one that is not here."""
_MAX_ROW_LENGTH = 2**22
_ERROR_CELL = re.compile(r"#(?:\w[\w/. ]*[!?]|N/?[ADV]|[\u00a1\u00bf]\S+|##+)|Err:\d+")
_FIELD_END = re.compile(r"[,;|\t]")
_ROW = re.compile(rf"[{re.escape(_SYMBOLS)}\s,;|]*")
SIZE_LINE = re.compile(r"(\d{1,9})(?:\s*+[x\u00d7,;]\s*+|\s++)(\d{1,9})")
_SIZES = re.compile(r"[1-9]\d{0,8}(?:[\s,;]++[1-9]\d{0,8})?[,;]*+")
_RULER = re.compile(r"(?=.*\|)(?=.*---)[-:+|\s]++|\+[-+]+\+")
_LIST_WRAPPING = re.compile(r"^\s*+\w+\s*=\s*+(?=[\w.]*[\[({])|\b(?:\w+\.)?array\b|\bdtype\s*=\s*[\w.]+")


def translate_symbols(lines: list[str]) -> list[str]:
    """Return the lines with `.` and `O` in place of a grid's two other symbols, if one is plainly empty."""
    rows = [line for line in lines if len(line) < _MAX_ROW_LENGTH and not _RULER.fullmatch(line.strip())]
    symbol_sets = Counter(frozenset(row) - _SEPARATORS - _WRAPPERS for row in rows if not PAIR.fullmatch(row.strip()))
    del symbol_sets[frozenset()]
    pairs = [each for each in symbol_sets if len(each) == 2 and each & set(_EMPTY) and each - set(_EMPTY[:-1])]
    if pairs:
        dead, alive = sorted(max(pairs, key=symbol_sets.__getitem__), key=lambda each: (_EMPTY + each).index(each))
        if symbol_sets[frozenset(dead + alive)] <= _score_alphabet(_choose_alphabet(rows), symbol_sets)[0]:
            return lines
    elif len(symbol_sets) == 1 and len(symbols := next(iter(symbol_sets))) == 1 and symbol_sets[symbols] > 1:
        dead, (alive,) = " ", symbols
    else:
        return lines
    if alive in _EMPTY[:-1] or alive == "!" or (dead == " " and alive in _SYMBOLS):
        return lines
    allowed = _SEPARATORS | _WRAPPERS | {dead, alive}
    table = str.maketrans(alive + dead.strip(), "O" + "." * len(dead.strip()))
    return [line.translate(table) if allowed.issuperset(line) else line for line in lines]


def is_grid_line(line: str) -> bool:
    return any(
        not _SEPARATORS.issuperset(row) and _is_row(row) for row in _split_rows(line)
    ) and not line.lstrip().startswith("!")


def read_grid(lines: list[str], first_index: int) -> Pattern:
    """Read the rows from `lines[first_index]` on. Lines before them that begin with `!` make it a .cells file."""
    _check_error_cells(lines)
    rows = [
        (line_number, row)
        for line_number, line in enumerate(lines[first_index:], first_index + 1)
        if not line.lstrip().startswith("!")
        for row in _split_rows(line)
    ]
    if pattern := _read_pairs([(number, row.strip()) for number, row in rows if row.strip()[:1] not in ("", "#")]):
        return pattern

    alphabet = _choose_alphabet([row for _, row in rows])
    allowed = _SEPARATORS.union(*alphabet)
    rows = [(number, row) for number, row in rows if allowed.issuperset(row) or not row.lstrip().startswith("#")]
    drawn = [at for at, (_, row) in enumerate(rows) if row.strip() and allowed.issuperset(row)]
    if not drawn:
        raise LineError(first_index + 1, "the symbols here do not make a grid of empty and living cells.")
    start = drawn[0] + _count_size_lines(rows[drawn[0] : drawn[-1] + 1], alphabet)
    end = next((at for at in range(start, len(rows)) if not allowed.issuperset(rows[at][1])), len(rows))
    for line_number, row in [*rows[:start], *rows[end : end + 1]]:
        if resembles_cells(row) and not SIZE_LINE.fullmatch(row.strip()):
            symbol = next(each for each in row if each not in allowed)
            cause = f"Rows here are made of {alphabet.dead[0]} for empty and {alphabet.alive[0]} for alive."
            raise LineError(line_number, f"{symbol!r} is not a cell. {cause}")

    is_cells_file = any(line.lstrip().startswith("!") for line in lines[:first_index])
    pattern = _read_rows(rows[start:end], alphabet, is_cells_file)
    if drawn[-1] > end:
        second = rows[next(at for at in drawn if at > end)][0]
        pattern = pattern.with_warning(f"A second pattern, from line {second}, was left out.")
    others = [(number, row) for number, row in [*rows[:start], *rows[end:]] if not allowed.issuperset(row)]
    return replace(pattern, prose_lines=tuple(number for number, row in others if not SIZE_LINE.fullmatch(row.strip())))


def resembles_cells(line: str) -> bool:
    """Whether a line that cannot be read is more likely damaged cells than prose."""
    symbols = "".join(line.split())
    fields = _FIELD_END.split(line) if _FIELD_END.search(line) else line.split()
    is_mostly_digits = len(fields) > 2 and 2 * sum(field.strip() in tuple("0123456789") for field in fields) > len(
        fields
    )
    return is_mostly_digits or 2 * sum(map(symbols.count, ".Oo*")) >= len(symbols) > 1


def _is_row(row: str) -> bool:
    return bool(_ROW.fullmatch(row) or PAIR.fullmatch(row.strip()))


def _split_rows(line: str) -> list[str]:
    """Return the rows on a line. A list can have several, and a line of brackets or a table's ruler has none."""
    if not line.strip(" .Oo*") or len(line) > _MAX_ROW_LENGTH:
        return [line]
    if _RULER.fullmatch(line.strip()):
        return []
    text = re.sub(r"(?i)\b(true|false)\b", lambda match: "01"[match[0].lower() == "true"], line)
    text = re.sub(r"""(["'])(.?)\1""", r"\2", text)
    if re.search(r"\S[\s,;]+\S", text) and "1." in text:
        text = re.sub(r"(?<![\d.])([01])\.0*+(?![\d.])", r"\1", text)
    if not re.search(r"""[][(){}"']""", text):
        return [text]
    text = re.sub(r"(?<=[])},])\s+(?:#\s|//).*", "", _LIST_WRAPPING.sub("", text))
    rows = [row.strip(",\t") for row in re.split(r"""[][(){}"';]""", text) if row.strip(", \t")]
    return rows if all(map(_is_row, rows)) else [line]


def _read_pairs(rows: list[tuple[int, str]]) -> Pattern | None:
    """Return the cells of rows that are pairs of numbers, or None if they are a grid's."""
    pairs = [(line_number, row) for line_number, row in rows if PAIR.fullmatch(row)]
    others = [(line_number, row) for line_number, row in rows if not PAIR.fullmatch(row)]
    if not pairs or any(_is_row(row) for _, row in others):
        return None
    cells = []
    for line_number, row in rows:
        if re.match(r"[-+\d]", row) or pairs[0][0] <= line_number <= pairs[-1][0]:
            cells.append((*read_coordinates(row, line_number), line_number))
            check_size(line_number, len(cells), 0)
    if all(x in (0, 1) and y in (0, 1) for x, y, _ in cells):
        raise LineError(
            pairs[0][0],
            "these rows could be a grid two cells wide, or coordinates. "
            "Draw a grid with . and O, or put the line #Life 1.06 above coordinates.",
        )
    return replace(make_pattern(cells), prose_lines=tuple(line_number for line_number, _ in others))


def _choose_alphabet(rows: list[str]) -> _Alphabet:
    symbol_sets = Counter(frozenset(row) - _SEPARATORS - _WRAPPERS for row in rows)
    return max(_ALPHABETS, key=lambda alphabet: _score_alphabet(alphabet, symbol_sets))


def _score_alphabet(alphabet: _Alphabet, symbol_sets: Counter[frozenset[str]]) -> tuple[int, int]:
    """Return how many rows have both empty and living cells in an alphabet, and how many can be read."""
    readable = [each for each in symbol_sets if each <= set(alphabet.dead + alphabet.alive)]
    mixed = [each for each in readable if each & set(alphabet.dead) and each & set(alphabet.alive)]
    return sum(symbol_sets[each] for each in mixed), sum(symbol_sets[each] for each in readable)


def _check_error_cells(lines: list[str]) -> None:
    """Raise an error at a cell whose formula failed in a spreadsheet. It would pass for a comment, or for prose."""
    for line_number, line in enumerate(lines, 1):
        fields = [field.strip(' "') for field in _FIELD_END.split(line)] if "#" in line or "Err:" in line else []
        errors = [at for at, field in enumerate(fields) if _ERROR_CELL.fullmatch(field)]
        is_row = len(fields) > 1 and sum(
            len(field) <= len("FALSE") or at in errors for at, field in enumerate(fields)
        ) == len(fields)
        if errors and is_row and "|" not in line:
            raise LineError(
                line_number,
                f"cell {errors[0] + 1} of this row is the spreadsheet's error {fields[errors[0]]}. Mend it.",
            )


def _count_size_lines(rows: list[tuple[int, str]], alphabet: _Alphabet) -> int:
    """Return how many of the first rows, such as `10` or `10 10`, could be cells but give the grid's size."""
    numbers = [re.findall(r"\d+", row) if _SIZES.fullmatch(row.strip()) else [] for _, row in rows[:2]]
    for count in (2, 1):
        if len(rows) < count + 2 or not all(numbers[:count]):
            continue
        sizes = {int(number) for line in numbers[:count] for number in line}
        texts = _drop_separators([row for _, row in rows], alphabet.dead[0], has_dead=True)
        cells = [text for text in texts[count:] if text]
        widths = {len(text) for text in cells}
        if len(widths) == 1 and len(texts[count - 1]) in widths and len(cells) not in sizes - {1}:
            continue
        if sizes & {len(cells), max(widths, default=0)} - {1}:
            return count
        # Where every other row is written out in full, this one would be too.
        if len(widths) == 1 and any(text.endswith(alphabet.dead[0]) for text in cells):
            line_number, row = rows[0]
            raise LineError(
                line_number, f"{row.strip()!r} is neither a whole row nor the grid's size. Mend it, or delete it."
            )
    return 0


def _read_rows(rows: list[tuple[int, str]], alphabet: _Alphabet, is_cells_file: bool) -> Pattern:
    while not rows[-1][1].strip():
        rows.pop()
    used = set("".join(row for _, row in rows))
    has_dead = not used.isdisjoint(alphabet.dead)
    alive = sorted(used.intersection(alphabet.alive))
    warnings = []
    if len({symbol.lower() for symbol in alive}) > 1 and not has_dead and " " not in used:
        raise LineError(rows[0][0], f"either {alive[0]} or {alive[-1]} could stand for a living cell. Use . and O.")
    if used >= {"\u2b1b", "\u2b1c"} and "\u2b1b" in alive:
        warnings.append("The black squares were read as the living cells.")

    texts = _drop_separators([row for _, row in rows], alphabet.dead[0], has_dead)
    numbered = list(zip((line_number for line_number, _ in rows), texts, strict=True))
    blank = [line_number for line_number, row in rows if not row.strip(" \u00a0")]
    # Where every row is written out in full, an empty one would be too.
    widths = {len(text) for text in texts if text}
    if blank and not is_cells_file and len(widths) == 1 and any(text.endswith(alphabet.dead[0]) for text in texts):
        if all(bool(upper) != bool(lower) for upper, lower in pairwise(texts)) and len(blank) > 1:
            numbered = numbered[::2]
            warnings.append("The blank line after each row was skipped.")
        else:
            warnings.append(f"Line {blank[0]} is blank, and was read as an empty row.")

    living = re.compile(f"[{re.escape(alphabet.alive)}]")
    cells: list[Cell] = []
    for y, (line_number, text) in enumerate(numbered):
        check_size(line_number, len(cells) + sum(map(text.count, alive)), max(len(text), y))
        cells += [(match.start(), y, line_number) for match in living.finditer(text)]
    return replace(make_pattern(cells).centred(), warnings=tuple(warnings))


def _drop_separators(rows: list[str], dead: str, has_dead: bool) -> list[str]:
    """Return the rows with one character for each cell. An empty field of a table is an empty cell."""
    if any(map(_FIELD_END.search, rows)) and all(
        len(field.strip()) <= 1 for row in rows for field in _FIELD_END.split(row)
    ):
        return [
            "".join(field.strip() or dead for field in _FIELD_END.split(row)) if row.strip(" \u00a0") else ""
            for row in rows
        ]
    # Where a symbol marks the empty cells, blanks are only indentation or spacing.
    if has_dead or dead == "0":
        return [re.sub(r"[\s,;|]", "", row) for row in rows]
    return [row.expandtabs().rstrip() for row in rows]
