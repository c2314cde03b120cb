"""A world's tree is built once, and kept in the user's cache."""

import subprocess
import sys

import bpy
import pytest

from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.nodes.builder.parts import Fingerprints
from stratalife.scene.nodes.tree_files import get_tree_path
from stratalife.scene.storage.marks import MARK
from stratalife.scene.worlds.registry import get_display
from stratalife.scene.worlds.tree_cache import ensure_tree


def get_fingerprint_in_new_file():
    load_empty_scene()
    return Fingerprints()[ensure_tree("volume")]


def test_an_appended_tree_is_local_and_is_found_again(template, capsys):
    load_empty_scene()
    builder = get_display("sphere").tree
    tree = ensure_tree("sphere")
    count = len(bpy.data.node_groups)
    assert (ensure_tree("sphere"), builder.build(), len(bpy.data.node_groups)) == (tree, tree, count)
    assert (list(bpy.data.libraries), builder.can_draw_with(tree), tree.use_fake_user) == ([], True, False)
    assert capsys.readouterr().err == ""


def test_a_second_worlds_tree_shares_parts_and_is_the_same_as_alone(template):
    alone = get_fingerprint_in_new_file()
    load_empty_scene()
    ensure_tree("sphere")
    tree = ensure_tree("volume")
    marks = [part[MARK] for part in [*bpy.data.node_groups, *bpy.data.materials] if MARK in part]
    assert (Fingerprints()[tree], len(marks), list(bpy.data.libraries)) == (alone, len(set(marks)), [])


@pytest.mark.thorough
def test_commands_that_start_at_once_fill_the_cache_and_say_so(template, tmp_path, monkeypatch, pytestconfig):
    expected = get_fingerprint_in_new_file()
    monkeypatch.setenv("STRATALIFE_CACHE", str(tmp_path / "cache"))
    command = [sys.executable, "-m", "stratalife", "build", "life-3d", "--generations", "1", "-o"]
    options = {"cwd": pytestconfig.rootpath, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([*command, tmp_path / f"{name}.blend"], **options) for name in "ab"]
    messages = [process.communicate()[1] for process in processes]
    assert ([process.returncode for process in processes], "only once" in "".join(messages)) == ([0, 0], True)
    assert list((tmp_path / "cache").iterdir()) == [get_tree_path("volume")]
    assert get_fingerprint_in_new_file() == expected


@pytest.mark.thorough
@pytest.mark.parametrize("trouble", ["damaged", "not writable"])
def test_without_a_usable_cache_the_same_tree_is_built_in_the_file(template, tmp_path, monkeypatch, trouble):
    expected = get_fingerprint_in_new_file()
    start = get_tree_path("volume").read_bytes()[:5000]
    (tmp_path / "file").touch()
    monkeypatch.setenv("STRATALIFE_CACHE", str(tmp_path if trouble == "damaged" else tmp_path / "file" / "cache"))
    if trouble == "damaged":
        get_tree_path("volume").write_bytes(start)
    assert (get_fingerprint_in_new_file(), get_tree_path("volume").exists()) == (expected, False)
