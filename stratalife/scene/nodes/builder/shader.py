"""The shader nodes that the materials use most."""

from .sockets import Socket, Value, node


def geometry_output(name: str) -> Socket:
    """Return an output of the Geometry node, in world space."""
    return node("ShaderNodeNewGeometry")[name]


def local_position() -> Socket:
    return node("ShaderNodeTexCoord")["Object"]


def convert_space(vector: Value, source: str, target: str, vector_type: str = "VECTOR") -> Socket:
    """Convert a direction, or a POINT, from one space to another: WORLD, OBJECT or CAMERA."""
    return node("ShaderNodeVectorTransform", vector, vector_type=vector_type, convert_from=source, convert_to=target)


def geometry_attribute(name: str, output: str = "Fac") -> Socket:
    """Return an attribute of the geometry being shaded."""
    return node("ShaderNodeAttribute", attribute_name=name)[output]


def instance_attribute(name: str, output: str = "Fac") -> Socket:
    """Return an attribute of the instance being shaded, or of one that contains it."""
    return node("ShaderNodeAttribute", attribute_name=name, attribute_type="INSTANCER")[output]


def is_camera_ray() -> Socket:
    """Return 1 for what the camera sees directly, and 0 for shadows and reflections."""
    return node("ShaderNodeLightPath")["Is Camera Ray"]


def emit(color: Value, opacity: "Value | None" = None) -> Socket:
    light = node("ShaderNodeEmission", color)
    return light if opacity is None else show_only_where(opacity, light)


def show_only_where(condition: Value, shader: Socket) -> Socket:
    """Return a shader that is transparent where the condition is 0.

    There Cycles skips the given shader, which multiplying its colour by zero would not achieve.
    """
    return node("ShaderNodeMixShader", condition, node("ShaderNodeBsdfTransparent"), shader)


def add_light(color: Value) -> Socket:
    """Return a shader that brightens what is behind it and hides nothing, so the order of surfaces does not matter."""
    return node("ShaderNodeAddShader", node("ShaderNodeBsdfTransparent"), emit(color))
