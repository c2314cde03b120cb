"""Placing nodes so that a tree reads from left to right in the node editor."""

from collections import defaultdict
from graphlib import TopologicalSorter
from typing import Any

_COLUMN_WIDTH = 220
_ROW_HEIGHT = 22


def arrange_nodes(tree: Any) -> None:
    """Each node goes one column left of its leftmost consumer, near the consumers' height."""
    consumers: dict[Any, list[Any]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        consumers[link.from_node].append(link.to_node)
    column: dict[Any, int] = {}
    columns = defaultdict(list)
    for node in TopologicalSorter(consumers).static_order():
        column[node] = 1 + max((column[consumer] for consumer in consumers[node]), default=-1)
        columns[column[node]].append(node)
    for number, nodes in sorted(columns.items()):
        wanted = {node: max((consumer.location.y for consumer in consumers[node]), default=0) for node in nodes}
        top = max(wanted.values())
        for node in sorted(nodes, key=lambda node: -wanted[node]):
            top = min(top, wanted[node])
            node.location = (-number * _COLUMN_WIDTH, top)
            top -= _ROW_HEIGHT * (5 + sum(socket.enabled for socket in [*node.inputs, *node.outputs]))
