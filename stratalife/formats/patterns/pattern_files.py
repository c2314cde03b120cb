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
from . import vox
from .apgcodes import APGCODE, read_apgcode
from .golly import list_golly_warnings
from .grids import SIZE_LINE, is_grid_line, read_grid, resembles_cells, translate_symbols
from .macrocell import read_macrocell
from .mcell import read_mcell
from .pattern import LineError, Pattern
from .plaintext import read_life, write_plaintext
from .rle import BODY, HEADER, read_rle, write_rle
from .wrapping import Passage, apply_notes, list_passages, remove_quoting

MAX_BYTES = 32 * 2**20
MAX_LINES = 2**21
_MAX_PREAMBLE_LINES = 100_000
_SCRIPT_LINE = re.compile(
    r"(?m)^[ \t]*+(?:local \w++ *+= *+(?:golly\(\)|require\b)|require *+[(\"']|(?:import|from) (?:golly|glife)\b)"
)

_Reader = Callable[[list[str], int], Pattern]
_Signatures = list[tuple[Callable[[str], object], _Reader]]

# The lines that identify each format, in groups from the most certain to the least. The whole text is searched for
# one group before the next, because a title before a header may look like a row of cells.
_SIGNATURE_GROUPS: list[_Signatures] = [
    [
        (HEADER.fullmatch, read_rle),
        (re.compile(r"\[M2\]", re.I).match, read_macrocell),
        (re.compile(r"#MCell", re.I).match, read_mcell),
    ],
    [(re.compile(r"#Life\s*1\.0[56]", re.I).match, read_life)],
    [(BODY.fullmatch, read_rle), (APGCODE.fullmatch, read_apgcode)],
    [(re.compile(r"#P(\s+-?\d+\s+-?\d+)?").fullmatch, read_life)],
    [(is_grid_line, read_grid)],
]


def parse_pattern(data: bytes | str) -> Pattern:
    """Read a pattern in any supported format, from pasted text or from a file's bytes, which may be gzipped."""
    data = _decompress(data) if isinstance(data, bytes) else data.encode(errors="replace")
    if data.startswith(vox.MAGIC) and b"MAIN" in data[:12]:
        return vox.read_vox(data)
    decoded = decode_text(data)
    text = remove_quoting(decoded.replace(UNDECODABLE, " "))
    if text.count("\n") > MAX_LINES:
        raise StratalifeError(f"The pattern has more than the limit of {MAX_LINES:,} lines. Save it as RLE.")

    if script := _SCRIPT_LINE.search(text):
        cause = "this is a script for Golly, not a pattern. Run it there, and save what it makes as RLE."
        raise LineError(text.count("\n", 0, script.start()) + 1, cause)

    passages = list_passages(text)
    for signatures in _SIGNATURE_GROUPS:
        if signatures is _SIGNATURE_GROUPS[-1]:
            passages = [passage._replace(lines=translate_symbols(passage.lines)) for passage in passages]
        for passage in passages:
            if found := _find_signature(passage.lines, signatures):
                reader, index = found
                pattern = _read_passage(text, passage, reader, index)
                later = (each for each in passages if each.start >= passage.end > 0)
                if second := next(filter(None, (_find_signature(each.lines, signatures) for each in later)), None):
                    pattern = pattern.with_warning(f"A second pattern, from line {second[1] + 1}, was left out.")
                return _warn_of_undecodable_bytes(_add_default_rule(pattern, reader), decoded)
    raise _make_no_pattern_error(text.split("\n"))


def _find_signature(lines: list[str], signatures: _Signatures) -> tuple[_Reader, int] | None:
    for index, line in enumerate(map(str.strip, lines[:_MAX_PREAMBLE_LINES])):
        for matches, reader in signatures if line else ():
            if matches(line):
                return reader, index
    return None


def _read_passage(text: str, passage: Passage, reader: _Reader, first_index: int) -> Pattern:
    """Read the pattern that begins on a line of a passage, with what the lines around it say."""
    pattern = reader(passage.lines, first_index)
    preamble = _list_prose(passage.lines[:first_index])
    for line_number, line in preamble.items():
        if resembles_cells(line) or re.search(r"[bo\d]\$|^x\s*=", line):
            raise LineError(line_number, f"{line[:30]!r} looks like part of a pattern, but cannot be read as one.")
    prose = preamble | _list_prose(passage.list_lines_outside(text))
    prose |= {number: passage.lines[number - 1].strip() for number in pattern.prose_lines}
    if reader is read_grid and prose and not len(pattern.cells):
        raise _make_no_pattern_error(text.split("\n"))
    return apply_notes(pattern, text.split("\n"), prose)


def _list_prose(lines: list[str]) -> dict[int, str]:
    """Return the lines of words by their numbers, but for comments, a size, and the start of RLE3 or of a list."""
    return {
        line_number: line
        for line_number, line in enumerate(map(str.strip, lines), 1)
        if not _is_blank_or_comment(line)
        and not SIZE_LINE.fullmatch(line)
        and not re.fullmatch(r"3D\b.*|\W*(?:</\w+>)?|\w+\s*=[\w\s.]*[\[({]*", line, re.I)
    }


def _add_default_rule(pattern: Pattern, reader: _Reader) -> Pattern:
    """Every format but a grid means Conway's rule if it names none. A grid runs under the figure's own."""
    return pattern if pattern.rule or reader is read_grid else replace(pattern, rule="B3/S23")


def _make_no_pattern_error(lines: list[str]) -> LineError:
    hint = "Stratalife reads RLE, grids of cells, coordinates, apgcodes, and Life, macrocell, MCell and .vox files."
    for line_number, line in enumerate(map(str.strip, lines), 1):
        if not _is_blank_or_comment(line):
            return LineError(line_number, f"{line[:30]!r} begins no pattern. {hint}")
    return LineError(1, f"there are no cells. {hint}")


def _warn_of_undecodable_bytes(pattern: Pattern, text: str) -> Pattern:
    match = re.search(rf"(?m)^[^#!\n{UNDECODABLE}]*{UNDECODABLE}", text)
    if not match:
        return pattern
    line_number = text.count("\n", 0, match.start()) + 1
    warning = f"Characters that are not UTF-8 were read as blanks, from line {line_number}. Check the cells."
    return pattern.with_warning(warning)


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


def list_suffixes(dimensions: int, is_net: bool) -> list[str]:
    """Return the suffixes of the formats that can hold such a pattern, with that of RLE first."""
    return [".rle3", ".vox"] if dimensions == 3 else [".rle"] if is_net else [".rle", ".cells"]


def check_suffix(path: Path, suffixes: list[str]) -> None:
    if _get_format_suffix(path) not in suffixes:
        raise StratalifeError(f"Cannot write {path}: this world's pattern must end in {' or '.join(suffixes)}.")


def save_pattern(pattern: Pattern, path: Path) -> list[str]:
    """Write the format that the name asks for, gzipped if it ends in .gz. Return any warnings."""
    check_suffix(path, list_suffixes(pattern.dimensions, pattern.net is not None))
    suffix = _get_format_suffix(path)
    pattern, warnings = reduce_to_format(pattern, suffix)
    if suffix == ".vox":
        data = vox.write_vox(pattern)
    else:
        data = (write_plaintext(pattern, path.stem) if suffix == ".cells" else write_rle(pattern)).encode()
    write_bytes(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)
    return warnings


def reduce_to_format(pattern: Pattern, suffix: str) -> tuple[Pattern, list[str]]:
    """Return the pattern without what the format cannot hold, and warnings of that and of what Golly cannot run."""
    warnings = list_golly_warnings(pattern) if suffix in (".rle", ".rle3") else []
    if suffix == ".cells" and pattern.rule:
        # Without the cells' place, the bounds would mislead.
        pattern = replace(pattern, rule=pattern.rule.partition(":")[0])
    alive = pattern.states == 1
    if suffix == ".rle" or alive.all():
        return pattern, warnings
    warnings.append(f"{(~alive).sum()} decaying cells are left out: {suffix} files have two states.")
    reduced = replace(pattern, cells=pattern.cells[alive], states=pattern.states[alive], lines=pattern.lines[alive])
    return reduced, warnings


def _get_format_suffix(path: Path) -> str:
    """Return the suffix in lower case, ignoring a final `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
