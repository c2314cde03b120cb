"""Pattern files of every format. The content decides the format, never the file's name."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...errors import StratalifeError, prefix_errors
from ...files import read_bytes, replace_atomically
from ..text import decode_text
from .macrocell import read_macrocell
from .pattern import LineError, Pattern
from .plaintext import PAIR, ROW, read_life, read_plaintext, write_plaintext
from .rle import BODY, HEADER, read_rle, write_rle

MAX_BYTES = 32 * 2**20
MAX_LINES = 2**21

_LONGEST_PREAMBLE = 100_000
_Reader = Callable[[list[str], int], Pattern]


def _refuse_mcell(lines: list[str], first: int) -> Pattern:
    raise LineError(first + 1, "this is an MCell file, which Stratalife does not read. Golly can save it as RLE.")


# A title may stand before a pattern and look like cells, so a header anywhere counts for more than a row.
_SIGNS: list[list[tuple[re.Pattern[str], _Reader]]] = [
    [
        (HEADER, read_rle),
        (re.compile(r"\[M2\].*", re.I), read_macrocell),
        (re.compile(r"#MCell.*", re.I), _refuse_mcell),
    ],
    [(re.compile(r"#Life\s*1\.0[56].*", re.I), read_life)],
    [(BODY, read_rle)],
    [(re.compile(r"#P(\s+-?\d+\s+-?\d+)?"), read_life), (PAIR, read_life), (ROW, read_plaintext)],
]


def parse_pattern(data: bytes | str) -> Pattern:
    text = decode_text(_unpacked(data) if isinstance(data, bytes) else data.encode(errors="replace"))
    if text.count("\n") > MAX_LINES:
        raise StratalifeError(f"The pattern has more than the limit of {MAX_LINES:,} lines. Save it as RLE.")
    lines = text.split("\n")
    for signs in _SIGNS:
        for index, line in enumerate(map(str.strip, lines[:_LONGEST_PREAMBLE])):
            for sign, reader in signs:
                if sign.fullmatch(line):
                    return _noting_titles(reader(lines, index), lines[:index])
    index, line = next(((i, each) for i, each in enumerate(lines) if each.strip()[:1] not in ("", "#", "!")), (0, ""))
    found = f"{line.strip()[:30]!r} begins no pattern" if line else "there are no cells"
    raise LineError(index + 1, f"{found}. Stratalife reads RLE, RLE3, plaintext, Life 1.05 and 1.06, and macrocell.")


def _noting_titles(pattern: Pattern, before: list[str]) -> Pattern:
    """What was passed over as a title might have been a damaged row of cells."""
    for number, line in enumerate(map(str.strip, before), 1):
        if line[:1] not in ("", "#", "!") and re.search(r"\.\.[^.\s]|\.[O*]|[O*]\.|[bo\d]\$|^x\s*=", line):
            raise LineError(number, f"{line[:30]!r} looks like part of a pattern, but cannot be read as one.")
    skipped = [str(n) for n, line in enumerate(before, 1) if not re.match(r"\s*([#!]|3D\b|$)", line, re.I)]
    note = (f"Read as a title, not as cells: line {', '.join(skipped[:5])}.",) if skipped else ()
    return replace(pattern, warnings=(*note, *pattern.warnings))


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"PK\x03\x04"):
        raise StratalifeError("This is a zip archive. Unpack it and choose one pattern.")
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise StratalifeError(f"The gzip data is damaged: {error}.") from None
    if len(unpacked) > MAX_BYTES:
        raise StratalifeError(f"It unpacks to more than the limit of {MAX_BYTES // 2**20} MB.")
    return unpacked


def load_pattern(path: Path) -> Pattern:
    data = read_bytes(path, MAX_BYTES)
    with prefix_errors(path):
        return parse_pattern(data)


def check_suffix(path: Path, dimensions: int) -> None:
    suffixes = [".rle", ".cells"] if dimensions == 2 else [".rle3"]
    if _suffix(path) not in suffixes:
        world = "plane" if dimensions == 2 else "volume"
        raise StratalifeError(f"Cannot write {path}: a {world}'s pattern must end in {' or '.join(suffixes)}.")


def save_pattern(pattern: Pattern, path: Path) -> list[str]:
    """Write the format that the name asks for, gzipped if it ends in .gz. Returns warnings."""
    check_suffix(path, pattern.dimensions)
    pattern, warnings = reduce_to_format(pattern, _suffix(path))
    data = (write_plaintext(pattern, path.stem) if _suffix(path) == ".cells" else write_rle(pattern)).encode()
    with replace_atomically(path) as partial:
        partial.write_bytes(gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)
    return warnings


def reduce_to_format(pattern: Pattern, suffix: str) -> tuple[Pattern, list[str]]:
    """As much of a pattern as a format can hold, and warnings of what it cannot."""
    alive = pattern.states == 1
    if suffix == ".rle" or alive.all():
        return pattern, []
    warning = f"{(~alive).sum()} decaying cells are left out: {suffix} files have two states."
    return Pattern.of(pattern.cells[alive], 1, pattern.rule, pattern.bounds), [warning]


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
