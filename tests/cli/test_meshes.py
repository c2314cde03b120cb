import json

import bpy
import numpy as np
import pytest

from stratalife.cli import main

EXPORTERS = {
    "obj": bpy.ops.wm.obj_export,
    "ply": bpy.ops.wm.ply_export,
    "stl": bpy.ops.wm.stl_export,
    "glb": bpy.ops.export_scene.gltf,
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_ball(path):
    """Write 1,280 flat-shaded triangles, whose vertices most formats split."""
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, location=(3, 0, 0))
    EXPORTERS[path.suffix[1:]](filepath=str(path))


@pytest.mark.parametrize("suffix", EXPORTERS)
@pytest.mark.thorough
def test_a_files_faces_are_the_cells_with_their_seams_welded(scene, tmp_path, capsys, suffix):
    write_ball(tmp_path / f"ball.{suffix}")
    capsys.readouterr()
    assert main(["run", "--mesh", f"ball.{suffix}", "--json", "--generations", "5", "--save-history", "h.npz"]) == 0
    assert json.loads(capsys.readouterr().out)["cells"] == 1280
    with np.load("h.npz") as arrays:
        assert np.bincount((arrays["neighbours"] >= 0).sum(axis=1)).tolist() == [0] * 11 + [60, 1220]
        assert arrays["neighbours"].min() == -1
        np.testing.assert_allclose(arrays["centres"].mean(axis=0), (3, 0, 0), atol=1e-3)


@pytest.mark.thorough
def test_cells_asks_for_a_remesh(scene, tmp_path):
    write_ball(tmp_path / "ball.stl")
    assert main(["run", "--mesh", "ball.stl", "--cells", "600", "--save-history", "h.npz"]) == 0
    with np.load("h.npz") as arrays:
        assert 450 < len(arrays["centres"]) < 750
        assert ((arrays["neighbours"] >= 0).sum(axis=1) == 8).mean() > 0.8


@pytest.mark.parametrize("shape", ["torus", "hexsphere", "mobius"])
def test_each_shape_stays_lively_with_nothing_added(shape):
    command = f"run --world surface --shape {shape} --spontaneous 0 --generations 300 --save-census c.csv"
    assert main(command.split()) == 0
    _, cells, alive, lives, _ = np.loadtxt("c.csv", delimiter=",", skiprows=1).T
    assert 0.02 < alive[-1] / cells[-1] < 0.3
    assert (lives[-1] - lives[-11]) / 10 / cells[-1] > 0.005


@pytest.mark.parametrize(
    ("command", "message"),
    [
        *((f"run --mesh junk.{suffix}", f"Cannot read junk.{suffix}") for suffix in EXPORTERS),
        ("run --mesh junk.fbx", "must end in .obj"),
        ("run --mesh absent.obj", "absent.obj"),
        ("run --mesh flat.obj", "flat.obj: The mesh's faces have no area"),
        ("run --mesh good.obj --cells 3", "from 100"),
        ("run --cells 500", "--mesh"),
        ("run --mesh good.obj --world sphere", "world.kind cannot be set"),
        ("run --mesh good.obj --size 9", "world.size cannot be set"),
        ("run --shape mesh", "no mesh has been chosen"),
        ("run life-2d --shape torus", "world.shape is for a surface"),
        ("export --mesh good.ply -o good.ply", "good.ply"),
    ],
)
def test_bad_input_gets_a_plain_message(tmp_path, capsys, command, message):
    for suffix in [*EXPORTERS, "fbx"]:
        (tmp_path / f"junk.{suffix}").write_text("This is no mesh.\n")
    (tmp_path / "flat.obj").write_text("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
    (tmp_path / "good.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    header = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1"
    body = "property list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2"
    (tmp_path / "good.ply").write_text(f"ply\nformat ascii 1.0\n{header}\n{body}\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
