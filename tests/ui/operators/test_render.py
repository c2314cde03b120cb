"""The sidebar's renders: what they leave in the scene, and in a film's frames folder."""

import tempfile

import bpy
import pytest
from furniture import furnish, list_changes, list_data, take_snapshot

from stratalife.scene.editing.updates import follow_frame_rate
from stratalife.ui.session import SESSION

ops = bpy.ops.stratalife


@pytest.fixture(autouse=True)
def _figure(_registered, make, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    bpy.context.view_layer.objects.active = make(world_size=4, run_generations=2).object


@pytest.fixture
def run_instead(tmp_path, monkeypatch):
    """Return a function that sets the code which the second Blender runs."""
    monkeypatch.setattr("stratalife.ui.rendering.job._SCRIPT", tmp_path / "script.py")
    return (tmp_path / "script.py").write_text


@pytest.mark.thorough
def test_a_still_with_no_camera_changes_nothing_and_passes_its_warnings_on(scene, tmp_path):
    figure = bpy.context.object
    furnish(scene)
    follow_frame_rate(scene)
    bpy.context.view_layer.objects.active = figure
    scene.camera = None
    scene.cycles.device = "GPU"
    preferences = bpy.context.preferences.addons["cycles"].preferences
    preferences.compute_device_type = "NONE"
    theirs = list_data()
    before = take_snapshot(scene, theirs), set(bpy.data.objects)
    try:
        ops.render_still(filepath=str(tmp_path / "still.png"))
    finally:
        preferences.property_unset("compute_device_type")
    changes = list_changes(before[0], take_snapshot(scene, theirs))
    assert (changes, set(bpy.data.objects)) == (set(), before[1])
    (warning,) = SESSION.render.warnings
    assert ((tmp_path / "still.png").exists(), "the processor renders" in warning) == (True, True)


def test_a_crash_keeps_the_resume_file_and_an_edited_one_is_never_replaced(tmp_path, run_instead):
    run_instead("pass")
    for _ in range(2):
        with pytest.raises(RuntimeError, match=r"status 0 .*blender\.log"):
            ops.render_film(filepath=str(tmp_path / "f.mp4"))
    resume_file = tmp_path / "f.mp4.frames" / "final.blend"
    assert resume_file.exists()
    resume_file.write_text("edited")
    with pytest.raises(RuntimeError, match="has changed since"):
        ops.render_film(filepath=str(tmp_path / "f.mp4"), resume=False)
    run_instead("""import os; open(os.environ["STRATALIFE_REPORT_FILE"], "w").write('{"event": "success"}\\n')""")
    ops.render_film(filepath=str(tmp_path / "f.mp4"), resume=True)
    assert resume_file.read_text() == "edited"


@pytest.mark.thorough
@pytest.mark.parametrize("suffix", ["png", "exr"])
def test_a_sequence_has_a_file_for_each_frame(scene, tmp_path, suffix):
    scene.frame_start, scene.frame_end = 2, 3
    scene.render.engine, scene.render.resolution_percentage, scene.cycles.samples = "CYCLES", 2, 1
    ops.render_film(filepath=str(tmp_path / f"shot.{suffix}"))
    assert sorted(path.name for path in tmp_path.glob("shot*")) == [f"shot_000{frame}.{suffix}" for frame in (2, 3)]
