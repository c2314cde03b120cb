"""Figures among linked, hidden and missing data."""

import bpy
import pytest
from edits import extend, rebuild

from stratalife.errors import StratalifeError
from stratalife.scene.blender import compat
from stratalife.scene.figure.figure import Figure
from stratalife.scene.lineage.selection import copy_records


def link_back(data, kind, folder):
    """Write a data-block to a library, and return it as linked from there."""
    path = str(folder / "library.blend")
    bpy.data.libraries.write(path, {data})
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        setattr(wanted, kind, [data.name])
    return getattr(wanted, kind)[0]


@pytest.mark.parametrize("state", ["linked", "exclude", "hide_viewport", "usable"])
def test_new_objects_go_where_they_can_be_seen_and_changed(make, scene, tmp_path, state):
    props = bpy.data.collections.new("Props")
    if state == "linked":
        props = link_back(props, "collections", tmp_path)
    scene.collection.children.link(props)
    layer = bpy.context.view_layer.layer_collection.children[0]
    bpy.context.view_layer.active_layer_collection = layer
    if state in ("exclude", "hide_viewport"):
        setattr(layer, state, True)
    figure = make()
    for each in (figure.object, copy_records(figure)):
        assert each.users_collection == (props if state == "usable" else scene.collection,)
        assert each.visible_get()


def test_a_recipe_is_applied_without_the_data_that_the_file_lacks(make):
    bpy.data.materials.new("Paint")
    with pytest.warns(UserWarning, match="'Teapot', but this file has no such object"):
        look = make(look_cells="object", look_cell_object="Teapot", look_link_material="Paint").recipe.look
    assert (look.cells, look.cell_object, look.link_material) == ("tiles", "", "Paint")


@pytest.mark.thorough
def test_new_nodes_keep_a_linked_material_beside_a_local_namesake(make, tmp_path):
    local = bpy.data.materials.new("Paint")
    linked = link_back(local, "materials", tmp_path)
    figure = make()
    for key, value in {"look.cell_material": linked, "look.cell_color": (3.0, 0.5, 0.25, 1.0)}.items():
        compat.set_input(figure.inputs.modifier, figure.inputs.identifiers[key], value)
    old_tree = figure.inputs.modifier.node_group
    next(node for node in old_tree.nodes if node.type == "GROUP").node_tree = None
    with pytest.warns(UserWarning, match="The ones that you edited stay"):
        rebuild(figure)
    modifier, identifiers = figure.inputs.modifier, figure.inputs.identifiers
    assert (modifier.node_group != old_tree, old_tree.use_fake_user) == (True, True)
    assert compat.get_input(modifier, identifiers["look.cell_material"]) == linked
    assert compat.get_input(modifier, identifiers["look.cell_color"])[0] == 3


def test_an_override_of_the_mesh_is_not_run(make, tmp_path):
    figure = make()
    figure.object.data = link_back(figure.mesh, "meshes", tmp_path)
    figure.object.data = figure.mesh.override_create()
    with pytest.raises(StratalifeError, match="library override"):
        extend(figure, 20)
    assert Figure(figure.object).last_generation == 12
