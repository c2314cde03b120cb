import json
import subprocess
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest

MODULE = "bl_ext.user_default.stratalife"


def blender(*arguments):
    return subprocess.run([bpy.app.binary_path, *arguments], capture_output=True, text=True, timeout=1200)


@pytest.fixture(autouse=True)
def extension():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    return addon_utils.enable(MODULE)


def middle_of(path):
    image = bpy.data.images.load(str(path))
    width, height = image.size
    return (
        np.array(image.pixels).reshape(height, width, 4)[height // 2 - 3 :, width // 2 - 3 :][:6, :6, :3].mean((0, 1))
    )


def test_the_zip_holds_the_product_and_nothing_else(extension):
    names = {path.name for path in Path(extension.__file__).parent.iterdir()} - {"__pycache__"}
    assert names == {"LICENSE", "README.md", "__init__.py", "blender_manifest.toml", "presets", "stratalife"}


def test_it_can_be_disabled_and_enabled_with_a_figure_open():
    bpy.ops.stratalife.new_sphere()
    addon_utils.disable(MODULE)
    assert not hasattr(bpy.types, "STRATALIFE_PT_main")
    addon_utils.enable(MODULE)
    assert bpy.ops.stratalife.step() == {"FINISHED"}


def test_new_sphere_then_render_gives_a_fiery_core(tmp_path):
    bpy.ops.stratalife.new_sphere()
    scene = bpy.context.scene
    scene.frame_set(200)
    scene.render.engine, scene.render.resolution_percentage = "CYCLES", 6
    scene.render.filepath = str(tmp_path / "f12.png")
    bpy.ops.render.render(write_still=True)
    red, _, blue = middle_of(tmp_path / "f12.png")
    assert red > max(0.8, blue)


def test_the_command_line_runs_inside_blender(tmp_path):
    counts = blender("--command", "stratalife", "run", "--json", "--generations", "5")
    assert json.loads(counts.stdout)["generation"] == 5
    quick = ["--resolution", "64x64", "--samples", "2", "-o", str(tmp_path / "out.png")]
    assert blender("--command", "stratalife", "render", *quick).returncode == 0
    assert middle_of(tmp_path / "out.png")[0] > 0.7
    refused = blender("--command", "stratalife", "run", "--size", "0")
    assert refused.returncode == 2
    assert "world.size must be" in refused.stderr


def test_a_new_user_in_a_real_window():
    script = str(Path(__file__).with_name("in_window.py"))
    result = blender("--enable-event-simulate", "-p", "0", "0", "900", "640", "--python", script)
    assert "All steps passed" in result.stdout, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr
