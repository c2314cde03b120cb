import bpy
import numpy as np
import pytest
from furniture import furnish, list_changes, list_data, take_snapshot
from objects import (
    add_cell_reader,
    add_floor,
    add_nodes,
    add_torus,
    evaluate,
    follow_cells,
    list_face_centres,
    put_life_on,
    read_layer,
    read_mask,
)

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.nodes.builder.geometry import attribute, store_attributes

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.versioned
def test_each_face_has_its_cells_values_and_they_ease(capfd):
    owner = add_torus()
    figure = put_life_on(owner, playback_speed=6)
    api.blender.add_mask(figure.object)
    for generation in (12, 0, 5):
        show_generation(figure, generation)
        np.testing.assert_allclose(read_mask(owner), follow_cells(figure, generation), atol=1e-4)
    span = figure.read_span()
    family = read_layer(owner, "life_family")[span.history.alive(5), :3]
    np.testing.assert_allclose(family, span.traits.family[span.history.get_records(5)], atol=1e-5)

    show_generation(figure, 5.5)
    halfway = (follow_cells(figure, 5) + follow_cells(figure, 6)) / 2
    np.testing.assert_allclose(read_mask(owner)[:, :3], halfway[:, :3], atol=1e-4)
    assert "cycle" not in "".join(capfd.readouterr()).lower()


def test_a_span_remembers_what_it_has_let_go():
    owner = add_torus()
    figure = put_life_on(owner, run_generations=30, run_keep=4, view_trail=20)
    api.blender.add_mask(figure.object)
    api.blender.extend(figure.object, 45)
    show_generation(figure, 43)
    assert figure.first_generation == 42
    np.testing.assert_allclose(read_mask(owner), follow_cells(figure, 43, 20), atol=1e-4)


@pytest.mark.parametrize("edges", ["wrapped", "open"])
def test_a_plane_is_projected_as_it_is_drawn_wherever_both_are_moved(edges):
    wall = add_floor(cuts=20)
    wall.rotation_euler.x = 1.5
    wall.scale = (3, 3, 1)
    bpy.context.view_layer.update()
    figure = put_life_on(wall, "life-2d", world_size=20, world_edges=edges, run_generations=6)
    api.blender.add_mask(figure.object)
    wall.location = (4, 5, 6)
    bpy.context.view_layer.update()

    drawn = get_placement(figure).compute_world_positions(figure.read_history().alive(6))
    drawn = drawn @ np.linalg.inv(wall.matrix_world)[:3, :3].T + np.linalg.inv(wall.matrix_world)[:3, 3]
    drawn = drawn[np.abs(drawn).max(axis=1) < 1]
    lit = list_face_centres(wall)[read_layer(wall, "life_alive") > 0.5]
    assert sorted(map(tuple, lit.round(2) + 0)) == sorted(map(tuple, drawn.round(2) + 0)) != []


def test_the_users_nodes_read_it_though_they_were_there_first():
    owner = add_torus()
    add_nodes(owner, lambda mesh: store_attributes(mesh, "FACE", mine=attribute("life_age") + 1))
    figure = put_life_on(owner)
    api.blender.add_mask(figure.object)
    np.testing.assert_allclose(read_layer(owner, "mine"), follow_cells(figure, 12)[:, 1] + 1, atol=1e-4)


@pytest.mark.versioned
def test_it_plays_in_another_file_with_the_figure_hidden(tmp_path):
    owner = add_torus()
    figure = put_life_on(owner)
    api.blender.add_mask(figure.object)
    figure.object.hide_viewport = figure.object.hide_render = True
    expected = follow_cells(figure, 3)
    frame = figure.playback.curve.keyframe_points[0].co.x + 3 * 24 / figure.playback.speed
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{tmp_path}/a.blend/Object/", filename="Torus")
    bpy.context.scene.frame_set(round(frame))
    np.testing.assert_allclose(read_mask(bpy.data.objects["Torus"]), expected, atol=1e-4)


def test_removing_it_leaves_the_object_and_the_file_as_they_were(scene):
    furnish(scene)
    owner = scene.objects["Model"]
    figure = put_life_on(owner, "life-2d", world_size=10)
    theirs = [each for each in list_data() if each not in (figure.object, figure.mesh)]
    before = take_snapshot(scene, theirs)
    names = {*bpy.data.images, *bpy.data.materials}
    api.blender.reveal_material(figure.object)
    api.blender.remove_mask(figure.object)
    assert list_changes(before, take_snapshot(scene, theirs)) == set()
    assert {*bpy.data.images, *bpy.data.materials} == names
    assert not [each for each in bpy.data.node_groups if "Mask" in each.name]


def test_what_cannot_have_a_mask_is_told_so(make, tmp_path):
    floor = add_floor()
    with pytest.raises(StratalifeError, match="needs Life on a plane or on a surface"):
        api.blender.add_mask(make().object, floor)
    figure = make("life-2d", world_size=8, run_generations=2)
    with pytest.raises(StratalifeError, match="lies on no object"):
        api.blender.add_mask(figure.object)
    api.blender.add_mask(figure.object, floor)
    with pytest.raises(StratalifeError, match="has the mask of Life 2D already"):
        api.blender.add_mask(make("life-2d", world_size=8, run_generations=2).object, floor)

    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {add_torus()})
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, wanted):
        wanted.objects = ["Torus"]
    bpy.context.collection.objects.link(wanted.objects[0])
    linked = put_life_on(wanted.objects[0])
    with pytest.raises(StratalifeError, match="Torus is linked from another file"):
        api.blender.add_mask(linked.object)


def test_a_run_too_long_for_its_mask_changes_nothing(monkeypatch):
    figure = put_life_on(add_torus())
    api.blender.add_mask(figure.object)
    monkeypatch.setattr("stratalife.recipe.timelines.MAX_ROWS", 20_000)
    with pytest.raises(StratalifeError, match="Keep fewer generations"):
        api.blender.extend(figure.object, 60)
    assert figure.last_generation == 12


@pytest.mark.versioned
@pytest.mark.parametrize("real_mesh", [False, True])
@pytest.mark.parametrize("preset", ["stratasphere", "life-2d", "life-3d", "torus"])
def test_the_cells_group_gives_any_figures_living_cells(make, preset, real_mesh):
    figure = make(
        preset, world_size=10, run_generations=5, run_spontaneous=0.05, view_real_mesh=real_mesh, view_turn=True
    )
    figure.object.location = (1, 2, 3)
    figure.object.scale = (2, 2, 2)
    reader = add_cell_reader(figure)
    show_generation(figure, 4)
    alive = figure.read_history().alive(4)
    np.testing.assert_allclose(read_mask(reader), follow_cells(figure, 4)[alive], atol=1e-4)
    placement = get_placement(figure)
    np.testing.assert_allclose(
        read_layer(reader, "position"),
        placement.compute_world_positions(alive),
        atol=0.2 * placement.cell_width * placement.scale,
    )
    assert np.median(read_layer(reader, "life_size")) == pytest.approx(placement.cell_width * placement.scale, rel=0.25)
    if preset == "torus":
        assert (read_layer(reader, "life_normal") * placement.compute_normals(alive)).sum(axis=1).min() > 0.99

    ids = read_layer(reader, "id")
    show_generation(figure, 4.5)
    both = np.union1d(alive, figure.read_history().alive(5))
    assert len(set(read_layer(reader, "id"))) == len(both) == len({*ids, *read_layer(reader, "id")})
    assert read_layer(reader, "life_alive").sum() == pytest.approx(
        (len(alive) + len(figure.read_history().alive(5))) / 2
    )


@pytest.mark.parametrize("preset", ["stratasphere", "life-3d"])
def test_real_mesh_keeps_the_attributes_that_the_manual_lists(make, preset):
    figure = make(preset, world_size=8, run_generations=6, view_real_mesh=True)
    names = {"light", "depth", "generation", "age", "reach", "fur", "spontaneous", "family", "highlight"}
    assert names <= set(evaluate(figure.object).data.attributes.keys())
    shown = slice(None) if preset == "stratasphere" else figure.read_history().get_records(6)
    assert read_layer(figure.object, "age").max() == figure.read_span().traits.age[shown].max()
