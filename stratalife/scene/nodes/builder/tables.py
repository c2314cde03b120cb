"""Looking numbers up in an image, and named values that are set after a tree is built. Both work in any tree."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Image, NodeSocket, NodeTree

from ....engine.arrays import Floats
from ...blender.images import make_data_image
from .groups import Float, group
from .maths import floor, vector
from .sockets import Socket, Value, get_current_tree, is_geometry_tree, node

_WIDTH = 4096
_SCALE = 2.0**16
"""EEVEE clamps an image's numbers to 65,504, so a table holds them divided by this, which loses nothing."""
_NAME = "stratalife_value"


def make_table(name: str, rows: Floats) -> Image:
    """Return a new packed image that holds (n, 4) numbers."""
    image = make_data_image(name, np.pad(rows / _SCALE, ((0, -len(rows) % _WIDTH), (0, 0))).reshape(-1, _WIDTH, 4))
    image.pack()
    return image


def read_table(image: Image, row: Value, height: Socket) -> tuple[Socket, Socket]:
    """Return a row's first three numbers, and its fourth."""
    place = table_place(row, height)
    if is_geometry_tree():
        pixel = node("GeometryNodeImageTexture", image, place, interpolation="Closest", extension="EXTEND")
    else:
        pixel = node("ShaderNodeTexImage", place, image=image, interpolation="Closest", extension="EXTEND")
    return pixel * _SCALE, pixel["Alpha"] * _SCALE


@group
def table_place(row: Float, height: Float) -> Socket:
    """Where a table's row is in its image."""
    lines = row / _WIDTH
    line = floor(lines)
    return vector(lines - line + 0.5 / _WIDTH, (line + 0.5) / height, 0)


def named_value(name: str) -> Socket:
    """Return the current tree's Value node of this name, and add it first if it is missing."""
    if found := dict(list_named_values(get_current_tree())).get(name):
        return Socket(found)
    value = node("ShaderNodeValue", label=name)
    value.output.node[_NAME] = name
    return value


def named_vector(name: str) -> Socket:
    """Return the three values whose names end in `[0]`, `[1]` and `[2]`."""
    return vector(*(named_value(f"{name}[{axis}]") for axis in range(3)))


def list_named_values(tree: NodeTree) -> Iterator[tuple[str, NodeSocket]]:
    nodes: Any = tree.nodes
    return ((each[_NAME], each.outputs[0]) for each in nodes if each.type == "VALUE" and _NAME in each)
