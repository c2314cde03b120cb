"""Placing nodes so that a tree reads from left to right in the node editor."""

from collections import defaultdict
from graphlib import TopologicalSorter

from bpy.types import Node, NodeTree

_COLUMN_WIDTH = 220
_ROW_HEIGHT = 22


def arrange_nodes(tree: NodeTree) -> None:
    """Put each node one column left of the leftmost node that it feeds, and near the height of those nodes."""
    consumers: dict[Node, list[Node]] = {node: [] for node in tree.nodes}
    for link in tree.links:
        consumers[link.from_node].append(link.to_node)

    column_by_node: dict[Node, int] = {}
    nodes_by_column = defaultdict(list)
    for node in TopologicalSorter(consumers).static_order():
        column = 1 + max((column_by_node[consumer] for consumer in consumers[node]), default=-1)
        column_by_node[node] = column
        nodes_by_column[column].append(node)

    locations: dict[Node, tuple[float, float]] = {}
    for column, nodes in sorted(nodes_by_column.items()):
        ideal_y = {node: max((locations[consumer][1] for consumer in consumers[node]), default=0) for node in nodes}
        y = max(ideal_y.values())
        for node in sorted(nodes, key=lambda node: -ideal_y[node]):
            y = min(y, ideal_y[node])
            locations[node] = (-column * _COLUMN_WIDTH, y)
            y -= _ROW_HEIGHT * (5 + sum(socket.enabled for socket in [*node.inputs, *node.outputs]))
    # Setting them one by one would update the whole tree each time.
    tree.nodes.foreach_set("location", [value for node in tree.nodes for value in locations[node]])
