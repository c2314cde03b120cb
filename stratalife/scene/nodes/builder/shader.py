"""The shader nodes that the materials use most."""

from .sockets import Socket, Value, node


def geometry_output(name: str) -> Socket:
    """An output of the Geometry node, in world space."""
    return node("ShaderNodeNewGeometry")[name]


def local_position() -> Socket:
    return node("ShaderNodeTexCoord")["Object"]


def convert_space(direction: Value, source: str, target: str, kind: str = "VECTOR") -> Socket:
    """A direction, or a POINT, in another space: WORLD, OBJECT or CAMERA."""
    return node("ShaderNodeVectorTransform", direction, vector_type=kind, convert_from=source, convert_to=target)


def geometry_attribute(name: str, output: str = "Fac") -> Socket:
    """An attribute of the geometry being shaded."""
    return node("ShaderNodeAttribute", attribute_name=name)[output]


def instance_attribute(name: str, output: str = "Fac") -> Socket:
    """An attribute of the instance being shaded, or of one that contains it."""
    return node("ShaderNodeAttribute", attribute_name=name, attribute_type="INSTANCER")[output]


def is_camera_ray() -> Socket:
    """0 for shadows and reflections."""
    return node("ShaderNodeLightPath")["Is Camera Ray"]


def emit(color: Value, opacity: "Value | None" = None) -> Socket:
    light = node("ShaderNodeEmission", color)
    return light if opacity is None else only_where(opacity, light)


def only_where(condition: Value, shader: Socket) -> Socket:
    """Transparent elsewhere. There Cycles skips the shader, which a factor of zero in its colour would not do."""
    return node("ShaderNodeMixShader", condition, node("ShaderNodeBsdfTransparent"), shader)


def add_light(color: Value) -> Socket:
    """Brightens what is behind and hides nothing, so the order of such surfaces does not matter."""
    return node("ShaderNodeAddShader", node("ShaderNodeBsdfTransparent"), emit(color))
