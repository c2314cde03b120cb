import bpy
import pytest

from stratalife.scene.nodes.builder.groups import group, in_own_group, material
from stratalife.scene.nodes.builder.shader import emit
from stratalife.scene.nodes.builder.sockets import build_in, get_current_tree, node


def define_in_module(module, add_nodes):
    """Return a function named `twin` that seems to have been defined in this module."""

    def twin():
        return add_nodes()

    twin.__module__ = module
    return twin


def test_materials_with_one_function_name_in_different_modules_do_not_clash(scene):
    ensure_red = material()(define_in_module("stratalife.first", lambda: emit((1, 0, 0))))
    ensure_blue = material()(define_in_module("stratalife.second", lambda: emit((0, 0, 1))))

    red = ensure_red()
    blue = ensure_blue()

    assert red.node_tree.nodes["Emission"].inputs["Color"].default_value[:] == (1, 0, 0, 1)
    assert blue.node_tree.nodes["Emission"].inputs["Color"].default_value[:] == (0, 0, 1, 1)
    assert (ensure_red(), ensure_blue()) == (red, blue)


def test_groups_with_one_function_name_in_different_modules_do_not_clash(scene):
    add_cube = group(define_in_module("stratalife.first", lambda: node("GeometryNodeMeshCube")))
    add_grid = group(define_in_module("stratalife.second", lambda: node("GeometryNodeMeshGrid")))

    with build_in(bpy.data.node_groups.new("Outer", "GeometryNodeTree")):
        cube, grid, cube_again, grid_again = (add().output.node.node_tree for add in [add_cube, add_grid] * 2)

    assert "Cube" in cube.nodes
    assert "Grid" in grid.nodes
    assert (cube_again, grid_again) == (cube, grid)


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
