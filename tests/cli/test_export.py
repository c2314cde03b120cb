from pathlib import Path

import bpy
import numpy as np
import pytest

from stratalife import api
from stratalife.cli import main
from stratalife.scene.blender.startup_file import load_empty_scene

trimesh = pytest.importorskip("trimesh")
readers = pytest.importorskip("scene.export.readers")
pytestmark = pytest.mark.thorough
GREEN = (0, 1, 0)
# Generation g is on frame g + 1, and a cell is a green square.
SETTINGS = {"world.size": 8, "run.generations": 12, "look.cell_color": "#00ff00", "view.detail": "low"}
SETTINGS |= {"playback.speed": 24, "view.caption_counts": True}
FLAGS = [word for key, value in SETTINGS.items() for word in ("--set", f"{key}={str(value).lower()}")]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def life():
    return api.simulate(api.load_recipe("stratasphere", SETTINGS))


def is_green(colors):
    return (np.abs(colors[:, :3] - GREEN) < 0.01).all(axis=1)


@pytest.mark.parametrize("suffix", [".glb", ".usdc", pytest.param(".ply", marks=pytest.mark.versioned)])
def test_an_independent_reader_finds_each_cell_and_a_warm_core(suffix, life):
    path = f"my #1 {{mesh}} \u751f\u547d{suffix}"
    assert main(["export", *FLAGS, "-o", path]) == 0
    points, colors = readers.read_points_and_colors(path)
    radii = np.linalg.norm(points, axis=1)
    assert 1 < radii.max() < 1.05
    red, _, blue = colors[radii < 0.2].mean(axis=0)
    assert red > 1.5 * blue
    assert (is_green(colors).sum(), radii[is_green(colors)].min() > 0.95) == (4 * life.census().alive, True)


@pytest.mark.parametrize(("look", "is_unlit"), [("porcelain", False), ("glow", True)])
@pytest.mark.versioned
def test_gltf_is_unlit_unless_the_finish_is_lit(look, is_unlit):
    assert main(["export", *FLAGS, "--look", look, "-o", "m.glb"]) == 0
    (material,) = readers.read_gltf_json("m.glb")["materials"]
    assert ("KHR_materials_unlit" in material.get("extensions", {})) == is_unlit


@pytest.mark.parametrize("flags", [["life-2d", "--size", "12"], ["life-3d", "--set", "look.cells=points"]])
def test_the_other_worlds_export_too(flags):
    assert main(["export", *flags, "--generations", "5", "-o", "m.ply"]) == 0
    points, colors = readers.read_points_and_colors("m.ply")
    assert (np.abs(points).max() < 1.2, len(np.unique(colors, axis=0)) > 5) == (True, True)


@pytest.mark.versioned
@pytest.mark.skipif(bpy.app.version < (4, 5), reason="this Blender gives USD's curves no colours")
def test_usd_plays_with_coloured_curves_and_materials(life):
    assert main(["export", *FLAGS, "--frames", "3-9", "-o", "m.usdc"]) == 0
    early, late = readers.read_usd("m.usdc", 3), readers.read_usd("m.usdc", 9)
    assert [is_green(each["Mesh"]["colors"]).sum() for each in (early, late)] == [
        4 * life.census(generation).alive for generation in (2, 8)
    ]
    assert (
        len(late["BasisCurves"]["colors"]) == len(late["BasisCurves"]["points"]) > len(early["BasisCurves"]["points"])
    )
    assert all("UsdPreviewSurface" in prim["shaders"] for prim in late.values())


@pytest.mark.versioned
def test_alembic_plays_with_colours(life):
    assert main(["export", *FLAGS, "--set", "export.links=tubes", "--frames", "3-9", "-o", "m.abc"]) == 0
    load_empty_scene()
    bpy.ops.wm.alembic_import(filepath=str(Path("m.abc").resolve()), as_background_job=False)
    for generation in (2, 8):
        bpy.context.scene.frame_set(generation + 1)
        (mesh,) = [each.data for each in bpy.context.evaluated_depsgraph_get().objects if each.type == "MESH"]
        colors = np.array([each.color for each in mesh.color_attributes[0].data])
        assert is_green(colors).sum() == 4 * life.census(generation).alive


@pytest.mark.parametrize(
    "flags", [["torus"], ["life-2d", "--size", "12"], pytest.param([], marks=pytest.mark.versioned)]
)
def test_gltf_grows_in_one_animation_that_shows_each_generation_in_turn(flags):
    assert main(["export", *flags[:1], *FLAGS, *flags[1:], "--generations", "6", "--frames", "1-7", "-o", "m.glb"]) == 0
    gltf = readers.read_gltf_json("m.glb")
    assert len(gltf["animations"]) == 1
    load_empty_scene()
    bpy.ops.import_scene.gltf(filepath="m.glb")
    for generation in (1, 4):
        bpy.context.scene.frame_set(generation)
        shown = {each.name for each in bpy.data.objects if each.type == "MESH" and each.scale.x > 0} - {"Scenery"}
        assert shown == {f"Cells {generation}", *(f"Links {each + 1}" for each in range(generation))}


def test_each_link_and_each_cell_is_stored_once_in_gltf(life):
    assert main(["export", *FLAGS, "--frames", "1-13", "-o", "m.glb"]) == 0
    triangles = {name: len(mesh.faces) for name, mesh in trimesh.load("m.glb", process=False).geometry.items()}
    assert [triangles[f"Cells {each}"] for each in range(13)] == [2 * life.census(each).alive for each in range(13)]
    assert sum(count for name, count in triangles.items() if "Links" in name) == 6 * len(life.arrays()["links"])


def test_too_large_an_export_is_refused_with_what_to_lower(capsys):
    assert main(["export", "--generations", "30", "--set", "export.limit=1", "--frames", "1-99", "-o", "m.abc"]) == 2
    assert "Lower the number of frames, view.detail" in capsys.readouterr().err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "flags",
    [
        ["life-3d", "--size", "10"],
        ["torus", "--size", "24x12"],
        ["tower"],
        ["--size", "7", "--spontaneous", "0.02"],
    ],
)
def test_a_solid_is_one_watertight_body_that_stands(flags, capsys):
    assert main(["export", *flags, "--generations", "12", "--set", "print.size=40", "-o", "m.stl"]) == 0
    solid = trimesh.load("m.stl")
    assert (solid.is_watertight, solid.is_winding_consistent, solid.volume > 0) == (True, True, True)
    assert len(trimesh.graph.connected_components(solid.edges_unique, engine="networkx")) == 1
    assert (solid.extents.max(), solid.bounds[0, 2]) == pytest.approx((40, 0), abs=1e-3)
    sole = solid.vertices[solid.vertices[:, 2] < 1e-4, :2] - solid.center_mass[:2]
    angles = np.linspace(0, 2 * np.pi, 36)
    # It can be tilted by 15 degrees to any side.
    assert (sole @ [np.cos(angles), np.sin(angles)]).max(axis=0).min() > solid.center_mass[2] * np.tan(np.radians(15))
    assert "The solid has" in capsys.readouterr().err
