"""Run-length encoded patterns: RLE, and Golly's RLE3 for volumes."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...engine.arrays import Ints
from ...engine.worlds.edges import DEAD, WRAPPED, Bounds
from .pattern import MAX_EXTENT, MAX_PATTERN_CELLS, LineError, Net, Pattern, check_size, parse_integer

_OTHER_KEY = r"(?!rule)[a-z]+\s*=\s*[^\s,]*+\s*+,?\s*+"
HEADER = re.compile(
    rf"x\s*=\s*(\d+)\s*+[,;]?\s*y\s*=\s*(\d+)\s*+[,;]?\s*+(?:z\s*=\s*(\d+)\s*,?\s*)?(?:{_OTHER_KEY})*+"
    r"(?:rule\s*=\s*(\S*))?(.*)",
    re.I | re.A,
)
BODY = re.compile(r"(?=.*(?:[$!]|\d[bo]))(?=.*[bo])[\dbo$\s]+(?:!.*)?", re.I | re.A)
_TOKEN = re.compile(r"([0-9]*)([p-y][A-X]|[^0-9]|$)")
"""Matches a count, which may be empty, and the symbol that it repeats."""

_NET = re.compile(r"#c stratalife net: kind=(\w+) cells=(\d{1,9}) size=(\S+)(?: shape=(\w+))?")
_MAX_RUNS = 2 * MAX_PATTERN_CELLS + 2**16
_MAX_LINE_LENGTH = 70
MIN_GOLLY_SIDE = 3
MAX_GOLLY_SIDE = 100


def read_rle(lines: list[str], first_index: int) -> Pattern:
    """Read the pattern whose header is `lines[first_index]`. Without a header, that is its first line of cells."""
    comments = lines[:first_index]
    first_line = first_index + 1
    header = HEADER.fullmatch(lines[first_index].strip())
    body_index = first_index + 1 if header else first_index
    body = list(enumerate(lines[body_index:], start=body_index + 1))

    rule = ""
    rule_line = first_line
    if header:
        rule = header[4] or ""
        remainder = header[5].strip()
        if rule and (other_key := re.search(r",\s*[a-z]+\s*=", f"{rule} {remainder}", re.I)):
            rule = f"{rule} {remainder}"[: other_key.start()]
        elif "!" in remainder or "$" in remainder:
            # The cells are on the header's line.
            body.insert(0, (first_line, remainder))
        elif remainder and not rule:
            raise LineError(first_line, f"the header ends in {remainder[:30]!r}, where `rule = ...` could stand.")
        elif not remainder.startswith("#"):
            # The rule is written with spaces.
            rule += "".join(remainder.split())
    for line_number, line in enumerate(comments, start=1):
        if not rule and (match := re.fullmatch(r"#r\s+(\S*/\S*|[BS]\d+)", line.strip(), re.I)):
            rule = match[1]
            rule_line = line_number

    is_3d = bool(header and header[3])
    if is_3d and not rule:
        raise LineError(first_line, "the header of a 3D pattern must name its rule.")
    rule = rule.rstrip(",")

    pattern, end_line = read_body(body, 3 if is_3d else 2, rule)
    pattern = replace(pattern, rule=rule or None, rule_line=rule_line, net=_read_net(comments))
    header_size = [parse_integer(side) for side in header.groups()[:3] if side] if header else []
    pattern = _warn_of_end(pattern, lines, end_line, header_size)
    return _position_in_volume(pattern, comments) if is_3d else _position_on_plane(pattern, comments, header_size)


def _warn_of_end(pattern: Pattern, lines: list[str], end_line: int | None, header_size: list[int]) -> Pattern:
    """Warn of a pattern that stops early, or has another after it. `end_line` is where its end mark was."""
    if end_line is None:
        if header_size and pattern.cells[:, -1].max(initial=-1) + 1 < header_size[-1]:
            size = " x ".join(map(str, header_size))
            return pattern.with_warning(
                f"The pattern ends before the {size} in its header, with no !. Is it cut short?"
            )
        return pattern
    rest = [lines[end_line - 1].partition("!")[2], *lines[end_line:]]
    for line_number, line in enumerate(map(str.strip, rest), end_line):
        if HEADER.fullmatch(line) or (line.endswith("!") and "$" in line and BODY.fullmatch(line)):
            return pattern.with_warning(f"A second pattern, from line {line_number}, was left out.")
    return pattern


def _read_net(comments: list[str]) -> Net | None:
    for line in comments:
        if match := _NET.fullmatch(line.strip().lower()):
            return Net(match[1], int(match[2]), match[3], match[4] or "")
    return None


def _position_on_plane(pattern: Pattern, comments: list[str], header_size: list[int]) -> Pattern:
    """Return the pattern moved to the position in its `#CXRLE` comment, or centred if it has none."""
    for line in comments:
        match = re.match(r"\s*#CXRLE.*?\bPos\s*=\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\b", line, re.I | re.A)
        if match and max(abs(int(coordinate)) for coordinate in match.groups()) < MAX_EXTENT // 2:
            return replace(pattern, cells=pattern.cells + np.array(match.groups()).astype(int))
    # Golly centres the header's rectangle, including its blank margins. That matters beside a dead edge.
    if header_size and max(header_size) <= MAX_EXTENT and (pattern.cells < header_size).all():
        return replace(pattern, cells=pattern.cells - np.array(header_size) // 2)
    return pattern.centred()


def _position_in_volume(pattern: Pattern, comments: list[str]) -> Pattern:
    """Return the pattern with the position and bounds that its `3D key=value ...` line gives."""
    settings_line, settings = _read_3d_settings(comments)
    if settings.get("version", "1") != "1":
        raise LineError(
            settings_line, f"this is RLE3 version {settings['version']:.10}, and Stratalife reads version 1."
        )

    def read_numbers(key: str, default: str, count: int) -> list[int]:
        text = settings.get(key, default)
        if not re.fullmatch(",".join(["[0-9]{1,6}"] * count), text):
            raise LineError(settings_line, f"{key}={text:.30} must look like {key}={default}.")
        return [int(digits) for digits in text.split(",")]

    side = int(np.clip(read_numbers("size", "100", 1)[0], MIN_GOLLY_SIDE, MAX_GOLLY_SIDE))
    sides = read_numbers("sides", f"{side},{side},{side}", 3)
    cells = pattern.cells + read_numbers("pos", "0,0,0", 3) - np.array(sides) // 2
    edges = DEAD if settings.get("edges") == DEAD.name else WRAPPED
    return replace(pattern, cells=cells, bounds=Bounds(tuple(sides), edges))


def _read_3d_settings(comments: list[str]) -> tuple[int, dict[str, str]]:
    """Return the number of the first `3D key=value ...` line, and its values by key."""
    for line_number, line in enumerate(comments, 1):
        if re.match(r"\s*3D\b.*=", line, re.I):
            return line_number, dict(re.findall(r"(\w+)\s*=\s*(\S+)", line.lower()))
    return 1, {}


def read_body(numbered_lines: list[tuple[int, str]], dimensions: int, rule: str) -> tuple[Pattern, int | None]:
    """Return the runs up to the first `!` or the next header, from 0 along each axis, and the line that ends them."""
    line_numbers = []
    pieces = []
    end_line = None
    for line_number, line in numbered_lines:
        if "=" in line and HEADER.fullmatch(line.strip()):
            end_line = line_number - 1
            break
        if not line.lstrip().startswith("#"):
            piece, terminator, _ = line.partition("!")
            line_numbers.append(line_number)
            pieces.append("".join(piece.split()))
            if terminator:
                end_line = line_number
                break
    # The lines are joined because a count may be split over two of them.
    text = _normalize_case("".join(pieces))
    line_ends = np.cumsum([len(piece) for piece in pieces])

    def find_line_numbers(offsets: Ints | int) -> Ints:
        return np.array(line_numbers, int).take(np.searchsorted(line_ends, offsets, side="right"), mode="clip")

    # Counting the runs takes far less time than reading them, so a huge file is refused first.
    last_line = line_numbers[-1] if line_numbers else 0
    check_size(last_line, text.count("o"), 0)
    if len(text) - sum(map(text.count, "0123456789pqrstuvwxy")) > _MAX_RUNS:
        raise LineError(last_line, f"the pattern has more than the limit of {_MAX_RUNS:,} runs.")

    is_history = is_history_rule(rule)
    runs = []
    cell_count = 0
    x = 0
    y = 0
    z = 0
    try:
        for token in _TOKEN.finditer(text):
            count = parse_integer(token[1] or "1")
            symbol = token[2]
            if symbol == "$":
                x = 0
                y += count
            elif symbol == "/" and dimensions == 3:
                x = 0
                y = 0
                z += count
            elif token[0]:
                if state := _read_state(symbol, is_history):
                    runs.append((x, y, z, count, state, token.start(2)))
                    cell_count += count
                    check_size(0, cell_count, max(x + count, y, z))
                x += count
    except LineError as error:
        # Finding a token's line is slow, so errors in the loop carry line 0 and get their real line here.
        raise LineError(int(find_line_numbers(token.start(2))), error.cause) from None

    # Repeat each run's row once for each of its cells, and step x along the run.
    table = np.array(runs, np.int64).reshape(-1, 6)
    counts = table[:, 3]
    table = np.repeat(table, counts, axis=0)
    table[:, 0] += np.arange(cell_count) - np.repeat(counts.cumsum() - counts, counts)

    cell_lines = find_line_numbers(table[:, 5]) if cell_count else np.empty(0, np.int64)
    warnings = ("The letter z was read as a living cell. Golly leaves such cells out.",) if "z" in text else ()
    return Pattern(table[:, :dimensions], table[:, 4], cell_lines, warnings=warnings), end_line


def _normalize_case(text: str) -> str:
    """Undo an editor's change of case. Two-state patterns use `b` and `o`, and others use `.` and capitals."""
    letters = set(re.findall(r"[a-zA-Z.]", "".join(set(text))))
    if letters <= set("boBO") or (letters <= set("BOXYZ") and "O" in letters):
        return text.lower()
    return text.upper() if "a" in letters and "o" not in letters and text.islower() else text


@lru_cache(maxsize=1024)
def _read_state(symbol: str, is_history: bool) -> int:
    """Return the state that a symbol stands for. `A` to `X` are 1 to 24, `pA` is 25, `qA` is 49, and so on."""
    if symbol in ("b", "."):
        return 0
    if re.fullmatch("[o-z]", symbol):
        return 1
    if not symbol:
        raise LineError(0, "the pattern ends on a count with no cell.")
    if not re.fullmatch("[p-y]?[A-X]", symbol):
        raise LineError(0, f"{symbol!r} is not a cell in RLE.")

    state = ord(symbol[-1]) - ord("A") + 1
    if len(symbol) == 2:
        state += 24 * (ord(symbol[0]) - ord("o"))
    return convert_history_state(state, 0) if is_history else state


def is_history_rule(rule: str) -> bool:
    """Return whether the rule is one such as LifeHistory, whose extra states only mark cells."""
    return rule.partition(":")[0].lower().endswith("history")


def convert_history_state(state: int, line_number: int) -> int:
    """Return 1 for a History rule's living states, which are the odd ones, and 0 for its dead ones."""
    if state > 5:
        raise LineError(
            line_number, f"state {state} of a History rule is a wall or unknown, which Stratalife does not run."
        )
    return state % 2


def write_rle(pattern: Pattern) -> str:
    """Return the pattern as RLE text, or as RLE3 if it has three dimensions."""
    header = _write_2d_header(pattern) if pattern.dimensions == 2 else _write_3d_header(pattern)
    lines = [""]
    for token in [*_write_runs(pattern), "!"]:
        if len(lines[-1]) + len(token) > _MAX_LINE_LENGTH:
            lines.append("")
        lines[-1] += token
    return "\n".join([header, *lines]) + "\n"


def _write_2d_header(pattern: Pattern) -> str:
    left, top = pattern.corner
    width, height = pattern.extent
    rule = f", rule = {pattern.rule}" if pattern.rule else ""
    generation = f" Gen={pattern.generation}" if pattern.generation else ""
    note = ""
    if net := pattern.net:
        shape = f" shape={net.shape}" if net.shape else ""
        note = f"#C Stratalife net: kind={net.kind} cells={net.cell_count} size={net.size}{shape}\n"
    return f"#CXRLE Pos={left},{top}{generation}\n{note}x = {width}, y = {height}{rule}"


def _write_3d_header(pattern: Pattern) -> str:
    bounds = pattern.bounds or Bounds((int(2 * np.abs(pattern.cells).max(initial=1) + 1),) * 3, WRAPPED)
    side = int(np.clip(max(bounds.size), MIN_GOLLY_SIDE, MAX_GOLLY_SIDE))
    position = pattern.corner + np.array(bounds.size) // 2
    settings = f"3D version=1 size={side} pos={','.join(map(str, position))}"
    if pattern.generation:
        settings += f" gen={pattern.generation}"
    # Golly has only wrapped cubes. It skips keys that it does not know, so two of our own describe other volumes.
    if bounds.size != (side, side, side):
        settings += f" sides={','.join(map(str, bounds.size))}"
    if bounds.edges != WRAPPED:
        settings += f" edges={bounds.edges.name}"
    x, y, z = pattern.extent
    return f"{settings}\nx={x} y={y} z={z} rule={pattern.rule or '3D5..7/6'}"


def _write_runs(pattern: Pattern) -> list[str]:
    """Return the tokens of the body, such as `3o` and `2$`."""
    # Rows of x, y, z and state, in reading order. A run continues while x rises by 1 and the rest stay the same.
    rows = np.zeros((len(pattern.cells), 4), np.int64)
    rows[:, : pattern.dimensions] = pattern.cells - pattern.corner
    rows[:, 3] = pattern.states
    rows = rows[np.lexsort(rows[:, :3].T)]
    run_starts = np.flatnonzero((np.diff(rows, axis=0, prepend=-9) != (1, 0, 0, 0)).any(axis=1))
    run_lengths = np.diff(run_starts, append=len(rows))

    is_multistate = bool((pattern.states > 1).any())
    dead_symbol = "." if is_multistate else "b"
    tokens = []
    x = 0
    y = 0
    z = 0
    for (run_x, run_y, run_z, state), length in zip(rows[run_starts].tolist(), run_lengths.tolist(), strict=True):
        if run_z != z:
            x = 0
            y = 0
        elif run_y != y:
            x = 0
        state_symbol = _write_state(state) if is_multistate else "o"
        for count, symbol in [(run_z - z, "/"), (run_y - y, "$"), (run_x - x, dead_symbol), (length, state_symbol)]:
            if count:
                tokens.append(f"{count}{symbol}" if count > 1 else symbol)
        x = run_x + length
        y = run_y
        z = run_z
    return tokens


def _write_state(state: int) -> str:
    """Return the symbol of a state in a pattern that has more than two."""
    prefix_index, letter_index = divmod(state - 1, 24)
    prefix = chr(ord("o") + prefix_index) if prefix_index > 0 else ""
    return prefix + chr(ord("A") + letter_index)
