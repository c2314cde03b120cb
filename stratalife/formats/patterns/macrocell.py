"""Golly's macrocell format: a quadtree, one node to a line."""

import re
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ..bounds import split_bounds
from ..rules import read_rule
from .pattern import MAX_EXTENT, LineError, Pattern, blame_line, check_size
from .rle import convert_history_state, is_history_rule

_Cell = tuple[int, int, int]
_DEEPEST = 256
MAX_NODES = 2**19


class _Node(NamedTuple):
    level: int
    population: int
    box: tuple[int, int, int, int]
    """The least and the greatest x and y of its cells."""
    cells: list[_Cell]
    """For a leaf: x, y and state."""
    children: list[_Cell]
    """For a branch: x, y and node."""


def read_macrocell(lines: list[str], first: int) -> Pattern:
    if len(lines) > first + MAX_NODES:
        raise LineError(first + MAX_NODES, f"the pattern has more than the limit of {MAX_NODES:,} nodes.")
    nodes = [_Node(0, 0, (0, 0, 0, 0), [], [])]
    rule, rule_line, root_line = "B3/S23", first + 1, first + 1
    for number, line in enumerate((line.strip() for line in lines[first + 1 :]), first + 2):
        if line[:2].upper() == "#R":
            rule, rule_line = line[2:].strip(), number
        elif line and not line.startswith("#"):
            history = is_history_rule(rule)
            nodes.append(_leaf(line, number) if line[0] in ".*$" else _branch(line, number, nodes, history))
            root_line = number
    root = nodes[-1]
    left, top, right, bottom = root.box
    # A few lines can describe more cells than any memory holds, so the tree is measured before it is expanded.
    try:
        check_size(root_line, root.population, max(right - left, bottom - top))
    except LineError:
        # If the rule cannot be run either, that is the more useful thing to hear.
        with blame_line(rule_line):
            read_rule(split_bounds(rule)[0])
        raise
    table = _expand(nodes)
    half = 2**root.level // 2
    corner = [left - half, top + 1 - half]
    placed = max(map(abs, corner)) < MAX_EXTENT // 2
    pattern = Pattern(
        table[:, :2] + (corner if placed else 0), table[:, 2], np.full(len(table), root_line), rule, rule_line
    )
    return pattern if placed else pattern.centred()


def _leaf(line: str, number: int) -> _Node:
    rows = line.removesuffix("$").split("$")
    if not re.fullmatch(r"[.*$]+", line) or len(rows) > 8 or max(map(len, rows)) > 8:
        raise LineError(number, "a macrocell leaf is at most 8 rows of 8 cells, written with . * and $.")
    return _of_cells(3, [(x, y, 1) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "*"])


def _of_cells(level: int, cells: list[_Cell]) -> _Node:
    return _Node(level, len(cells), _box([(x, y) for x, y, _ in cells]), cells, [])


def _box(points: list[tuple[int, int]]) -> tuple[int, int, int, int]:
    xs, ys = zip(*(points or [(0, 0)]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _branch(line: str, number: int, nodes: list[_Node], history: bool) -> _Node:
    if not re.fullmatch(r"[0-9]{1,9}(\s+[0-9]{1,9}){4}", line) or not 1 <= int(line.split()[0]) <= _DEEPEST:
        raise LineError(number, f"a macrocell node is a level up to {_DEEPEST} and four numbers, not {line[:30]!r}.")
    level, *parts = map(int, line.split())
    if level == 1 and history:
        parts = [convert_history_state(state, number) for state in parts]
    half = 2 ** (level - 1)
    quarters = [(half * (at % 2), half * (at // 2), part) for at, part in enumerate(parts) if part]
    if level == 1:
        return _of_cells(1, quarters)
    if any(child >= len(nodes) or nodes[child].level != level - 1 for _, _, child in quarters):
        raise LineError(number, f"a node of level {level} must be made of earlier nodes of level {level - 1}.")
    children = [(x, y, child) for x, y, child in quarters if nodes[child].population]
    corners = [(x + nodes[child].box[i], y + nodes[child].box[i + 1]) for x, y, child in children for i in (0, 2)]
    return _Node(level, sum(nodes[child].population for _, _, child in children), _box(corners), [], children)


def _expand(nodes: list[_Node]) -> Ints:
    """(cells, 3) x, y and state, from the corner of the root's box. Children come first, so one pass back does it."""
    places = {len(nodes) - 1: [np.zeros((1, 2), np.int64)]}
    found = [np.empty((0, 3), np.int64)]
    for index in range(len(nodes) - 1, 0, -1):
        if index not in places:
            continue
        node, corners = nodes[index], np.concatenate(places.pop(index))
        left, top = node.box[:2]
        for x, y, child in node.children:
            places.setdefault(child, []).append(
                corners + (x + nodes[child].box[0] - left, y + nodes[child].box[1] - top)
            )
        if node.cells:
            cells = np.array(node.cells) - (left, top, 0)
            found.append((np.pad(corners, ((0, 0), (0, 1)))[:, None] + cells).reshape(-1, 3))
    return np.concatenate(found)
