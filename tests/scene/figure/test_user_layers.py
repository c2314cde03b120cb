"""What the user adds to a figure's mesh and object outlasts its changes."""

import numpy as np
import pytest
from edits import extend, rebuild

from stratalife.recipe.changes import add_drawing
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.runs import compute_change
from stratalife.scene.storage import history_mesh
from stratalife.scene.storage.inputs import CAMERA_INPUTS
from stratalife.tasks import run_task

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SMALL = {"world_size": 12, "run_generations": 6}


def name_records(figure):
    """A number for each record that depends only on its place and its generation."""
    places = history_mesh.read_by_record(figure.mesh, "position") @ [1, 50, 2500]
    return (places + 10_000 * (history_mesh.read_by_record(figure.mesh, "generation")[:, 0] + 1)).astype(np.float32)


def read_user_values(figure, name):
    return history_mesh.read_by_record(figure.mesh, name)[:, 0]


@pytest.mark.parametrize(("preset", "settings"), [("stratasphere", {}), ("life-2d", {**SMALL, "world_edges": "open"})])
def test_every_kind_of_layer_outlasts_a_longer_run_and_a_rebuild(make, preset, settings):
    figure = make(preset, **settings)
    owner, mesh = figure.object, figure.mesh
    values = {"FLOAT": 0.5, "INT8": -3, "BYTE_COLOR": (1, 0, 0, 1), "FLOAT2": (1, 2), "QUATERNION": (0, 1, 0, 0)}
    fields = {"BYTE_COLOR": "color", "FLOAT2": "vector"}
    for data_type, value in values.items():
        setattr(mesh.attributes.new(data_type, data_type, "POINT").data[5], fields.get(data_type, "value"), value)
    mesh.attributes.new("Matrix", "FLOAT4X4", "POINT").data[5].value[0][3] = 7
    mesh.attributes.new("Crease", "FLOAT", "EDGE").data[3].value = 0.25
    mesh.color_attributes.active_color_name = "BYTE_COLOR"
    owner.vertex_groups.new(name="Top").add([2, 5], 0.75, "REPLACE")
    owner.vertex_groups["Top"].lock_weight = True
    owner.shape_key_add(name="Basis")
    key = owner.shape_key_add(name="Lift")
    key.data[5].co.z += 1
    key.keyframe_insert("value")

    extend(figure, 20)
    rebuild(figure)
    figure.check()
    for data_type, value in values.items():
        assert np.allclose(getattr(mesh.attributes[data_type].data[5], fields.get(data_type, "value")), value)
    assert (mesh.attributes["Matrix"].data[5].value[0][3], mesh.attributes["Crease"].data[3].value) == (7, 0.25)
    assert (read_user_values(figure, "FLOAT").sum(), mesh.color_attributes.active_color_name) == (0.5, "BYTE_COLOR")
    assert [(each.index, each.groups[0].weight) for each in mesh.vertices if each.groups] == [(2, 0.75), (5, 0.75)]
    assert owner.vertex_groups["Top"].lock_weight
    basis, lift = (np.array([point.co for point in each.data]) for each in mesh.shape_keys.key_blocks)
    np.testing.assert_allclose(basis, history_mesh.read_by_record(mesh, "position"))
    assert (np.flatnonzero((lift - basis).any(axis=1)).tolist(), bool(mesh.shape_keys.animation_data)) == ([5], True)


def test_a_drawing_keeps_the_values_of_the_records_that_stay_and_names_what_is_lost(make):
    figure = make("life-2d", **SMALL)
    before = name_records(figure)
    history_mesh.write_attribute(figure.mesh, "POINT", "FLOAT", "Mine", before)
    figure.object.vertex_groups.new(name="Founders").add([0, 1], 1, "REPLACE")
    figure.mesh.attributes.new("Words", "STRING", "POINT")
    recipe = add_drawing(figure.stored_recipe, 2, figure.read_history().alive(2)[:8], erase=True)
    with pytest.warns(UserWarning, match="is lost: Words\\."):
        change_figure(figure, data=run_task(compute_change(figure, recipe, 2)))
    after = name_records(figure)
    assert 0 < np.isin(after, before).sum() < len(before)
    np.testing.assert_array_equal(read_user_values(figure, "Mine"), np.where(np.isin(after, before), after, 0))


def test_a_failure_in_the_counts_leaves_the_mesh(make, monkeypatch):
    figure = make()
    history = figure.read_history()

    def run_out_of_memory(self):
        raise MemoryError

    monkeypatch.setattr(type(history), "counts", property(run_out_of_memory))
    with pytest.raises(MemoryError):
        extend(figure, 20)
    np.testing.assert_array_equal(figure.read_history().cell, history.cell)


@pytest.mark.parametrize("is_users_choice", [False, True])
def test_shadows_follow_the_finish_until_the_user_chooses(make, is_users_choice):
    figure = make(look_finish="lit")
    figure.object.visible_shadow = not is_users_choice
    change_figure(figure, {"look.finish": "ink"})
    assert not figure.object.visible_shadow
    change_figure(figure, {"look.finish": "lit"})
    assert figure.object.visible_shadow != is_users_choice


def test_the_users_driver_on_a_camera_input_stays(make):
    figure = make(view_caption_counts=True)
    drivers = figure.object.animation_data.drivers
    driver = drivers.find(figure.inputs.get_path(CAMERA_INPUTS["camera.data.lens"])).driver
    driver.type = "MAX"
    driver.variables[0].targets[0].data_path = "frame_current"
    change_figure(figure, {"view.caption_legend": True})
    assert (driver.type, driver.variables[0].targets[0].data_path) == ("MAX", "frame_current")
    assert len(drivers) == len(CAMERA_INPUTS)
