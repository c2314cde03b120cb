"""Whose a node group is: ours to share and merge, or the user's to keep."""

import bpy
import pytest
from edits import extend, rebuild

from stratalife.scene.figure.figure import Figure
from stratalife.scene.nodes.builder.duplicates import merge_duplicate_parts
from stratalife.scene.nodes.builder.parts import list_used_parts
from stratalife.ui import handlers


def get_tree(figure):
    return figure.inputs.modifier.node_group


def count_parts():
    return len(bpy.data.node_groups), len(bpy.data.materials)


def list_parts(part):
    return {part}.union(*map(list_parts, set(list_used_parts(part))))


def append_back(figure, folder):
    path = str(folder / "library.blend")
    bpy.data.libraries.write(path, {figure.object})
    with bpy.data.libraries.load(path) as (_, wanted):
        wanted.objects = [figure.object.name]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    return Figure(wanted.objects[0])


def test_a_copy_of_our_tree_is_neither_adopted_nor_merged_nor_rebuilt_away(make):
    first = make()
    ours = get_tree(first)
    copy = first.inputs.modifier.node_group = ours.copy()
    rebuild(first)
    copy.name = "A Copy"
    assert (get_tree(first), get_tree(make())) == (copy, ours)


@pytest.mark.thorough
@pytest.mark.versioned
def test_an_edit_deep_inside_stays_with_the_figures_that_have_it(make):
    first = make()
    tree = get_tree(first)
    tree.nodes[0].location.x += 50
    assert get_tree(make()) == tree
    edited = next(part for part in list_parts(tree) if part.name == "Stratalife Tiles")
    next(node for node in edited.node_tree.nodes if node.type == "ATTRIBUTE").attribute_name = "mine"
    second = make()
    assert edited in list_parts(get_tree(first)) - list_parts(get_tree(second))
    assert get_tree(make()) == get_tree(second)


@pytest.mark.thorough
@pytest.mark.parametrize("has_handler", [False, True])
@pytest.mark.versioned
def test_an_appended_figure_shares_the_files_parts(make, tmp_path, has_handler, request):
    if has_handler:
        if not hasattr(bpy.app.handlers, "blend_import_post"):
            pytest.skip("This Blender has no handler for appending.")
        handlers.register()
        request.addfinalizer(handlers.unregister)
    figure = make(view_window=33, look_cells="cubes")
    get_tree(figure).use_fake_user = False
    before = count_parts()
    appended = append_back(figure, tmp_path)
    if not has_handler:
        assert count_parts() > before
        extend(figure, 12)
    assert (count_parts(), get_tree(appended), appended.recipe) == (before, get_tree(figure), figure.recipe)


@pytest.mark.thorough
def test_an_appended_tree_that_was_edited_stays(make, tmp_path):
    figure = make()
    appended = append_back(figure, tmp_path)
    tree = get_tree(appended)
    tree.use_fake_user = False
    tree.nodes.new("GeometryNodeMeshCube")
    count = count_parts()
    merge_duplicate_parts()
    assert (get_tree(appended), count_parts() < count) == (tree, True)
    figure.check()
    appended.check()
    assert all(node.node_tree for each in bpy.data.node_groups for node in each.nodes if node.type == "GROUP")
