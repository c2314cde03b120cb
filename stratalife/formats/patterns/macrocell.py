"""Golly's macrocell format: a quadtree, one node to a line."""

import re
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ..bounds import split_bounds
from ..rules import read_rule
from .pattern import MAX_EXTENT, LineError, Pattern, blame_line, check_size
from .rle import convert_history_state, is_history_rule

MAX_NODES = 2**19
_MAX_LEVEL = 256


class _Node(NamedTuple):
    level: int
    """The node is a square of 2**level cells along a side."""
    population: int
    box: tuple[int, int, int, int]
    """The left, top, right and bottom of its cells, inclusive."""
    cells: list[tuple[int, int, int]]
    """The x, y and state of each cell of a leaf."""
    children: list[tuple[int, int, int]]
    """The x, y and node index of each child of a branch."""


def read_macrocell(lines: list[str], first_index: int) -> Pattern:
    """Read the pattern whose `[M2]` header is `lines[first_index]`."""
    if len(lines) > first_index + MAX_NODES:
        raise LineError(first_index + MAX_NODES, f"the pattern has more than the limit of {MAX_NODES:,} nodes.")

    # The file numbers its nodes from 1, and 0 means an empty square.
    nodes = [_Node(0, 0, (0, 0, 0, 0), [], [])]
    rule = "B3/S23"
    rule_line = first_index + 1
    root_line = first_index + 1
    for line_number, line in enumerate(map(str.strip, lines[first_index + 1 :]), first_index + 2):
        if line[:2].upper() == "#R":
            rule = line[2:].strip()
            rule_line = line_number
        elif line and not line.startswith("#"):
            if line[0] in ".*$":
                nodes.append(_read_drawn_leaf(line, line_number))
            else:
                nodes.append(_read_numeric_node(line, line_number, nodes, is_history_rule(rule)))
            root_line = line_number

    # A few lines can describe more cells than any memory holds, so the tree is measured before it is expanded.
    root = nodes[-1]
    left, top, right, bottom = root.box
    try:
        check_size(root_line, root.population, max(right - left, bottom - top))
    except LineError:
        # If the rule cannot be run either, report that instead: it is more useful to know.
        with blame_line(rule_line):
            read_rule(split_bounds(rule)[0])
        raise

    table = _expand_tree(nodes)
    half_side = 2**root.level // 2
    corner = [left - half_side, top + 1 - half_side]
    is_near_origin = max(map(abs, corner)) < MAX_EXTENT // 2
    cells = table[:, :2] + (corner if is_near_origin else 0)
    pattern = Pattern(cells, table[:, 2], np.full(len(table), root_line), rule, rule_line)
    return pattern if is_near_origin else pattern.centred()


def _read_drawn_leaf(line: str, line_number: int) -> _Node:
    """Read an 8 x 8 leaf of a two-state pattern, such as `.*$..*$***$`."""
    rows = line.removesuffix("$").split("$")
    if not re.fullmatch(r"[.*$]+", line) or len(rows) > 8 or max(map(len, rows)) > 8:
        raise LineError(line_number, "a macrocell leaf is at most 8 rows of 8 cells, written with . * and $.")
    return _make_leaf(3, [(x, y, 1) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol == "*"])


def _read_numeric_node(line: str, line_number: int, nodes: list[_Node], is_history: bool) -> _Node:
    """Read a level and four quarters. At level 1 the quarters are states; above it they are indices of `nodes`."""
    if not re.fullmatch(r"[0-9]{1,9}(\s+[0-9]{1,9}){4}", line) or not 1 <= int(line.split()[0]) <= _MAX_LEVEL:
        raise LineError(
            line_number, f"a macrocell node is a level up to {_MAX_LEVEL} and four numbers, not {line[:30]!r}."
        )
    level, *values = map(int, line.split())
    if level == 1 and is_history:
        values = [convert_history_state(state, line_number) for state in values]
    half_side = 2 ** (level - 1)
    quarters = [(half_side * (i % 2), half_side * (i // 2), value) for i, value in enumerate(values) if value]
    if level == 1:
        return _make_leaf(1, quarters)

    if any(child >= len(nodes) or nodes[child].level != level - 1 for _, _, child in quarters):
        raise LineError(line_number, f"a node of level {level} must be made of earlier nodes of level {level - 1}.")
    children = [(x, y, child) for x, y, child in quarters if nodes[child].population]
    corners = [(x + nodes[child].box[i], y + nodes[child].box[i + 1]) for x, y, child in children for i in (0, 2)]
    population = sum(nodes[child].population for _, _, child in children)
    return _Node(level, population, _find_bounding_box(corners), [], children)


def _make_leaf(level: int, cells: list[tuple[int, int, int]]) -> _Node:
    return _Node(level, len(cells), _find_bounding_box([(x, y) for x, y, _ in cells]), cells, [])


def _find_bounding_box(points: list[tuple[int, int]]) -> tuple[int, int, int, int]:
    xs, ys = zip(*(points or [(0, 0)]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _expand_tree(nodes: list[_Node]) -> Ints:
    """Return (cells, 3) rows of x, y and state, measured from the corner of the root's box."""
    corners_by_node = {len(nodes) - 1: [np.zeros((1, 2), np.int64)]}
    tables = [np.empty((0, 3), np.int64)]
    # Children come before their parents, so a backward pass knows every place of a node when it reaches it.
    for index in range(len(nodes) - 1, 0, -1):
        if index not in corners_by_node:
            continue
        node = nodes[index]
        corners = np.concatenate(corners_by_node.pop(index))
        left, top = node.box[:2]
        for x, y, child in node.children:
            offset = (x + nodes[child].box[0] - left, y + nodes[child].box[1] - top)
            corners_by_node.setdefault(child, []).append(corners + offset)
        if node.cells:
            cells = np.array(node.cells) - (left, top, 0)
            tables.append((np.pad(corners, ((0, 0), (0, 1)))[:, None] + cells).reshape(-1, 3))
    return np.concatenate(tables)
