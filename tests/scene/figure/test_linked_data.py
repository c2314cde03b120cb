"""Figures among linked, hidden and missing data."""

import bpy
import pytest

from stratalife.errors import StratalifeError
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


def test_an_override_of_the_mesh_is_not_run(make, tmp_path):
    figure = make()
    figure.object.data = link_back(figure.mesh, "meshes", tmp_path).override_create()
    with pytest.raises(StratalifeError, match="library override"):
        figure.extend(20)
    assert Figure(figure.object).last_generation == 12
