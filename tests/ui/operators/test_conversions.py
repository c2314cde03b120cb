"""What a figure becomes in Blender: a real mesh, curves and a solid."""

import bpy
import numpy as np
import pytest
import trimesh
from furniture import furnish, list_changes, list_data, take_snapshot
from scene.export.readers import read_usd

from stratalife import api
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.updates import follow_frame_rate
from stratalife.ui.context import activate_object

ops = bpy.ops.stratalife


@pytest.fixture
def figure(make):
    figure = make(run_generations=6, view_detail="low", look_cell_color="#00ff00")
    activate_object(bpy.context, figure.object)
    return figure


def count_faces(owner):
    return len(owner.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)


def test_a_real_mesh_reaches_the_users_modifiers(figure):
    change_figure(figure, {"view.real_mesh": True})
    faces = count_faces(figure.object)
    figure.object.modifiers.new("Array", "ARRAY").count = 3
    assert count_faces(figure.object) == 3 * faces > 3000


@pytest.mark.thorough
@pytest.mark.versioned
def test_blenders_own_exporters_write_a_real_mesh_with_its_colours(figure, tmp_path):
    change_figure(figure, {"view.real_mesh": True})
    faces = count_faces(figure.object)
    triangles = len(figure.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.loop_triangles)
    glb, usd, abc = (str(tmp_path / name) for name in ("m.glb", "m.usdc", "m.abc"))
    bpy.ops.export_scene.gltf(filepath=glb, export_apply=True, export_current_frame=True)
    bpy.ops.wm.usd_export(filepath=usd)
    bpy.ops.wm.alembic_export(filepath=abc, vcolors=True, start=1, end=1, as_background_job=False)
    (mesh,) = trimesh.load(glb, process=False).geometry.values()
    assert (len(mesh.faces), len(np.unique(mesh.visual.vertex_attributes["color"], axis=0)) > 5) == (triangles, True)
    assert (read_usd(usd)["Mesh"]["colors"][:, :3] == (0, 1, 0)).all(axis=1).sum() == 4 * figure.census().alive
    bpy.ops.wm.alembic_import(filepath=abc, as_background_job=False)
    assert count_faces(bpy.context.object) == faces
    # Newer exporters also write the colour of each cell's family.
    assert set(bpy.context.object.data.color_attributes.keys()) - {"family"} == {"displayColor"}


@pytest.mark.parametrize("only_lit", [False, True])
def test_curves_hold_each_link_once_and_join_lines_of_descent(figure, only_lit):
    history = figure.read_history()
    api.blender.highlight(figure.object, history.alive(6)[:1].tolist() * only_lit)
    life = api.blender.life_of(figure.object)
    records = life.trace([history.first_record(6)]).records if only_lit else np.arange(len(history.cell))
    links = history.links[np.isin(history.links, records).all(axis=1)]
    ops.links_to_curves(only_lit=only_lit)
    curves = bpy.context.object.data
    generations = np.array([each.value for each in curves.attributes["generation"].data])
    spans = [generations[each.first_point_index :][: each.points_length] for each in curves.curves]
    assert all((np.diff(span) > 0).all() for span in spans)
    assert sum(span[-1] - span[0] for span in spans) == pytest.approx(len(links))
    parents, children = (np.bincount(ends, minlength=len(history.cell)) for ends in links.T)
    assert len(spans) == len(links) - np.minimum(parents, children).sum()
    assert min(point.radius for point in curves.points) > 0
    assert "displayColor" in curves.attributes


def test_a_curve_with_a_bevel_has_faces_and_colours(figure):
    ops.links_to_curves(type="CURVE")
    curve = bpy.context.object
    assert len(curve.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh().polygons) > 1000
    assert len({spline.material_index for spline in curve.data.splines}) > 2


@pytest.mark.thorough
@pytest.mark.versioned
def test_a_solid_of_one_ancestry_has_its_true_size_and_less_in_it(figure):
    change_figure(figure, {"print.size": 40})
    volumes = []
    for cells in ([], figure.read_history().alive(6)[:1].tolist()):
        activate_object(bpy.context, figure.object)
        api.blender.highlight(figure.object, cells)
        ops.make_solid()
        bpy.context.view_layer.update()
        mesh = bpy.context.object.data
        solid = trimesh.Trimesh([each.co for each in mesh.vertices], [each.vertices for each in mesh.loop_triangles])
        assert (solid.is_watertight, max(bpy.context.object.dimensions)) == (True, pytest.approx(0.04))
        volumes.append(solid.volume)
    assert volumes[1] < volumes[0]


@pytest.mark.thorough
@pytest.mark.versioned
def test_conversions_and_exports_leave_the_users_work_and_nothing_temporary(scene, figure, tmp_path):
    furnish(scene)
    change_figure(figure, {"print.size": 20})
    follow_frame_rate(scene)
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    names = set(bpy.data.objects.keys())
    for operator, arguments in [
        (ops.export_solid, {"filepath": str(tmp_path / "solid.stl")}),
        (ops.export_animation, {"filepath": str(tmp_path / "life.glb")}),
        (ops.links_to_curves, {}),
        (ops.make_solid, {}),
    ]:
        activate_object(bpy.context, figure.object)
        operator(**arguments)
    assert list_changes(before, take_snapshot(scene, theirs)) == set()
    assert set(bpy.data.objects.keys()) - names == {f"{figure.object.name} {each}" for each in ("Links", "Solid")}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["life.glb", "solid.stl"]
