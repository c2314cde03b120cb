"""Loading and saving pattern files. When reading, the content decides the format, never the file's name."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...errors import StratalifeError, prefix_errors
from ...files import read_bytes, write_bytes
from ..text import UNDECODABLE, decode_text
from .macrocell import read_macrocell
from .pattern import LineError, Pattern
from .plaintext import PAIR, ROW, read_life, read_plaintext, write_plaintext
from .rle import BODY, HEADER, read_rle, write_rle

MAX_BYTES = 32 * 2**20
MAX_LINES = 2**21
_MAX_PREAMBLE_LINES = 100_000

_Reader = Callable[[list[str], int], Pattern]


def _refuse_mcell(lines: list[str], first_index: int) -> Pattern:
    raise LineError(first_index + 1, "this is an MCell file, which Stratalife does not read. Golly can save it as RLE.")


# The lines that identify each format, in groups from the most certain to the least. The whole file is searched for
# one group before the next, because a title before a header may look like a row of cells.
_SIGNATURE_GROUPS: list[list[tuple[re.Pattern[str], _Reader]]] = [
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
    """Read a pattern in any supported format, from pasted text or from a file's bytes, which may be gzipped."""
    text = decode_text(_decompress(data) if isinstance(data, bytes) else data.encode(errors="replace"))
    if text.count("\n") > MAX_LINES:
        raise StratalifeError(f"The pattern has more than the limit of {MAX_LINES:,} lines. Save it as RLE.")

    lines = text.replace(UNDECODABLE, " ").split("\n")
    for signatures in _SIGNATURE_GROUPS:
        for index, line in enumerate(map(str.strip, lines[:_MAX_PREAMBLE_LINES])):
            for signature, reader in signatures:
                if signature.fullmatch(line):
                    pattern = _warn_of_skipped_lines(reader(lines, index), lines[:index])
                    return _warn_of_undecodable_bytes(pattern, text)
    raise _make_no_pattern_error(lines)


def _make_no_pattern_error(lines: list[str]) -> LineError:
    hint = "Stratalife reads RLE, RLE3, plaintext, Life 1.05 and 1.06, and macrocell."
    for line_number, line in enumerate(map(str.strip, lines), 1):
        if not _is_blank_or_comment(line):
            return LineError(line_number, f"{line[:30]!r} begins no pattern. {hint}")
    return LineError(1, f"there are no cells. {hint}")


def _warn_of_skipped_lines(pattern: Pattern, preamble: list[str]) -> Pattern:
    """Return the pattern with a warning about any title before it. Raise if a title looks like damaged cells."""
    title_lines = []
    for line_number, line in enumerate(map(str.strip, preamble), 1):
        if _is_blank_or_comment(line):
            continue
        if re.search(r"\.\.[^.\s]|\.[O*]|[O*]\.|[bo\d]\$|^x\s*=", line):
            raise LineError(line_number, f"{line[:30]!r} looks like part of a pattern, but cannot be read as one.")
        # RLE3's line of settings stands before its header, and is no title.
        if not re.match(r"3D\b", line, re.I):
            title_lines.append(str(line_number))

    if not title_lines:
        return pattern
    warning = f"Read as a title, not as cells: line {', '.join(title_lines[:5])}."
    return replace(pattern, warnings=(warning, *pattern.warnings))


def _warn_of_undecodable_bytes(pattern: Pattern, text: str) -> Pattern:
    match = re.search(rf"(?m)^[^#!\n{UNDECODABLE}]*{UNDECODABLE}", text)
    if not match:
        return pattern
    line_number = text.count("\n", 0, match.start()) + 1
    warning = f"Characters that are not UTF-8 were read as blanks, from line {line_number}. Check the cells."
    return replace(pattern, warnings=(*pattern.warnings, warning))


def _is_blank_or_comment(stripped_line: str) -> bool:
    return stripped_line[:1] in ("", "#", "!")


def _decompress(data: bytes) -> bytes:
    """Return the contents of gzip data, and any other data unchanged. Zip archives are refused."""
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
    """Raise unless the path names a format that can hold a pattern of these dimensions."""
    suffixes = [".rle", ".cells"] if dimensions == 2 else [".rle3"]
    if _get_format_suffix(path) not in suffixes:
        world = "plane" if dimensions == 2 else "volume"
        raise StratalifeError(f"Cannot write {path}: a {world}'s pattern must end in {' or '.join(suffixes)}.")


def save_pattern(pattern: Pattern, path: Path) -> list[str]:
    """Write the format that the name asks for, gzipped if it ends in .gz. Return any warnings."""
    check_suffix(path, pattern.dimensions)
    suffix = _get_format_suffix(path)
    pattern, warnings = reduce_to_format(pattern, suffix)

    text = write_plaintext(pattern, path.stem) if suffix == ".cells" else write_rle(pattern)
    data = text.encode()
    write_bytes(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)
    return warnings


def reduce_to_format(pattern: Pattern, suffix: str) -> tuple[Pattern, list[str]]:
    """Return the pattern without the cells that the format cannot hold, and a warning if there are any."""
    alive = pattern.states == 1
    if suffix == ".rle" or alive.all():
        return pattern, []
    warning = f"{(~alive).sum()} decaying cells are left out: {suffix} files have two states."
    reduced = replace(pattern, cells=pattern.cells[alive], states=pattern.states[alive], lines=pattern.lines[alive])
    return reduced, [warning]


def _get_format_suffix(path: Path) -> str:
    """Return the suffix in lower case, ignoring a final `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
