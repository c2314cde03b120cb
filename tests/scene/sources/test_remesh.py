"""A remesh lies on its source, covers it and has its size. The measuring is by brute force."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from shared import get_shared_file

from stratalife.cli import main
from stratalife.engine.worlds.faces import Faces, join_faces
from stratalife.engine.worlds.winding import find_flipped_faces
from stratalife.recipe.starts.surfaces import suits_life
from stratalife.scene.blender.meshes import read_mesh, triangulate
from stratalife.scene.sources.objects import read_mesh_file
from stratalife.scene.sources.quads import fits_source
from stratalife.scene.sources.remesh import remesh
from stratalife.scene.sources.triangles import even_out_triangles
from stratalife.tasks import run_task


def add(kind, **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    faces = read_mesh(bpy.context.object.data)
    return replace(faces, vertices=faces.vertices + np.array(bpy.context.object.location))


def make_sheet():
    sheet = add("grid", x_subdivisions=30, y_subdivisions=30, size=10)
    sheet.vertices[:, 2] = np.sin(sheet.vertices[:, 0]) / 2
    return sheet


def make_ball_with_hole(height=0.95):
    ball = add("uv_sphere")
    return ball.select(ball.centres[:, 2] < height)


def make_fins():
    """Three sheets that meet along one line."""
    corners = [(0, 0, 0), (0, 0, 2), (1, 0, 0), (1, 0, 2), (0, 1, 0), (0, 1, 2), (-1, -1, 0), (-1, -1, 2)]
    return Faces(np.array(corners, float), np.full(3, 4), np.array([0, 2, 3, 1, 0, 4, 5, 1, 0, 6, 7, 1]))


SOURCES = {
    "hole": make_ball_with_hole,
    "jar": lambda: make_ball_with_hole(0.7),
    "pipe": lambda: add("cylinder", depth=6, end_fill_type="NOTHING"),
    "flipped": lambda: make_sheet().flip(np.arange(900) % 7 == 0),
    "crossing": lambda: join_faces(
        [make_ball_with_hole(), add("cylinder", radius=0.3, depth=3.5, end_fill_type="NOTHING")]
    ),
    "ball on a sheet": lambda: join_faces([add("uv_sphere"), add("plane", size=2.6)]),
    "doubled": lambda: join_faces([add("cube")] * 2),
    "fins": make_fins,
}


def scatter(faces, count):
    triangles = triangulate(faces)
    corners = triangles.vertices[triangles.corners].reshape(-1, 3, 3)[triangles.sample_by_area(count)]
    return (corners * np.random.default_rng(1).dirichlet([1] * 3, count)[..., None]).sum(axis=1).astype(np.float32)


def measure_share_apart(faces, target, distance):
    points, others = scatter(faces, 500), scatter(target, 12_000)
    return np.mean([np.linalg.norm(others - point, axis=1).min() > distance for point in points])


def check_remesh(remeshed, source, cell_count, hidden_share=0.02):
    width = np.sqrt(remeshed.areas.mean())
    assert 0.6 * cell_count < len(remeshed) < 1.6 * cell_count
    np.testing.assert_allclose(
        np.ptp(remeshed.vertices, axis=0), np.ptp(source.clean().vertices, axis=0), atol=3 * width
    )
    assert measure_share_apart(remeshed, source, 1.2 * width) < 0.06
    assert measure_share_apart(source, remeshed, 1.2 * width) < hidden_share
    assert suits_life(remeshed)


@pytest.mark.thorough
@pytest.mark.parametrize("name", SOURCES)
def test_a_troublesome_mesh_keeps_its_shape(scene, name):
    source = SOURCES[name]()
    check_remesh(run_task(remesh(source, 2500)), source, 2500, 0.3 if name in ("crossing", "ball on a sheet") else 0.02)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "name",
    [
        *("meshes/cow", "meshes/teapot", "meshes/stanford-bunny"),
        *("inputs/ball_with_hole", "inputs/sheet_some_flipped", "inputs/terrain_far"),
    ],
)
def test_a_public_mesh_keeps_its_shape(name):
    source = read_mesh_file(get_shared_file(f"{name}.obj"))
    check_remesh(run_task(remesh(source, 3000)), source, 3000)


@pytest.mark.parametrize("name", ["fins", "pipe"])
def test_a_source_s_own_triangles_are_evened_out(scene, name):
    source = triangulate(SOURCES[name]())
    even = run_task(even_out_triangles(source, 1500))
    check_remesh(even, source, 1500)
    assert np.percentile(even.areas, 95) < 3 * np.percentile(even.areas, 5)


def test_shreds_a_spike_and_a_second_wall_do_not_fit(scene):
    ball = add("ico_sphere", subdivisions=4)
    spiked = replace(ball, vertices=ball.vertices * (1 + 3 * (np.arange(len(ball.vertices)) == 0))[:, None])
    walled = join_faces([ball, replace(ball, vertices=ball.vertices * 0.98)])
    shreds = ball.select(np.sin(ball.centres[:, 0] * 6) > 0)
    assert [fits_source(each, ball) for each in (ball, spiked, walled, shreds)] == [True, False, False, False]


def test_the_few_flipped_faces_are_found(scene):
    is_flipped = np.arange(900) % 400 == 0
    assert find_flipped_faces(make_sheet().flip(is_flipped)).tolist() == is_flipped.tolist()


def test_map_coordinates_are_read_from_an_obj_and_named_as_the_trouble_in_a_ply(scene, tmp_path, capsys):
    sheet = make_sheet()
    points = ["{:.4f} {:.4f} {:.4f}".format(*each) for each in sheet.vertices.astype(float) + (5e5, 45e5, 0)]
    quads = sheet.corners.reshape(-1, 4)
    lines = [*(f"v {each}" for each in points), *("f {} {} {} {}".format(*each) for each in quads + 1)]
    (tmp_path / "map.obj").write_text("\n".join(lines))
    np.testing.assert_allclose(read_mesh_file(tmp_path / "map.obj").areas, sheet.areas, rtol=1e-3)

    header = [
        "ply",
        "format ascii 1.0",
        f"element vertex {len(points)}",
        *(f"property double {axis}" for axis in "xyz"),
    ]
    header += ["element face 900", "property list uchar int vertex_indices", "end_header"]
    (tmp_path / "map.ply").write_text(
        "\n".join([*header, *points, *("4 {} {} {} {}".format(*each) for each in quads), ""])
    )
    assert main(["run", "--mesh", str(tmp_path / "map.ply"), "--cells", "2000"]) == 2
    assert "single precision" in capsys.readouterr().err
