import bpy
import numpy as np
import pytest

from stratalife.scene.figure.figure import Figure
from stratalife.scene.influences.fingerprints import list_outdated
from tests.furniture import furnish, list_data, take_snapshot
from tests.objects import add_torus, read_layer

ops = bpy.ops.stratalife


def get_figure():
    return Figure(bpy.context.view_layer.objects.active)


def test_starts_are_set_and_added(scene):
    add_torus()
    ops.overgrow(cells=1500)
    ops.set_start(point=(1.45, 0, 0))
    ops.set_start(point=(-1.45, 0, 0), add=True)
    figure = get_figure()
    starts = figure.world.centres(figure.read_history().alive(0))
    assert sorted(starts[:, 0]) == pytest.approx([-1.45, 1.45], abs=0.06)
    assert figure.playback.get_last_frame(scene) == 120


def test_overgrowing_leaves_the_rest_of_the_scene_alone(scene):
    furnish(scene)
    theirs = list_data()
    add_torus()
    before = take_snapshot(scene, theirs)
    ops.overgrow(cells=1500)
    after = take_snapshot(scene, theirs)
    assert {key for key in before if before[key] != after[key]} == set()


@pytest.mark.thorough
def test_a_preset_goes_onto_the_selected_object_and_the_next_keeps_the_direction(scene):
    owner = add_torus(location=(3, 0, 0))
    ops.apply_preset(preset="roots")
    ops.set_start(point=(1.45, 0, 0))
    figure = get_figure()
    owner.vertex_groups.new(name="Label").add([v.index for v in owner.data.vertices if v.co.x < -1], 1, "ADD")
    ops.add_influence(kind="GROUP", source="Label", effect="block")
    ops.apply_preset(preset="lava")

    assert (figure.object.parent, figure.object.children, figure.inputs["look.vein_glow"] > 0) == (owner, (), True)
    assert np.allclose(figure.stored_recipe.start.points, [(1.45, 0, 0)])
    assert list_outdated(figure) == []
    scene.frame_set(120)
    assert 0.8 < (read_layer(owner, "life_arrival") >= 0).mean() < 0.95
