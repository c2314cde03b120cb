"""Nodes as function calls, and arithmetic on their sockets."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

from bpy.types import NodeSocket, NodeTree

Value: TypeAlias = "Socket | float | tuple[float, ...]"

FloatOrSocket = TypeVar("FloatOrSocket", float, "Socket")
"""The type of a formula's values if it works on Python numbers as well as on sockets."""

_SOCKET_TYPES = {"VALUE": "Float", "BOOLEAN": "Bool", "RGBA": "Color"}

_CURRENT_BUILD: ContextVar["TreeBuild"] = ContextVar("current_build")


class TreeBuild:
    """A tree that is being built, and the sockets of outer trees that its nodes use."""

    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree
        self.inputs_by_outer_socket: dict[NodeSocket, NodeSocket] = {}

    def ensure_local_socket(self, output: NodeSocket) -> NodeSocket:
        """Return the socket if it is in this tree, and otherwise a group input that stands for it."""
        if output.id_data == self.tree:
            return output
        if output not in self.inputs_by_outer_socket:
            self.inputs_by_outer_socket[output] = self._add_input_like(output)
        return self.inputs_by_outer_socket[output]

    def _add_input_like(self, output: NodeSocket) -> NodeSocket:
        item = self.tree.interface.new_socket(output.name, socket_type=get_socket_type(output))
        nodes = self.tree.nodes
        group_input = next((node for node in nodes if node.type == "GROUP_INPUT"), None) or nodes.new("NodeGroupInput")
        return next(socket for socket in group_input.outputs if socket.identifier == item.identifier)


@contextmanager
def build_in(tree: NodeTree) -> Iterator[TreeBuild]:
    """Within this block, add new nodes to this tree. Blocks can be nested."""
    build = TreeBuild(tree)
    token = _CURRENT_BUILD.set(build)
    try:
        yield build
    finally:
        _CURRENT_BUILD.reset(token)


def get_current_tree() -> NodeTree:
    """Return the tree of the innermost `build_in` block."""
    return _CURRENT_BUILD.get().tree


def is_geometry_tree() -> bool:
    """Return whether the current tree is one of geometry nodes."""
    return get_current_tree().bl_idname == "GeometryNodeTree"


class Socket:
    """A node's output. Arithmetic on it adds Math nodes, and `socket["Name"]` is another output of the same node."""

    def __init__(self, output: NodeSocket) -> None:
        self.output = output

    def __getitem__(self, name: str | int) -> "Socket":
        return Socket(_find_socket(self.output.node.outputs, name))

    def __bool__(self) -> bool:
        raise TypeError("A socket has no value while its tree is being built: use switch().")

    def __add__(self, other: Value) -> "Socket":
        return _add_arithmetic("ADD", self, other)

    def __sub__(self, other: Value) -> "Socket":
        return _add_arithmetic("SUBTRACT", self, other)

    def __rsub__(self, other: Value) -> "Socket":
        return _add_arithmetic("SUBTRACT", other, self)

    def __mul__(self, other: Value) -> "Socket":
        return _add_arithmetic("MULTIPLY", self, other)

    def __truediv__(self, other: Value) -> "Socket":
        return _add_arithmetic("DIVIDE", self, other)

    def __rtruediv__(self, other: Value) -> "Socket":
        return _add_arithmetic("DIVIDE", other, self)

    def __pow__(self, other: Value) -> "Socket":
        return math("POWER", self, other)

    def __neg__(self) -> "Socket":
        return self * -1

    def __lt__(self, other: Value) -> "Socket":
        return math("LESS_THAN", self, other)

    def __gt__(self, other: Value) -> "Socket":
        return math("GREATER_THAN", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def xyz(self) -> tuple["Socket", "Socket", "Socket"]:
        parts = node("ShaderNodeSeparateXYZ", self)
        return parts[0], parts[1], parts[2]


def node(node_type: str, *args: Any, **kwargs: Any) -> Socket:
    """Add a node to the current tree and return its first output.

    Lower-case keywords set the node's properties. The other arguments feed its inputs, in order or
    by name, with `_` for a space.
    """
    new_node = get_current_tree().nodes.new(node_type)
    new_node.select = False
    # Properties go first, because they decide which inputs the node has.
    for name, value in kwargs.items():
        if name.islower():
            setattr(new_node, name, value)
    for number, value in enumerate(args):
        connect(_find_socket(new_node.inputs, number), value)
    for name, value in kwargs.items():
        if not name.islower():
            connect(_find_socket(new_node.inputs, name.replace("_", " ")), value)
    return Socket(_find_socket(new_node.outputs, 0) if new_node.outputs else None)


def connect(target: NodeSocket, value: Any) -> None:
    """Link a socket or a list of sockets to an input, or set the input to a constant. None leaves it alone."""
    if isinstance(value, Socket):
        build = _CURRENT_BUILD.get()
        build.tree.links.new(build.ensure_local_socket(value.output), target)
    elif isinstance(value, list):
        for item in reversed(value):
            connect(target, item)
    elif value is not None:
        _set_default_value(target, value)


def get_socket_type(output: NodeSocket) -> Any:
    """Return the type of a group input or output that matches this socket, such as "NodeSocketFloat"."""
    return f"NodeSocket{_SOCKET_TYPES.get(output.type, output.type.title())}"


def is_vector(value: Value) -> bool:
    """Return whether the value is a vector or a colour."""
    return isinstance(value, tuple) or (isinstance(value, Socket) and value.output.type in ("VECTOR", "RGBA"))


def math(operation: str, *values: Value) -> Socket:
    return node("ShaderNodeMath", *values, operation=operation)


def vector_math(operation: str, *values: Value) -> Socket:
    return node("ShaderNodeVectorMath", *values, operation=operation)


def _add_arithmetic(operation: str, a: Value, b: Value) -> Socket:
    """Add the Math or Vector Math node that suits the operands."""
    if not is_vector(a) and not is_vector(b):
        return math(operation, a, b)
    if operation == "MULTIPLY" and not is_vector(b):
        return vector_math("SCALE", a, b)
    if operation == "MULTIPLY" and not is_vector(a):
        return vector_math("SCALE", b, a)
    return vector_math(operation, a, b)


def _set_default_value(target: Any, value: Any) -> None:
    """Set an input to a constant. A single number fills a whole vector or colour, and alpha defaults to 1."""
    if target.type in ("VECTOR", "RGBA"):
        components = value if isinstance(value, tuple) else (value, value, value)
        value = (*components, 1.0)[: len(target.default_value)]
    target.default_value = value


def _find_socket(sockets: Iterable[NodeSocket], key: str | int) -> NodeSocket:
    """Return the enabled socket with this index, name or identifier."""
    # Many nodes keep a hidden socket of the same name for each data type.
    enabled = [socket for socket in sockets if socket.enabled]
    if isinstance(key, int):
        return enabled[key]
    # Some sockets changed their name between Blender versions, and others their identifier.
    return {label: socket for socket in enabled for label in (socket.identifier, socket.name)}[key]
