"""MCell's files for Life, Generations and Larger than Life."""

import re
from dataclasses import replace

import numpy as np

from .pattern import LineError, Pattern
from .rle import read_body

_TO_RLE_PREFIXES = str.maketrans("abcdefghij", "pqrstuvwxy")
"""States past 24 have a letter before their own."""


def read_mcell(lines: list[str], first_index: int) -> Pattern:
    """Read the pattern whose `#MCell` line is `lines[first_index]`."""
    body = []
    values: dict[str, tuple[int, str]] = {}
    for line_number, line in enumerate(lines[first_index:], first_index + 1):
        if match := re.match(r"\s*#([A-Za-z]+)\s(.*)", line):
            if match[1].upper() == "L":
                body.append((line_number, match[2]))
            else:
                values.setdefault(match[1].upper(), (line_number, match[2].strip()))

    game_line, game = values.get("GAME", (first_index + 1, "Life"))
    if game.lower() not in ("life", "generations", "larger than life"):
        raise LineError(
            game_line,
            f"this is an MCell file for {game:.40}. Stratalife runs its Life, Generations and Larger than Life.",
        )
    rule_line, rule = values.get("RULE", (game_line, "23/3"))
    board_size = None
    if "BOARD" in values:
        board_line, board = values["BOARD"]
        if not (sides := re.fullmatch(r"(\d{1,9})\s*x\s*(\d{1,9})", board, re.IGNORECASE | re.ASCII)):
            raise LineError(board_line, f"the board must be like 200x100, not {board[:30]!r}.")
        board_size = np.array([int(side) for side in sides.groups()])
        rule += f":{'T' if values.get('WRAP', (0, '0'))[1] == '1' else 'P'}{sides[1]},{sides[2]}"

    pattern, _ = read_body([(number, line.translate(_TO_RLE_PREFIXES)) for number, line in body], 2, rule)
    # Under a rule without decay, MCell's states are only the colours of ages.
    has_ages = game.lower() == "life" or re.search(",C[012],", rule, re.IGNORECASE)
    states = np.ones_like(pattern.states) if has_ages else pattern.states
    pattern = replace(pattern, states=states, rule=rule, rule_line=rule_line)
    if board_size is None:
        return pattern.centred()
    # As in Golly, the rows begin at the board's corner, and then move by half of the room that is left.
    return replace(pattern, cells=pattern.cells - board_size // 2 + (board_size + 1 - pattern.extent) // 2)
