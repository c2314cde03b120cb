import json
import struct

import bpy
import numpy as np
import pytest
from mathutils import Vector

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.scene.blender.meshes import find_nearest, read_mesh
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.presets import apply_recipe
from stratalife.scene.export.baking import bake_links, copy_for_baking
from stratalife.scene.export.export import ExportRequest, export_objects
from stratalife.scene.export.link_curves import make_link_curves
from stratalife.scene.export.solid import make_solid
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.lineage.picker import pick_record
from stratalife.scene.storage.inputs import BAKED_LINKS, PRESENT
from stratalife.scene.worlds.placement import transform_points
from stratalife.tasks import run_task
from tests.objects import add_floor, add_torus, evaluate, read_layer

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.thorough]


def overgrow(owner, at=((0, -2, 0),), **settings):
    values = {name.replace("_", ".", 1): value for name, value in settings.items()}
    return Figure(api.blender.overgrow(owner, at, settings={"playback.still": -1} | values, cells=2500))


def read_veins(figure, present=None):
    with copy_for_baking(figure, {}) as copy:
        copy.inputs[BAKED_LINKS] = "curves"
        if present is not None:
            copy.inputs[PRESENT] = present
        return bake_links(copy)


def measure_volume(veins):
    ends = np.setdiff1d(np.arange(len(veins.radii)), veins.starts)
    lengths = np.linalg.norm(veins.positions[ends] - veins.positions[ends - 1], axis=1)
    return float(lengths @ (veins.radii[ends] ** 2 + veins.radii[ends - 1] ** 2))


def test_it_starts_at_the_points_and_has_covered_by_the_end_frame(scene):
    owner = add_torus(location=(5, 0, 0), rotation=(0, 0, 1))
    figure = overgrow(owner, [(7, 0, 0), (3, 0, 0)], playback_start_frame=10, playback_end_frame=50)
    history = figure.read_history()
    starts = sorted((owner.matrix_world @ Vector(each)).x for each in figure.world.centres(history.alive(0)))
    assert starts == pytest.approx([3.55, 6.45], abs=0.05)
    assert len(np.unique(figure.read_span().traits.family, axis=0)) == 2
    shares = []
    for frame in (9, 30, 50):
        scene.frame_set(frame)
        shares.append((read_layer(owner, "life_arrival") >= 0).mean())
    assert shares[0] < 0.01 < 0.2 < shares[1] < 0.95 < shares[2] == 1


def test_a_preset_counts_its_frames_from_the_scenes_first(scene):
    scene.frame_end, scene.frame_start = 1200, 1001
    assert overgrow(add_torus()).playback.get_last_frame(scene) == 1120


@pytest.mark.versioned
def test_veins_lie_on_the_object_and_bend_with_it():
    owner = add_torus()
    owner.shape_key_add()
    key = owner.shape_key_add()
    for point in key.data:
        point.co.z += 0.3 * point.co.x**2
    key.value = 0
    figure = overgrow(owner)
    for key.value in (0, 1):
        points = read_veins(figure).positions
        gaps = np.linalg.norm(find_nearest(read_mesh(evaluate(owner).data), points)[1] - points, axis=1)
        assert np.percentile(gaps, 99) < 0.04
    assert points[:, 2].max() > 0.7


@pytest.mark.parametrize("preset", ["stratasphere", "life-2d", "torus"])
def test_veins_grow_without_a_jump_in_every_world_that_has_links(preset):
    size = {"stratasphere": 12, "life-2d": "30x30", "torus": "44x20"}[preset]
    settings = {"run.rule": "Spread", "start.kind": "points", "run.spontaneous": 0, "spread.coverage": 1}
    figure = Figure(api.blender.create_figure(api.load_recipe(preset, settings | {"world.size": size})))
    change_figure(figure, {"look.links": "veins"})
    middle = figure.last_generation // 2
    volumes = np.array([measure_volume(read_veins(figure, middle + step / 4)) for step in range(9)])
    steps = np.diff(volumes)
    assert 0 < steps.min() <= steps.max() < 2 * steps.mean()
    assert not len(read_veins(figure, 0).radii)


def test_veins_follow_their_settings_and_a_new_run():
    figure = overgrow(add_torus())
    before = read_veins(figure)
    change_figure(figure, {"look.link_width": figure.inputs["look.link_width"] * 2})
    assert read_veins(figure).radii == pytest.approx(before.radii * 2, rel=1e-4)
    change_figure(figure, {"look.twigs": 8})
    assert len(read_veins(figure).radii) < 0.6 * len(before.radii)

    change_figure(figure, {"look.twigs": 3}, run_task(compute_figure_data(figure.recipe.updated({"run.seed": 9}))))
    assert len(read_veins(figure, figure.last_generation).radii) != len(before.radii)
    assert len(bpy.data.hair_curves) == 1
    change_figure(figure, {"look.links": "eased"})
    assert not bpy.data.hair_curves


def test_a_click_lights_the_vein_back_to_the_start():
    figure = overgrow(add_torus())
    hit = pick_record([figure], Vector((0, 1, 3)), Vector((0, 0, -1)))
    api.blender.highlight(figure.object, [hit.cell], hit.generation)
    curves = make_link_curves(figure, only_lit=True, is_legacy=False).data
    points = np.array([point.position for point in curves.points])
    assert len(points) < 120
    for end in [(0, -1.45, 0), (0, 1, 0.45)]:
        assert np.linalg.norm(points - end, axis=1).min() < 0.45


def test_an_animated_gltf_has_the_veins_in_pieces(tmp_path):
    figure = overgrow(add_torus(), playback_end_frame=8)
    run_task(export_objects([figure.object], ExportRequest(tmp_path / "veins.glb", range(1, 9)), print))
    data = (tmp_path / "veins.glb").read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    assert sum(each["name"].startswith("Veins") for each in document["nodes"]) >= 6
    assert len(document["animations"][0]["channels"]) >= 6


def test_every_letter_of_a_text_is_reached():
    bpy.ops.object.text_add()
    bpy.context.object.data.extrude = 0.05
    figure = overgrow(bpy.context.object, at=())
    assert len(np.unique(figure.read_history().cell)) == figure.world.cell_count


def test_veins_are_round_on_an_object_that_is_scaled_unevenly():
    owner = add_floor()
    owner.scale.z *= 8
    figure = overgrow(owner, [(0, 0, 0)])
    widest = read_veins(figure).radii.max() * 2 * get_placement(figure).base_matrix.median_scale * 8 ** (1 / 3)
    with copy_for_baking(figure, {}) as copy:
        heights = transform_points(read_mesh(evaluate(copy.object).data).vertices, owner.matrix_world)[:, 2]
    assert widest < np.ptp(heights) < 1.2 * widest


def test_a_loose_piece_is_named():
    owner = add_torus()
    owner.modifiers.new("Array", "ARRAY").relative_offset_displace[0] = 1.5
    with pytest.warns(UserWarning, match="reaches only (49|50|51)%"):
        overgrow(owner)


@pytest.mark.parametrize("links", ["veins", "straight"])
def test_the_solid_is_the_object_with_life_raised_on_it(links):
    figure = overgrow(add_torus(), look_links=links, playback_still=40)
    mesh, notes = make_solid(figure, figure.recipe.print)
    faces = read_mesh(mesh)
    volume = np.einsum("ni,ni->", faces.centres, faces.area_vectors) / 3
    scale = np.ptp(faces.vertices[:, 0]) / 2.9
    assert faces.count_open_edges() == 0
    assert 0.9 < volume / (2 * np.pi**2 * 0.45**2 * scale**3) < 1.15
    assert faces.vertices[:, 2].max() > 0.9 * scale + 0.2
    assert not any("pieces" in note for note in notes)


def test_an_open_object_has_no_solid():
    figure = overgrow(add_floor())
    with pytest.raises(StratalifeError, match="is open along"):
        make_solid(figure, figure.recipe.print)


@pytest.mark.versioned
def test_props_go_with_their_preset_unless_the_user_has_changed_them(scene):
    def apply(name):
        apply_recipe(figure, scene, run_task(compute_figure_data(api.load_recipe(name, small.get(name, {})))))
        return sorted(child.name for child in figure.object.children)

    small = {"overgrow": {"world.size": "40x40"}, "roots": {"world.size": "40x40"}}
    figure = Figure(api.blender.create_figure(api.load_recipe("overgrow", small["overgrow"])))
    assert (read_layer(bpy.data.objects["Bottle"], "life_arrival") >= 0).any()
    assert apply("roots") == ["Vase"]
    assert apply("footprints") == ["Ball", "Logo"]
    bpy.data.objects["Logo"].data.body = "MINE"
    assert apply("life-2d") == ["Logo"]
