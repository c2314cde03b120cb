"""Strings, and text as flat meshes."""

from ...blender import compat
from ..builder.geometry import attribute, index, index_switch, join, position, store_attributes, transform
from ..builder.groups import Float, Geometry, String, Vector, group
from ..builder.maths import dot
from ..builder.sockets import Socket, Value, node

_RAY = (0.83, 0.56, 0)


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


@group
def filled_letters(outlines: Geometry) -> Socket:
    """Letters as one flat mesh. Fill Curve leaves a hole where a letter's strokes overlap, so those are filled too."""
    letters = node("GeometryNodeRealizeInstances", node("GeometryNodeFillCurve", outlines))
    curves = node("GeometryNodeRealizeInstances", store_attributes(outlines, "INSTANCE", letter=index()))
    curves = node("GeometryNodeSetSplineResolution", curves, Resolution=3)
    # Within a frame, Fill Curve fills just what it left empty before.
    frame = node("GeometryNodeCurvePrimitiveQuadrilateral", Width=2000, Height=2000)
    empty = node("GeometryNodeFillCurve", join(curves, frame))

    edges = node("GeometryNodeCurveToMesh", curves)
    walls = node(
        "GeometryNodeExtrudeMesh", edges, Offset=node("FunctionNodeInputVector", vector=(0, 0, 1)), mode="EDGES"
    )
    # Fonts differ in which way their outlines run, and the sign of a letter's area tells.
    normal = node("GeometryNodeInputNormal")
    share = dot(position(), normal) * node("GeometryNodeInputMeshFaceArea")
    area = node("GeometryNodeAccumulateField", share, attribute("letter") + 0.25, domain="FACE")["Total"]
    walls = store_attributes(walls, "FACE", outward=dot(normal, _RAY) * area)
    hit = node(
        "GeometryNodeRaycast",
        walls,
        Attribute=attribute("outward"),
        Source_Position=position() + (0, 0, 0.5),
        Ray_Direction=_RAY,
    )
    # From within a stroke, the first wall that a ray meets faces away.
    overlaps = node("GeometryNodeSeparateGeometry", empty, hit["Attribute"] > 0, domain="FACE")
    return join(letters, overlaps)


@group
def text(string: String, size: Float, right: Float, at: Vector, light: Vector) -> Socket:
    """One line that begins at a point, or ends there if `right` is 1."""
    letters = filled_letters(node("GeometryNodeStringToCurves", string))
    width = node("GeometryNodeBoundBox", letters)["Max"] * (1, 0, 0)
    return store_attributes(transform(letters, Translation=at - width * (right * size), Scale=size), light=light)


@group
def paragraph(string: String, size: Float, width: Float, side: Float, light: Vector) -> Socket:
    """Lines that wrap at a width. They are aligned left, centred or right for a side of -1, 0 or 1."""
    outlines = [
        node("GeometryNodeStringToCurves", string, Size=size, Text_Box_Width=width, **compat.align_text(across))
        for across in ("Left", "Center", "Right")
    ]
    return store_attributes(filled_letters(index_switch(side + 1, outlines)), light=light)
