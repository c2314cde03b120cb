import bpy
import numpy as np
import pytest

from stratalife import api
from stratalife.engine.worlds.cover import number_face_pieces
from stratalife.scene.blender.attributes import read_attribute
from stratalife.scene.blender.meshes import find_nearest, read_mesh
from stratalife.scene.editing.change import change_figure
from stratalife.scene.export.baking import bake_links, copy_for_baking
from stratalife.scene.export.export import ExportRequest, export_objects
from stratalife.scene.export.sizes import estimate_size
from stratalife.scene.export.solid import make_solid
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.storage.inputs import BAKED_LINKS, PRESENT
from stratalife.tasks import run_task
from tests.objects import evaluate

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.thorough]
SMALL = {"stratasphere": 6, "life-2d": 14, "life-3d": 14, "torus": "20x8"}


def add(preset, **settings):
    values = {"world.size": SMALL[preset], "run.generations": 5, "view.real_mesh": True, "view.detail": "low"}
    values |= {"view.skin": False, "view.frame": False} | {
        name.replace("_", ".", 1): each for name, each in settings.items()
    }
    figure = Figure(api.blender.create_figure(api.load_recipe(preset, values)))
    figure.object.animation_data_clear()
    figure.inputs[PRESENT] = 5
    return figure


def read(figure):
    return read_mesh(evaluate(figure.object).data)


def count_faces_by_material(figure):
    mesh = evaluate(figure.object).data
    names = [mesh.materials[face.material_index].name for face in mesh.polygons]
    return {name: names.count(name) for name in set(names)}


@pytest.mark.versioned
@pytest.mark.parametrize("preset", SMALL)
def test_a_fused_body_is_closed_and_keeps_its_colours_and_materials(preset):
    figure = add(preset, look_fused=True, look_thickness=1.4)
    body = read(figure)
    assert (body.count_open_edges(), len(np.unique(number_face_pieces(body))) < figure.census().alive / 2) == (0, True)
    assert len(np.unique(read_attribute(evaluate(figure.object).data.attributes["displayColor"]), axis=0)) > 20
    placement = get_placement(figure)
    cells = placement.compute_world_positions(figure.read_history().alive(5))
    assert (
        np.median(np.linalg.norm(find_nearest(body, cells)[1] - cells, axis=1)) < placement.cell_width * placement.scale
    )

    names = {f"look.{part}_material": bpy.data.materials.new(part).name for part in ("cell", "link")}
    change_figure(figure, names)
    assert set(count_faces_by_material(figure)) == ({"cell"} if preset == "life-3d" else {"cell", "link"})


def test_a_fused_body_does_not_boil():
    figure = add("stratasphere", look_fused=True, run_rule="B/S012345678", start_density=0.05, view_detail="medium")
    before = read(figure)
    figure.inputs[PRESENT] = 4.9
    after = read(figure)
    moves = np.linalg.norm(find_nearest(before, after.vertices[::7])[1] - after.vertices[::7], axis=1)
    assert np.percentile(moves, 95) < 0.01 * get_placement(figure).cell_width


def test_the_solid_and_the_exports_have_the_fused_body(tmp_path):
    figure = add("stratasphere", look_fused=True, view_real_mesh=False, view_fur=False)
    for name, frames in [("a.ply", None), ("a.glb", range(1, 3)), ("a.usdc", range(1, 3))]:
        run_task(export_objects([figure.object], ExportRequest(tmp_path / name, frames), print))
        assert 0.25 < (tmp_path / name).stat().st_size / estimate_size(figure, name[1:], frames) < 4
    mesh, notes = make_solid(figure, figure.recipe.print)
    solid = read_mesh(mesh)
    assert (solid.count_open_edges(), len(np.unique(number_face_pieces(solid))), "fused" in notes[0]) == (0, 1, True)
    assert np.ptp(solid.vertices, axis=0).min() > 50
    with copy_for_baking(figure, {}) as copy:
        copy.inputs[BAKED_LINKS] = "curves"
        assert len(bake_links(copy).starts) > 20


@pytest.mark.versioned
def test_a_real_mesh_has_no_open_ends_and_no_stray_dots():
    figure = add("life-2d", look_cells="none", look_link_width=4, run_spontaneous=0.03, world_edges="dead")
    mesh = read(figure)
    assert mesh.count_open_edges() == 0
    pieces = number_face_pieces(mesh)
    is_joint = np.bincount(pieces, mesh.sizes == 3)[pieces] == 20
    tubes, joints = mesh.extract(~is_joint)[0], mesh.extract(is_joint)[0]
    gaps = np.linalg.norm(find_nearest(tubes, joints.vertices)[1] - joints.vertices, axis=1)
    assert len(joints) > 1000
    assert gaps.max() < get_placement(figure).cell_width / 4


@pytest.mark.versioned
@pytest.mark.parametrize("preset", ["stratasphere", "torus"])
def test_lit_empty_tiles_are_thick_and_take_a_material(preset):
    material = bpy.data.materials.new("Stone")
    figure = add(preset, look_name="porcelain", view_skin=True, look_skin_material=material.name)
    volumes = []
    for figure.inputs["look.tile_thickness"] in (0.2, 0.4):
        mesh = evaluate(figure.object).data
        is_tile = np.array([mesh.materials[face.material_index].name == "Stone" for face in mesh.polygons])
        tiles = read_mesh(mesh).extract(is_tile)[0]
        volumes.append(abs((tiles.centres * tiles.area_vectors).sum()))
    assert volumes[1] / volumes[0] == pytest.approx(2, abs=0.2)


def test_an_export_from_all_sides_has_no_window_and_no_dark_side():
    figure = add("stratasphere", view_skin=True, look_cells="none", export_all_sides=True)
    with copy_for_baking(figure, {}) as copy:
        copy.inputs[BAKED_LINKS] = "none"
        tiles = read(copy)
        light = read_attribute(evaluate(copy.object).data.attributes["light"])
    assert (len(tiles), np.ptp(light, axis=0).max()) == (figure.world.cell_count, 0)
    assert tiles.areas.sum() < 0.15 * 4 * np.pi
