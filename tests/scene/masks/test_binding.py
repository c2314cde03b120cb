import bpy
import numpy as np
import pytest
from objects import (
    add_cell_reader,
    add_floor,
    add_torus,
    follow_cells,
    list_face_centres,
    put_life_on,
    read_layer,
    render_from_above,
)

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.scene.editing.binding import bind, explain_lost_binding
from stratalife.scene.figure.figure import get_placement

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.versioned]
SHEAR = np.array([[1, 0, 0.8], [0, 1, 0], [0.3, 0, 1]])


def add_shear(owner):
    owner.shape_key_add()
    key = owner.shape_key_add()
    key.value = 0
    for point in key.data:
        point.co = np.array(point.co) @ SHEAR
    return key


def add_model(stack):
    """Return a coarse model with Blender's default Subdivision, and a finer one of its shape to give the cells."""
    bpy.ops.mesh.primitive_torus_add(major_segments=12, minor_segments=8, minor_radius=0.45)
    owner = bpy.context.object
    if stack == "MIRROR":
        for vertex in owner.data.vertices:
            vertex.co.y += 2
        owner.modifiers.new("Mirror", "MIRROR").use_axis = (False, True, False)
    elif stack:
        owner.modifiers.new(stack, stack)
    owner.modifiers.new("Smooth", "SUBSURF")
    shape = owner.copy()
    bpy.context.collection.objects.link(shape)
    shape.modifiers["Smooth"].levels = 2 if stack != "BEVEL" else 1
    shape.modifiers.new("Other Faces", "TRIANGULATE")
    return owner, shape


def measure_miss(reader, expected):
    return np.linalg.norm(read_layer(reader, "position") - expected, axis=1).max()


@pytest.mark.parametrize(
    ("stack", "levels"), [(None, 1), (None, 2), (None, 3), ("MIRROR", 3), ("ARRAY", 3), ("BEVEL", 2)]
)
def test_cells_and_the_mask_bend_at_any_subdivision(stack, levels):
    owner, shape = add_model(stack)
    key = add_shear(owner) if stack not in ("ARRAY", "BEVEL") else None
    figure = put_life_on(owner, shape=shape, run_generations=1)
    api.blender.add_mask(figure.object)
    reader = add_cell_reader(figure)
    expected = read_layer(reader, "position")
    owner.modifiers["Smooth"].levels = levels
    at_rest = read_layer(owner, "life_alive")
    nearest = np.linalg.norm(list_face_centres(owner)[::7, None] - figure.world.faces.centres, axis=2).argmin(axis=1)
    assert (at_rest[::7] == follow_cells(figure, 1)[nearest, 0]).mean() > 0.8

    if key:
        key.value = 1
        expected = expected @ SHEAR
    assert measure_miss(reader, expected) < 0.1
    assert (read_layer(owner, "life_alive") == at_rest).mean() > 0.999
    if levels == 1:
        assert (
            measure_miss(reader, get_placement(figure).compute_world_positions(figure.read_history().alive(1))) < 0.003
        )


@pytest.mark.thorough
def test_a_render_shows_the_bent_shape(tmp_path):
    owner, shape = add_model(None)
    key = add_shear(owner)
    figure = put_life_on(owner, shape=shape, run_generations=1, start_density=1)
    api.blender.show(figure.object, 0)
    for point in key.data:
        point.co.x += 3
    key.value = 1
    owner.visible_camera = False
    picture = render_from_above(tmp_path, width=10).sum(axis=2)
    assert picture[:, :40].max() == 0 < picture[:, 44:].max()


def test_an_object_that_is_rigged_and_moved_later_takes_its_cells_along():
    owner, shape = add_model(None)
    figure = put_life_on(owner, shape=shape)
    reader = add_cell_reader(figure)
    before = read_layer(reader, "position")
    add_shear(owner).value = 1
    owner.location.z = 4
    assert measure_miss(reader, before @ SHEAR + (0, 0, 4)) < 0.05
    assert owner.visible_get()
    assert not owner.hide_render


def test_changed_faces_are_told_of_and_can_be_bound_again_in_any_pose():
    owner, shape = add_model(None)
    key = add_shear(owner)
    figure = put_life_on(owner, shape=shape)
    reader = add_cell_reader(figure)
    before = read_layer(reader, "position")
    assert explain_lost_binding(figure) is None
    owner.modifiers["Smooth"].levels = 3
    assert explain_lost_binding(figure) == "The faces of Torus have changed since the figure was bound to it."
    key.value = 1
    bind(figure)
    assert explain_lost_binding(figure) is None
    key.value = 0
    assert measure_miss(reader, before) < 0.08
    assert len([each for each in bpy.data.objects if "Binding" in each.name]) == 1


def test_an_object_of_another_shape_is_not_followed():
    figure = put_life_on(add_torus())
    api.blender.adjust(figure.object, {"view.source": add_floor(size=0.2).name})
    assert "is not bound to Grid" in explain_lost_binding(figure)
    with pytest.raises(StratalifeError, match="Grid does not have the shape of Life on Torus"):
        bind(figure)
    assert len(read_layer(add_cell_reader(figure), "position")) == figure.census().alive
