"""Finding a pattern in what forums, chats and programs wrap around it, and reading the notes beside it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ...errors import StratalifeError
from ..bounds import split_bounds
from ..rules import MAX_RULE_LENGTH, guess_rule_dimensions, read_rule
from .pattern import LineError, Pattern

_MAX_BLOCKS = 16
_QUOTE_MARKS = re.compile(r"(?m)^[^\S\n]*+(?:>[^\S\n]?)+")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufe0f]")
_BLOCK = re.compile(
    r"""
    (?P<comment>^[^\S\n]*+[\#!].*)
    | (?P<fence>```|~~~|\"\"\"|\'\'\')(?:(?![oO]+\n|[xX]+\n)[a-zA-Z]+(?=\n))?(?P<fenced>(?s:.*?))(?:(?P=fence)|\Z)
    | (?:\[code[^]\n]{0,40}]|(?:<(?:pre|code)[^>\n]{0,80}>)+)(?P<tagged>(?s:.*?))(?:\[/code]|</(?:pre|code)>|\Z)
    | `(?P<inline>[^`]+)`
    | (?:^|=)[^\S\n]*+(?P<quote>["'])(?P<quoted>[^"'$]*+\$[^"']*+)(?P=quote)
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_HEADER_START = re.compile(r"x\s*=\s*\d+\s*,\s*y\s*=\s*\d", re.IGNORECASE)
_RULE_NOTE = re.compile(r"(?:[#!]\w?\s|[#!])?\s*+rule(?:string)?\s*+([:=])?\s*+(.+)", re.IGNORECASE)
_RULE_WORD = re.compile(r"\bB\d[-\da-z]*+/S[-\da-z]*+(?:/[CG]?\d+)?", re.IGNORECASE)


class Passage(NamedTuple):
    """A part of a text that may be a pattern."""

    lines: list[str]
    """As many as the text has up to its end, with all that lies before it left empty."""
    start: int = 0
    end: int = 0
    """Where it lies in the text, or both 0 if it is all of it."""

    def list_lines_outside(self, text: str) -> list[str]:
        """Return the text's lines without the passage."""
        gap = "\n" * text.count("\n", self.start, self.end)
        return f"{text[: self.start]}{gap}{text[self.end :]}".split("\n") if self.end else []


def remove_quoting(text: str) -> str:
    """Return the text without a reply's quote marks, invisible characters, and the escapes of a one-line string."""
    if "\n" not in text.strip():
        text = re.sub(r"(?:\\r)?\\n|<br */?>", "\n", text)
    return _QUOTE_MARKS.sub("", _INVISIBLE.sub("", text))


def list_passages(text: str) -> list[Passage]:
    """Return each block of code, then the whole text, and then all from an RLE header in the middle of a line."""
    blocks = (match for match in _BLOCK.finditer(text) if not match["comment"])
    passages = [
        _cut_out(text, *match.span(match.lastgroup or 0), match.start(), match.end())
        for match in islice(blocks, _MAX_BLOCKS)
    ]
    passages.append(Passage(text.split("\n")))
    for match in islice(_HEADER_START.finditer(text), _MAX_BLOCKS):
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip()
        # A pattern whose line ends were lost begins with its comments.
        if before and (before[0] not in "#!" or "\n" not in text.strip()):
            return [*passages, _cut_out(text, match.start(), len(text), match.start(), len(text))]
    return passages


def _cut_out(text: str, start: int, end: int, outer_start: int, outer_end: int) -> Passage:
    return Passage([""] * text.count("\n", 0, start) + text[start:end].split("\n"), outer_start, outer_end)


def apply_notes(pattern: Pattern, lines: list[str], prose: dict[int, str]) -> Pattern:
    """Return the pattern with the rule that a note gives if it has none, and with warnings of what was left out.

    `prose` has the lines that are neither cells nor comments, by their numbers.
    """
    warnings = list(pattern.warnings)
    prose = dict(prose)
    if pattern.rule is None:
        for line_number, rule in islice(_iterate_rule_notes(lines, prose), 1):
            pattern = replace(pattern, rule=rule, rule_line=line_number)
            prose.pop(line_number, None)
    if pattern.rule is None:
        for line_number, line in prose.items():
            if (match := _RULE_WORD.search(line)) and match[0].upper() != "B3/S23":
                warnings.append(f"Line {line_number} mentions {match[0]}. To run it, add the line Rule: {match[0]}")
                break
    if prose:
        numbers = ", ".join(map(str, sorted(prose)[:5])) + (" and more" if len(prose) > 5 else "")
        warnings.insert(0, f"Read as prose, not as cells: line{'s' * (len(prose) > 1)} {numbers}.")

    if script_line := _find_viewer_paste(lines):
        if not len(pattern.cells):
            raise LineError(script_line, "the cells are in a LifeViewer script, which Stratalife does not run.")
        warnings.append(f"The cells that a LifeViewer script pastes on line {script_line} were left out.")
    return replace(pattern, warnings=tuple(warnings))


def _iterate_rule_notes(lines: list[str], prose: dict[int, str]) -> Iterator[tuple[int, str]]:
    for line_number, line in enumerate(map(str.strip, lines), 1):
        if len(line) > MAX_RULE_LENGTH:
            continue
        if match := _RULE_NOTE.fullmatch(line):
            text = match[2].rstrip(".")
            # After a colon, one word names a rule even if we cannot run it. That must not pass for Life.
            if _is_rule(text) or (match[1] and " " not in text):
                yield line_number, text
            elif word := _RULE_WORD.search(text):
                yield line_number, word[0]
        elif line_number in prose and "/" in line and line[0] in "BbSs" and _is_rule(line):
            yield line_number, line


def _is_rule(text: str) -> bool:
    with suppress(StratalifeError):
        rule, _ = split_bounds(text)
        return bool(read_rule(rule, guess_rule_dimensions(rule)))
    return False


def _find_viewer_paste(lines: list[str]) -> int | None:
    is_script = False
    for line_number, line in enumerate(lines, 1):
        is_script = is_script or "[[" in line
        if is_script and re.search(r"\bPASTE\s", line):
            return line_number
    return None
