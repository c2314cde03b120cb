"""Strings, and text as flat meshes."""

from ... import compat
from ..builder.geometry import index_switch, store_attributes, transform
from ..builder.groups import Float, String, Vector, group
from ..builder.sockets import Socket, Value, node


def input_string(content: str) -> Socket:
    return node("FunctionNodeInputString", string=content)


def value_to_string(number: Value) -> Socket:
    return node("FunctionNodeValueToString", number)


def string_length(string: Socket) -> Socket:
    return node("FunctionNodeStringLength", string)


def join_words(*parts: Socket | str) -> Socket:
    return node(
        "GeometryNodeStringJoin", " ", [input_string(part) if isinstance(part, str) else part for part in parts]
    )


def _fill_letters(outlines: Socket) -> Socket:
    return node("GeometryNodeRealizeInstances", node("GeometryNodeFillCurve", outlines))


@group
def text(string: String, size: Float, right: Float, at: Vector, light: Vector) -> Socket:
    """One line that begins at a point, or ends there if `right` is 1."""
    letters = _fill_letters(node("GeometryNodeStringToCurves", string))
    width = node("GeometryNodeBoundBox", letters)["Max"] * (1, 0, 0)
    return store_attributes(transform(letters, Translation=at - width * (right * size), Scale=size), light=light)


@group
def paragraph(string: String, size: Float, width: Float, side: Float, light: Vector) -> Socket:
    """Lines that wrap at a width. They are aligned left, centred or right for a side of -1, 0 or 1."""
    outlines = [
        node("GeometryNodeStringToCurves", string, Size=size, Text_Box_Width=width, **compat.align_text(across))
        for across in ("Left", "Center", "Right")
    ]
    return store_attributes(_fill_letters(index_switch(side + 1, outlines)), light=light)
