"""What is delivered looks the same elsewhere, and tells nothing of the machine that made it."""

import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image

from stratalife import api
from stratalife.cli import main
from stratalife.scene.blender import compat
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.output.blend_files import save_scene

readers = pytest.importorskip("scene.export.readers")
pytestmark = pytest.mark.thorough
SMALL = ["--size", "8", "--generations", "12"]
ACES = "ocio://cg-config-v2.1.0_aces-v1.3_ocio-v2.3"
COLORS_SCRIPT = """
import os, sys, bpy
from stratalife import api
from stratalife.cli import main
name = sys.argv[1]
bpy.ops.wm.read_homefile(use_empty=True)
if name == "acescg":
    bpy.ops.wm.set_working_color_space(working_space="ACEScg")
for x, color_by in [(-1.1, "radius"), (1.1, "family")]:
    recipe = api.load_recipe(settings={"world.size": 8, "run.generations": 9, "look.color_by": color_by})
    figure = api.blender.create_figure(recipe)
    figure.location.x = x
    api.blender.extend(figure, 12)
    again = api.blender.life_of(figure)
    assert again.recipe.look == recipe.look
api.blender.stage(figure)
api.blender.show(figure, 12)
bpy.context.scene.camera.location *= 1.6
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(f"{name}.blend"))
flags = ["--resolution", "128x72", "--samples", "4", "--engine", "cycles"]
commands = [["render", *flags, "-o", f"{name}.png"], ["export", "-o", f"{name}.ply"]]
commands.append(["export", "--frames", "48-49", "-o", f"{name}.usdc"])
os._exit(max(main([verb, f"{name}.blend", *rest]) for verb, *rest in commands))
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.versioned
def test_colours_are_the_same_in_an_aces_working_space(pytestconfig):
    def deliver(name, **variables):
        environment = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath), **variables}
        subprocess.run([sys.executable, "-c", COLORS_SCRIPT, name], env=environment, check=True)
        prims = readers.read_usd(f"{name}.usdc", 49)
        kinds = ["Mesh", "BasisCurves"] if compat.HAS_USD_CURVE_COLORS else ["Mesh"]
        moving = [prims[kind]["colors"][:, :3] for kind in kinds]
        return (
            np.array(Image.open(f"{name}.png"))[..., :3] / 255,
            readers.read_points_and_colors(f"{name}.ply")[1],
            *moving,
        )

    plain = deliver("plain")
    wide = deliver("acescg") if bpy.app.version >= (5, 0) else deliver("studio", OCIO=ACES)
    assert plain[0].mean() > 0.05
    for each, expected in zip(wide, plain, strict=True):
        assert np.abs(each - expected).mean() < 0.012


def test_no_output_holds_a_path(tmp_path, pytestconfig):
    folder = tmp_path / "secret-client"
    folder.mkdir()
    assert main(["build", *SMALL, "-o", str(folder / "scene.blend")]) == 0
    picture = ["--resolution", "32x32", "--samples", "1"]
    outputs = {f"out.{suffix}": ["render", *picture] for suffix in ("png", "jpg", "exr")}
    outputs |= {f"out.{suffix}": ["render", *picture, "--frames", "1-2"] for suffix in ("mp4", "mov", "webm")}
    outputs |= {f"out.{suffix}": ["export"] for suffix in ("abc", "glb", "usdc", "ply")}
    for name, (verb, *flags) in outputs.items():
        assert main([verb, str(folder / "scene.blend"), *flags, "-o", name]) == 0
        assert [word for word in (b"secret-client", b".blend") if word in Path(name).read_bytes()] == [], name

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "plain.blend"), compress=False)
    saved = Path("plain.blend").read_bytes()
    assert [
        each for each in (os.environ["STRATALIFE_CACHE"], str(pytestconfig.rootpath)) if each[1:].encode() in saved
    ] == []


def test_a_bending_figure_is_refused_as_gltf_and_bends_in_usd(tmp_path, capsys):
    load_empty_scene()
    bpy.ops.mesh.primitive_torus_add(major_segments=48, minor_segments=24)
    source = bpy.context.object
    source.shape_key_add()
    stretch = source.shape_key_add()
    for point in stretch.data:
        point.co.z *= 4
    for frame, value in [(2, 0), (4, 1)]:
        stretch.value = value
        stretch.keyframe_insert("value", frame=frame)
    source.hide_render = True
    recipe = api.blender.surface_from(api.load_recipe("torus", {"run.generations": 3}), source)
    api.blender.create_figure(recipe.updated({"view.source": source.name}))
    save_scene(tmp_path / "bent.blend")

    assert main(["export", "bent.blend", "--frames", "1-4", "-o", "bent.glb"]) == 2
    assert (".usdc or .abc" in capsys.readouterr().err, Path("bent.glb").exists()) == (True, False)
    assert main(["export", "bent.blend", "--frames", "1-2", "-o", "still.glb"]) == 0
    assert main(["export", "bent.blend", "--frames", "1-4", "-o", "bent.usdc"]) == 0
    heights = [np.ptp(readers.read_usd("bent.usdc", frame)["Mesh"]["points"][:, 2]) for frame in (1, 4)]
    assert heights == pytest.approx([0.5, 2], abs=0.1)
