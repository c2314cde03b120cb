import re
from collections import Counter

import bpy
import pytest

from stratalife.scene.nodes.builder.groups import in_own_group
from stratalife.scene.nodes.builder.sockets import build_in, get_current_tree, node


def test_an_outer_socket_becomes_one_input_of_each_group_that_it_passes_through(scene):
    @in_own_group("Inner")
    def square(value):
        return value * value

    @in_own_group("Middle")
    def square_and_add(value):
        return square(value) + value

    with build_in(bpy.data.node_groups.new("Outer", "GeometryNodeTree")):
        value = node("ShaderNodeValue")
        middle = square_and_add(value).output.node

    assert [socket.links[0].from_socket for socket in middle.inputs] == [value.output]
    assert len(middle.node_tree.nodes["Group"].inputs) == 1


def test_a_failure_in_an_inner_tree_leaves_the_outer_tree_current(scene):
    outer = bpy.data.node_groups.new("Outer", "GeometryNodeTree")
    inner = bpy.data.node_groups.new("Inner", "GeometryNodeTree")
    with build_in(outer):
        with pytest.raises(KeyError), build_in(inner):
            node("GeometryNodeMeshCube", Missing=1)
        assert get_current_tree() == outer


def test_no_two_groups_and_no_two_materials_have_one_name(pytestconfig):
    """A part is found again by its function's name."""
    sources = "".join(path.read_text("utf-8") for path in (pytestconfig.rootpath / "stratalife").rglob("*.py"))
    names = re.findall(r"(?ms)^@(group|material)\b.*?^def _?(\w+)", sources)
    assert (len(names) > 150, [name for name, count in Counter(names).items() if count > 1]) == (True, [])
