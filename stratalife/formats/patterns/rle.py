"""Run-length encoded patterns: RLE, and Golly's RLE3 for volumes."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...engine.arrays import Ints
from ...engine.worlds.edges import EDGES, WRAPPED, Bounds
from .pattern import MAX_EXTENT, MAX_PATTERN_CELLS, LineError, Pattern, check_size, parse_integer

HEADER = re.compile(
    r"x\s*=\s*(\d+)\s*+[,;]?\s*y\s*=\s*(\d+)\s*+[,;]?\s*+(?:z\s*=\s*(\d+)\s*,?\s*)?(?:rule\s*=\s*(\S*))?(.*)",
    re.I | re.A,
)
BODY = re.compile(r"(?=.*(?:[$!]|\d[bo]))(?=.*[bo])[\dbo$\s]+(?:!.*)?", re.I | re.A)
_TOKEN = re.compile(r"([0-9]*)([p-y][A-X]|[^0-9]|$)")
_MOST_RUNS = 2 * MAX_PATTERN_CELLS + 2**16
_GOLLY_SIZES = (3, 100)


def read_rle(lines: list[str], first: int) -> Pattern:
    """`first` is the index of the header, or of the first line of cells if there is none."""
    header = HEADER.fullmatch(lines[first].strip())
    body = list(enumerate(lines[first + bool(header) :], start=first + 1 + bool(header)))
    rule, rule_line = "", first + 1
    if header:
        rule, rest = header[4] or "", header[5].strip()
        if rest.endswith("!"):
            body.insert(0, (first + 1, rest))
        elif rest and not rule:
            raise LineError(first + 1, f"the header ends in {rest[:30]!r}, where `rule = ...` could stand.")
        elif not rest.startswith("#"):
            rule += "".join(rest.split())
    for number, line in enumerate(lines[:first], start=1):
        if not rule and (found := re.fullmatch(r"#r\s+(\S*/\S*|[BS]\d+)", line.strip(), re.I)):
            rule, rule_line = found[1], number
    solid = bool(header and header[3])
    if solid and not rule:
        raise LineError(first + 1, "the header of a 3D pattern must name its rule.")
    rule = rule.rstrip(",") or "B3/S23"
    pattern = replace(_read_body(body, 3 if solid else 2, rule), rule=rule, rule_line=rule_line)
    size = [parse_integer(side) for side in header.groups()[:3] if side] if header else []
    return _in_volume(pattern, lines[:first]) if solid else _on_plane(pattern, lines[:first], size)


def _on_plane(pattern: Pattern, comments: list[str], size: list[int]) -> Pattern:
    for line in comments:
        found = re.match(r"\s*#CXRLE.*?\bPos\s*=\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\b", line, re.I | re.A)
        if found and max(abs(int(part)) for part in found.groups()) < MAX_EXTENT // 2:
            return replace(pattern, cells=pattern.cells + np.array(found.groups()).astype(int))
    # Golly centres the header's rectangle, blank margins and all, which matters beside a dead edge.
    if size and max(size) <= MAX_EXTENT and (pattern.cells < size).all():
        return replace(pattern, cells=pattern.cells - np.array(size) // 2)
    return pattern.centred()


def _in_volume(pattern: Pattern, comments: list[str]) -> Pattern:
    number, line = next(
        ((n, each) for n, each in enumerate(comments, 1) if re.match(r"\s*3D\b.*=", each, re.I)), (1, "")
    )
    keys = dict(re.findall(r"(\w+)\s*=\s*(\S+)", line.lower()))
    if keys.get("version", "1") != "1":
        raise LineError(number, f"this is RLE3 version {keys['version']:.10}, and Stratalife reads version 1.")

    def numbers(key: str, default: str, count: int) -> list[int]:
        text = keys.get(key, default)
        if not re.fullmatch(",".join(["[0-9]{1,6}"] * count), text):
            raise LineError(number, f"{key}={text:.30} must look like {key}={default}.")
        return [int(part) for part in text.split(",")]

    side = int(np.clip(numbers("size", "100", 1)[0], *_GOLLY_SIZES))
    sides = numbers("sides", f"{side},{side},{side}", 3)
    cells = pattern.cells + numbers("pos", "0,0,0", 3) - np.array(sides) // 2
    return replace(pattern, cells=cells, bounds=Bounds(tuple(sides), EDGES.get(keys.get("edges", ""), WRAPPED)))


def _read_body(lines: list[tuple[int, str]], dimensions: int, rule: str) -> Pattern:
    pieces = []
    for number, line in lines:
        if not line.lstrip().startswith("#"):
            cells, end, _ = line.partition("!")
            pieces.append((number, "".join(cells.split())))
            if end:
                break
    # Joined, because a count may be split over two lines.
    text = _usual_case("".join(piece for _, piece in pieces))
    ends = np.cumsum([len(piece) for _, piece in pieces])

    def lines_at(offsets: Ints | int) -> Ints:
        numbers = np.array([number for number, _ in pieces], int)
        return numbers.take(np.searchsorted(ends, offsets, side="right"), mode="clip")

    # Counting the runs takes far less time than reading them.
    last = pieces[-1][0] if pieces else 0
    check_size(last, text.count("o"), 0)
    if len(text) - sum(map(text.count, "0123456789pqrstuvwxy")) > _MOST_RUNS:
        raise LineError(last, f"the pattern has more than the limit of {_MOST_RUNS:,} runs.")
    history = is_history_rule(rule)
    runs, x, y, z, total = [], 0, 0, 0, 0
    try:
        for token in _TOKEN.finditer(text):
            count, symbol = parse_integer(token[1] or "1"), token[2]
            if symbol == "$":
                x, y = 0, y + count
            elif symbol == "/" and dimensions == 3:
                x, y, z = 0, 0, z + count
            elif token[0]:
                if state := _state(symbol, history):
                    runs.append((x, y, z, count, state, token.start(2)))
                    total += count
                    check_size(0, total, max(x + count, y, z))
                x += count
    except LineError as error:
        raise LineError(int(lines_at(token.start(2))), error.cause) from None
    table = np.array(runs, np.int64).reshape(-1, 6)
    counts = table[:, 3]
    table = np.repeat(table, counts, axis=0)
    table[:, 0] += np.arange(total) - np.repeat(counts.cumsum() - counts, counts)
    warnings = ("The letter z was read as a living cell. Golly leaves such cells out.",) if "z" in text else ()
    return Pattern(
        table[:, :dimensions], table[:, 4], lines_at(table[:, 5]) if total else counts[:0], warnings=warnings
    )


def _usual_case(text: str) -> str:
    """Two-state cells are `b` and `o`, and others `.` and capitals, whatever case an editor has left them in."""
    letters = set(re.findall(r"[a-zA-Z.]", "".join(set(text))))
    if letters <= set("boBO") or (letters <= set("BOXYZ") and "O" in letters):
        return text.lower()
    return text.upper() if "a" in letters and "o" not in letters and text.islower() else text


@lru_cache(maxsize=1024)
def _state(symbol: str, history: bool) -> int:
    if symbol in ("b", "."):
        return 0
    if re.fullmatch("[o-z]", symbol):
        return 1
    if not re.fullmatch("[p-y]?[A-X]", symbol):
        raise LineError(
            0, f"{symbol!r} is not a cell in RLE." if symbol else "the pattern ends on a count with no cell."
        )
    state = ord(symbol[-1]) - ord("A") + 1 + (24 * (ord(symbol[0]) - ord("o")) if len(symbol) == 2 else 0)
    return convert_history_state(state, 0) if history else state


def is_history_rule(rule: str) -> bool:
    return rule.partition(":")[0].lower().endswith("history")


def convert_history_state(state: int, line: int) -> int:
    """History rules mark cells with extra states, of which the odd ones are alive."""
    if state > 5:
        raise LineError(line, f"state {state} of a History rule is a wall or unknown, which Stratalife does not run.")
    return state % 2


def write_rle(pattern: Pattern) -> str:
    """RLE, or RLE3 for a volume."""
    corner, extent = pattern.corner, pattern.extent
    if pattern.dimensions == 2:
        rule = f", rule = {pattern.rule}" if pattern.rule else ""
        head = f"#CXRLE Pos={corner[0]},{corner[1]}\nx = {extent[0]}, y = {extent[1]}{rule}"
    else:
        bounds = pattern.bounds or Bounds((int(2 * np.abs(pattern.cells).max(initial=1) + 1),) * 3, WRAPPED)
        side, position = int(np.clip(max(bounds.size), *_GOLLY_SIZES)), corner + np.array(bounds.size) // 2
        head = f"3D version=1 size={side} pos={','.join(map(str, position))}"
        # Golly skips keys that it does not know, so these keep what its cubes cannot say.
        head += f" sides={','.join(map(str, bounds.size))}" * (bounds.size != (side,) * 3)
        head += f" edges={bounds.edges.name}" * (bounds.edges != WRAPPED)
        head += f"\nx={extent[0]} y={extent[1]} z={extent[2]} rule={pattern.rule or '3D5..7/6'}"
    lines = [""]
    for token in [*_tokens(pattern), "!"]:
        if len(lines[-1]) + len(token) > 70:
            lines.append("")
        lines[-1] += token
    return "\n".join([head, *lines]) + "\n"


def _tokens(pattern: Pattern) -> list[str]:
    rows = np.zeros((len(pattern.cells), 4), np.int64)
    rows[:, : pattern.dimensions], rows[:, 3] = pattern.cells - pattern.corner, pattern.states
    rows = rows[np.lexsort(rows[:, :3].T)]
    begins = np.flatnonzero((np.diff(rows, axis=0, prepend=-9) != (1, 0, 0, 0)).any(axis=1))
    many = bool((pattern.states > 1).any())
    tokens, x, y, z = [], 0, 0, 0
    for (to_x, to_y, to_z, state), count in zip(
        rows[begins].tolist(), np.diff(begins, append=len(rows)).tolist(), strict=True
    ):
        prefix, letter = divmod(state - 1, 24)
        symbol = (chr(ord("o") + prefix) * (prefix > 0) + chr(ord("A") + letter)) if many else "o"
        y = y if to_z == z else 0
        x = x if (to_y, to_z) == (y, z) else 0
        for times, mark in [(to_z - z, "/"), (to_y - y, "$"), (to_x - x, "." if many else "b"), (count, symbol)]:
            if times:
                tokens.append(f"{times}{mark}" if times > 1 else mark)
        x, y, z = to_x + count, to_y, to_z
    return tokens
