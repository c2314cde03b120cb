"""The shader nodes that the materials use most.

The position and the attributes can be read in a geometry tree too, so that one formula serves rays and vertices.
"""

from .geometry import attribute, position
from .sockets import Socket, Value, is_geometry_tree, node

_DATA_TYPES = {"Fac": "FLOAT", "Vector": "FLOAT_VECTOR"}


def geometry_output(name: str) -> Socket:
    """Return an output of the Geometry node, in world space."""
    return node("ShaderNodeNewGeometry")[name]


def local_position() -> Socket:
    return position() if is_geometry_tree() else node("ShaderNodeTexCoord")["Object"]


def convert_space(vector: Value, source: str, target: str, vector_type: str = "VECTOR") -> Socket:
    """Convert a direction, or a POINT, from one space to another: WORLD, OBJECT or CAMERA."""
    return node("ShaderNodeVectorTransform", vector, vector_type=vector_type, convert_from=source, convert_to=target)


def geometry_attribute(name: str, output: str = "Fac") -> Socket:
    """Return an attribute of the geometry being shaded."""
    return _read_attribute(name, output, "GEOMETRY")


def instance_attribute(name: str, output: str = "Fac") -> Socket:
    """Return an attribute of the instance being shaded, or of one that contains it."""
    return _read_attribute(name, output, "INSTANCER")


def _read_attribute(name: str, output: str, attribute_type: str) -> Socket:
    if is_geometry_tree():
        return attribute(name, _DATA_TYPES[output])
    return node("ShaderNodeAttribute", attribute_name=name, attribute_type=attribute_type)[output]


def light_path(name: str) -> Socket:
    """Return an output of the Light Path node."""
    return node("ShaderNodeLightPath")[name]


def is_camera_ray() -> Socket:
    """Return 1 for what the camera sees directly, and 0 for shadows and reflections."""
    return light_path("Is Camera Ray")


def emit(color: Value, opacity: "Value | None" = None, strength: Value = 1.0) -> Socket:
    light = node("ShaderNodeEmission", color, strength)
    return light if opacity is None else show_only_where(opacity, light)


def choose_shader(condition: Value, if_false: Socket, if_true: Socket) -> Socket:
    """Mix two shaders. Where the condition is 0 or 1, Cycles skips the other, as it would not skip a colour."""
    return node("ShaderNodeMixShader", condition, if_false, if_true)


def show_only_where(condition: Value, shader: Socket) -> Socket:
    """Return a shader that is transparent where the condition is 0."""
    return choose_shader(condition, node("ShaderNodeBsdfTransparent"), shader)


def add_light(color: Value, transmission: Value) -> Socket:
    """Return a shader that lets a share of what is behind it through, and adds a colour to that."""
    return node("ShaderNodeAddShader", node("ShaderNodeBsdfTransparent", transmission), emit(color))
