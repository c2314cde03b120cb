"""What a scene reads from disk, and what writing from it leaves behind."""

from pathlib import Path, PurePosixPath, PureWindowsPath

import bpy
import pytest
from furniture import furnish, list_changes, list_data, take_snapshot
from PIL import Image

from stratalife.errors import StratalifeError
from stratalife.scene.output.external_files import list_external_files
from stratalife.scene.output.farm import choose_worker_program
from stratalife.scene.output.stills import render_still
from stratalife.scene.output.worker.frames import set_format


def test_the_external_files_are_all_that_a_render_reads_and_no_more(scene, tmp_path):
    for name in ("plain", "packed", "shown", "tile.1001", "tile.1002", "001", "002", "unrelated"):
        Image.new("RGB", (2, 2)).save(tmp_path / f"{name}.png")
    for name, source in [("plain", "FILE"), ("packed", "FILE"), ("tile.1001", "TILED"), ("001", "SEQUENCE")]:
        scene[name] = bpy.data.images.load(str(tmp_path / f"{name}.png"))
        scene[name].source = source
    scene["packed"].pack()
    bpy.data.images.load(str(tmp_path / "shown.png"))
    for name in ("linked", "appended"):
        world = bpy.data.worlds.new(name)
        bpy.data.libraries.write(str(tmp_path / f"{name}.blend"), {world})
        bpy.data.worlds.remove(world)
        with bpy.data.libraries.load(str(tmp_path / f"{name}.blend"), link=name == "linked") as (_, loaded):
            loaded.worlds = [name]
        scene[name] = loaded.worlds[0]
    names = {"plain.png", "tile.1001.png", "tile.1002.png", "001.png", "002.png", "linked.blend"}
    assert {file.name for file in list_external_files()} == names


@pytest.mark.parametrize(("file_format", "name"), [("FFMPEG", "a.png"), ("OPEN_EXR", "a.jpg"), ("TIFF", "a.exr")])
def test_a_still_leaves_the_scene_as_it_was(scene, tmp_path, file_format, name):
    furnish(scene)
    set_format(scene.render.image_settings, file_format)
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    render_still(scene, tmp_path / name)
    with pytest.raises(StratalifeError):
        render_still(scene, tmp_path / "nowhere" / name)
    assert list_changes(before, take_snapshot(scene, theirs)) == set()
    assert (list_data(), list(bpy.data.scenes)) == (theirs, [scene])
    starts = {"a.png": b"\x89P", "a.jpg": b"\xff\xd8", "a.exr": b"v/"}
    assert (tmp_path / name).read_bytes().startswith(starts[name])


def test_a_farm_names_no_program_that_only_this_machine_has(tmp_path):
    store = PureWindowsPath(r"C:\Program Files\WindowsApps\BlenderFoundation.Blender_4.5\Blender\blender.exe")
    flatpak = PurePosixPath("/app/blender/blender")
    assert choose_worker_program(Path(store.as_posix())) == choose_worker_program(Path(flatpak)) == "blender"
    assert choose_worker_program(tmp_path / "blender") == str(tmp_path / "blender")
    (tmp_path / "portable").mkdir()
    assert choose_worker_program(tmp_path / "blender") == "blender"
