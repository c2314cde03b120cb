import importlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest

# The same tests that run on Blender's module.
sys.path.append(str(Path(__file__).parent.parent / "ui"))
from safety import *  # noqa: F403

MODULE = "bl_ext.user_default.stratalife"
ARCHIVE = Path(__file__).parents[2] / "dist" / "stratalife.zip"


def run_blender(*arguments, **options):
    return subprocess.run([bpy.app.binary_path, *arguments], capture_output=True, text=True, timeout=1200, **options)


@pytest.fixture(autouse=True)
def extension():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    return addon_utils.enable(MODULE)


@pytest.fixture
def figure_of(extension):
    return importlib.import_module(f"{MODULE}.stratalife.scene.figure.figure").Figure


def read_centre_color(path):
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
    scene.render.engine = "CYCLES"
    scene.render.resolution_percentage = 6
    scene.render.filepath = str(tmp_path / "f12.png")
    bpy.ops.render.render(write_still=True)
    red, _, blue = read_centre_color(tmp_path / "f12.png")
    assert red > max(0.8, blue)


def test_the_command_line_runs_inside_blender(tmp_path):
    counts = run_blender("--command", "stratalife", "run", "--json", "--generations", "5")
    assert json.loads(counts.stdout)["generation"] == 5
    quick = ["--resolution", "64x64", "--samples", "2", "-o", str(tmp_path / "out.png")]
    assert run_blender("--command", "stratalife", "render", *quick).returncode == 0
    assert read_centre_color(tmp_path / "out.png")[0] > 0.7
    refused = run_blender("--command", "stratalife", "run", "--size", "0")
    assert refused.returncode == 2
    assert "world.size must be" in refused.stderr


def test_presets_and_an_open_figure_outlast_an_upgrade():
    bpy.ops.stratalife.new_plane()
    bpy.ops.stratalife.save_preset(name="Mine/1", replace=True)
    bpy.ops.extensions.package_install_files(filepath=str(ARCHIVE), repo="user_default", enable_on_install=True)
    assert bpy.ops.stratalife.step() == bpy.ops.stratalife.apply_preset(preset="Mine/1") == {"FINISHED"}
    assert json.loads(run_blender("--command", "stratalife", "run", "Mine/1", "--json").stdout)["cells"] == 2500


READ_ONLY_USE = f"""
import os, bpy, {MODULE} as extension
assert not os.access(os.path.dirname(extension.__file__), os.W_OK)
bpy.ops.stratalife.apply_preset(preset="pulsar")
bpy.ops.stratalife.save_preset(name="Mine")
bpy.ops.stratalife.apply_preset(preset="Mine", add=True)
scene = bpy.context.scene
scene.render.engine, scene.render.resolution_percentage, scene.cycles.samples = "CYCLES", 2, 1
bpy.ops.stratalife.render_still(filepath=os.path.expanduser("~/out.png"))
"""


def test_it_works_from_a_read_only_install_folder():
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        env = {**os.environ, "HOME": name, "BLENDER_USER_RESOURCES": name}
        run_blender("--command", "extension", "install-file", "-r", "user_default", "-e", str(ARCHIVE), env=env)
        for path in [home, *home.rglob("*")]:
            path.chmod(0o555 if path.is_relative_to(home / "extensions" / "user_default") else 0o777)
        # Permissions do not bind root, so then a user with no rights does the work.
        user = {"user": 65534} if os.geteuid() == 0 else {}
        result = run_blender("-b", "--python-exit-code", "1", "--python-expr", READ_ONLY_USE, env=env, cwd=home, **user)
        assert (result.returncode, "Traceback" in result.stderr) == (0, False), result.stdout + result.stderr
        assert (len(list(home.rglob("mine-*.toml"))), (home / "out.png").is_file()) == (1, True)


def test_registering_builds_no_node_tree_and_reads_no_preset():
    opened = []
    sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
    addon_utils.disable(MODULE)
    addon_utils.enable(MODULE)
    assert ([path for path in opened if "presets/" in path], len(bpy.data.node_groups)) == ([], 0)


@pytest.mark.parametrize("preset", ["kintsugi", "methuselah", "nebula"])
def test_it_works_under_a_chinese_interface(preset, tmp_path):
    view = bpy.context.preferences.view
    view.language = "zh_HANS"
    view.use_translate_new_dataname = True
    try:
        assert bpy.app.translations.pgettext_data("Cube") != "Cube"
        bpy.ops.stratalife.apply_preset(preset=preset)
        bpy.ops.stratalife.add_shot(shot="turntable")
        scene = bpy.context.scene
        scene.render.engine = "CYCLES"
        scene.render.resolution_percentage = 4
        scene.cycles.samples = 2
        bpy.ops.stratalife.render_still(filepath=str(tmp_path / "out.png"))
    finally:
        view.language = "en_US"
    assert np.array(bpy.data.images.load(str(tmp_path / "out.png")).pixels)[::4].std() > 0.03


def test_the_api_is_imported_as_its_page_says(tmp_path):
    from bl_ext.user_default.stratalife import api

    figure = api.blender.create_figure(api.load_recipe("life-2d", {"run.generations": 5}))
    assert api.blender.life_of(figure).census().generation == 5


def play_in_window(script, width, height, **options):
    arguments = ["--enable-event-simulate", "-p", "0", "0", str(width), str(height)]
    result = run_blender(*arguments, "--python", str(Path(__file__).with_name(script)), **options)
    assert "All steps passed" in result.stdout, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr


@pytest.mark.parametrize("walk", ["tutorial_walk.py", "overgrow_walk.py"])
def test_a_new_user_follows_a_tutorial_from_a_fresh_profile(tmp_path, walk):
    env = {**os.environ, "BLENDER_USER_RESOURCES": str(tmp_path)}
    run_blender("--command", "extension", "install-file", "-r", "user_default", "-e", str(ARCHIVE), env=env)
    # As high as a maximised window on a 1080p screen.
    play_in_window(walk, 1500, 1016, env=env)


def test_each_tool_and_dialog_works_in_a_real_window():
    play_in_window("in_window.py", 900, 640)


def test_the_jobs_on_ones_own_object_can_be_done_in_a_real_window():
    play_in_window("object_walk.py", 1500, 1016)
