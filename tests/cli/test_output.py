import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image
from scene.inspection import read_picture

from stratalife.cli import main
from stratalife.scene.blender import compat
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.output import video
from stratalife.scene.output.blend_files import open_scene
from stratalife.scene.output.owned_folder import MANIFEST_NAME, OwnedFolder
from stratalife.scene.output.worker import main as worker
from stratalife.scene.output.worker.cards import enable_cycles
from stratalife.scene.stage.render_settings import apply_render_settings

SMALL = ["--size", "6", "--generations", "8"]
FILM = [*SMALL, "--samples", "2", "--set", 'film.shots=[{ shot = "growth", seconds = 0.25 }]']
ODD_NAME = "my #1 {film} \u751f\u547d"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_video_facts(path):
    """Return a video's size, frame count and frame rate, and whether it is H.264."""
    clip = bpy.data.movieclips.load(str(Path(path).resolve()))
    return tuple(clip.size), clip.frame_duration, round(clip.fps), b"avc1" in Path(path).read_bytes()


@pytest.fixture
def rendered_frames(monkeypatch):
    """Return a list that collects the rendered frames. Set its `stop_after` to act as Ctrl-C after so many."""

    class Frames(list):
        stop_after = None

        def before_each(self, frame):
            pass

    def record_and_render(scene, path, report):
        if len(frames) == frames.stop_after:
            raise KeyboardInterrupt
        frames.append(scene.frame_current)
        frames.before_each(scene.frame_current)
        return render_picture(scene, path, report)

    frames = Frames()
    render_picture = video.render_picture
    monkeypatch.setattr(video, "render_picture", record_and_render)
    return frames


def test_a_film_of_an_odd_size_and_name_is_h264_and_leaves_nothing_else(tmp_path):
    Path(ODD_NAME).mkdir()
    path = tmp_path / ODD_NAME / f"{ODD_NAME}.mp4"
    assert main(["render", *FILM, "--resolution", "47x33", "--set", "render.fps=12", "-o", str(path)]) == 0
    assert (read_video_facts(path), list(path.parent.iterdir())) == (((48, 34), 3, 12, True), [path])


@pytest.mark.thorough
def test_without_shots_a_film_plays_the_generations_and_a_draft_is_smaller():
    flags = ["--set", "playback.speed=96", "--resolution", "64x48", "--quality", "draft"]
    assert main(["render", *SMALL, *flags, "-o", "f.mp4"]) == 0
    assert read_video_facts("f.mp4")[:2] == ((32, 24), 3)


@pytest.mark.thorough
def test_a_stopped_film_resumes_but_takes_no_broken_frame_and_none_of_another_recipe(tmp_path, rendered_frames):
    command = ["render", *FILM, "--resolution", "32x32", "-o", "f.mp4"]
    rendered_frames.stop_after = 4
    assert (main(command), Path("f.mp4").exists()) == (130, False)
    second = next(tmp_path.glob("f.mp4.frames/*/0000002.png"))
    second.write_bytes(second.read_bytes()[:-20])
    for other in (["--seed", "2"], ["--look", "ink"], ["--samples", "1"]):
        rendered_frames.clear()
        rendered_frames.stop_after = 1
        assert (main([*command, *other]), rendered_frames) == (130, [1])
    rendered_frames.clear()
    rendered_frames.stop_after = None
    assert (main(command), rendered_frames, read_video_facts("f.mp4")[1]) == (0, [2, 5, 6], 6)


@pytest.mark.thorough
def test_a_killed_film_resumes(tmp_path, rendered_frames, pytestconfig):
    assert main(["build", *SMALL, "--samples", "1", "--resolution", "32x32", "-o", "s.blend"]) == 0
    command = ["render", "s.blend", "-o", "f.mp4"]
    environment = {**os.environ, "PYTHONPATH": str(pytestconfig.rootpath)}
    with subprocess.Popen([sys.executable, "-m", "stratalife", *command], env=environment) as process:
        while not list(tmp_path.glob("f.mp4.frames/*/0000020.png")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert (main(command), rendered_frames[0] > 20, read_video_facts("f.mp4")[1]) == (0, True, 33)


@pytest.mark.thorough
def test_a_farm_job_checks_runs_from_another_place_and_gives_the_local_frames(tmp_path):
    def run_openjd(*arguments):
        result = subprocess.run([sys.executable, "-m", "openjd", *arguments], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr

    flags = [*FILM, "--resolution", "32x24", "--set", "view.caption_generation=true"]
    assert main(["farm", *flags, "--chunk", "4", "-o", "job"]) == 0
    moved = Path("job").rename("moved #1")
    template = json.loads((moved / "template.json").read_text())
    assert template["steps"][0]["parameterSpace"]["taskParameterDefinitions"][0]["range"] == ["1-4", "5-6"]
    run_openjd("check", str(moved / "template.json"))
    run_openjd("run", str(moved / "template.json"))
    assert read_video_facts(moved / "film.mp4") == ((32, 24), 6, 24, True)
    assert main(["render", *flags, "--frames", "1-6", "-o", "local.png"]) == 0
    pairs = zip(sorted(moved.resolve().glob("frames/*")), sorted(tmp_path.glob("local_*")), strict=True)
    assert max(np.abs(read_picture(farmed) - read_picture(local)).max() for farmed, local in pairs) < 0.01


@pytest.mark.thorough
@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", ["f.png", "f.mp4"])
def test_ctrl_c_ends_a_render_in_the_middle_of_a_frame(tmp_path, name):
    flags = [*SMALL, "--resolution", "32x32", "--samples", "60000", "-o", name]
    process = subprocess.Popen(
        [sys.executable, "-m", "stratalife", "render", *flags],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert any(line.startswith(b"Rendering") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), b"Traceback" in process.stderr.read()) == (-signal.SIGINT, False)
    finally:
        process.kill()
    assert [path for path in tmp_path.rglob("*") if path.suffix not in (".frames", ".jsonl")] == []


@pytest.mark.thorough
def test_a_draft_or_a_part_under_the_same_name_leaves_a_stopped_films_frames(rendered_frames):
    command = ["render", *FILM, "--resolution", "32x32", "-o", "f.mp4"]
    rendered_frames.stop_after = 4
    assert main(command) == 130
    rendered_frames.stop_after = None
    assert main([*command, "--frames", "1-2"]) == main([*command, "--quality", "draft"]) == 0
    rendered_frames.clear()
    assert (main(command), rendered_frames, Path("f.mp4.frames").exists()) == (0, [5, 6], False)


def test_a_film_too_small_to_encode_is_refused_before_any_frame(rendered_frames, capsys):
    assert (main(["render", *FILM, "--resolution", "40x14", "-o", "f.mp4"]), rendered_frames) == (2, [])
    assert "needs 16 pixels along each side, and this one is 40 x 14" in capsys.readouterr().err


@pytest.fixture
def project():
    """Save proj/scene.blend: a film of three frames, which shows nothing but the texture beside it."""
    Path("proj").mkdir()
    paint("proj/sky.png", (200, 30, 40))
    scene = load_empty_scene()
    scene.world = bpy.data.worlds.new("Sky")
    # Its map of the sky would take a second for each frame.
    scene.world.cycles.sampling_method = "NONE"
    tree = compat.ensure_node_tree(scene.world)
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(Path("proj/sky.png").resolve()))
    tree.links.new(texture.outputs[0], next(node for node in tree.nodes if node.type == "BACKGROUND").inputs[0])
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.frame_end = 3
    scene.view_settings.view_transform = "Standard"
    scene.cycles.use_denoising = False
    apply_render_settings(scene, (16, 16), 1, "cycles")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("proj/scene.blend").resolve()))
    texture.image.filepath = "//sky.png"
    bpy.ops.wm.save_mainfile()
    Path("proj/scene.blend1").unlink(missing_ok=True)
    return scene


RENDER = ["render", "proj/scene.blend", "-o", "f.mp4"]


def paint(path, color, size=(16, 16)):
    Image.new("RGB", size, color).save(path)


def read_files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def find_frame(number):
    return next(Path("f.mp4.frames").glob(f"*/{number:07}.png"))


def read_first_color(path):
    image = bpy.data.images.load(str(Path(path).resolve()))
    image.colorspace_settings.is_data = True
    return np.array(image.pixels).reshape(-1, 4)[:, :3].mean(axis=0) * 255


@pytest.fixture
def stopped_film(project, rendered_frames):
    """Render two frames of the project's three."""
    rendered_frames.stop_after = 2
    assert main(RENDER) == 130
    rendered_frames.stop_after = None
    rendered_frames.clear()


@pytest.mark.parametrize("name", ["scene.blend", "worker.py", "template.json", "film.mp4", "frames/0000001.png"])
def test_a_farm_replaces_no_file_of_the_users(project, capsys, name):
    Path("job/frames").mkdir(parents=True)
    Path("job", name).write_text("mine")
    assert main(["farm", "proj/scene.blend", "-o", "job"]) == 2
    assert (read_files("job"), Path(name).name in capsys.readouterr().err) == ({Path("job", name): b"mine"}, True)


def test_a_farm_replaces_its_own_files_until_they_are_edited_and_never_its_source(project, capsys):
    command = ["farm", "proj/scene.blend", "-o", "job"]
    assert (main(command), main([*command, "--chunk", "1"]), "warning" in capsys.readouterr().err) == (0, 0, False)
    assert '"3-3"' in Path("job/template.json").read_text()
    before = read_files(".")
    assert main(["farm", "proj/scene.blend", "-o", "proj"]) == main(["farm", "job/scene.blend", "-o", "job"]) == 2
    assert read_files(".") == before
    Path("job/worker.py").write_text("edited")
    assert (main(command), "has changed since" in capsys.readouterr().err) == (2, True)


def test_a_scene_built_elsewhere_finds_its_relative_texture(project):
    Path("out/deep").mkdir(parents=True)
    assert main(["build", "proj/scene.blend", "-o", "out/deep/b.blend"]) == 0
    assert main(["render", "out/deep/b.blend", "-o", "b.png"]) == 0
    assert Path(bpy.data.images["sky.png"].filepath[2:]) == Path("../../proj/sky.png")
    assert read_first_color("b.png") == pytest.approx((200, 30, 40), abs=2)


def test_finishing_another_film_or_a_part_deletes_no_stopped_frames(stopped_film, project, rendered_frames, capsys):
    stopped = {path: data for path, data in read_files("f.mp4.frames").items() if path.suffix == ".png"}
    bpy.context.scene.view_settings.exposure = 1
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("proj/other.blend").resolve()))
    other = ["render", "proj/other.blend", "-o", "f.mp4"]
    assert [main([*other, "--frames", "1-2"]), main([*RENDER, "--frames", "1-2"]), main(other)] == [0, 0, 0]
    assert "still holds frames of another stopped film" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path("f.mp4.frames").glob("*/*")} == stopped


def test_a_second_command_on_one_output_is_refused(stopped_film, capsys):
    before = read_files("f.mp4.frames")
    with OwnedFolder(Path("f.mp4.frames")):
        assert (main(RENDER), "Another command is using" in capsys.readouterr().err) == (2, True)
    assert read_files("f.mp4.frames") == before


def test_a_film_starts_again_after_its_texture_changed(stopped_film, rendered_frames, capsys):
    paint("proj/sky.png", (20, 180, 90))
    assert (main(RENDER), rendered_frames, Path("f.mp4.frames").exists()) == (0, [1, 2, 3], False)
    assert "starts again" in capsys.readouterr().err
    assert read_first_color("f.mp4") == pytest.approx((20, 180, 90), abs=4)


def test_a_film_stops_when_its_texture_changes_midway(project, rendered_frames, capsys):
    rendered_frames.before_each = lambda frame: frame == 2 and paint("proj/sky.png", (0, 0, 0), (64, 64))
    assert (main(RENDER), len(list(Path("f.mp4.frames").glob("*/*")))) == (2, 1)
    assert "sky.png changed while" in capsys.readouterr().err


def test_such_a_film_with_a_texture_is_neither_used_nor_deleted(stopped_film, rendered_frames):
    folder = find_frame(1).parent
    folder = folder.rename(folder.with_name(folder.name.rpartition("-")[0]))
    (folder.parent / MANIFEST_NAME).unlink()
    assert (main(RENDER), rendered_frames, len(read_files(folder))) == (0, [1, 2, 3], 2)


def test_a_retouched_frame_is_used_and_stays_with_the_users_other_files(stopped_film, capsys):
    frame = find_frame(1)
    paint(frame, (0, 0, 255))
    frame.with_name("notes.txt").write_text("mine")
    assert (main(RENDER), "were edited" in capsys.readouterr().err) == (0, True)
    assert {path.name for path in frame.parent.iterdir()} == {frame.name, "notes.txt"}
    assert read_first_color("f.mp4") == pytest.approx((0, 0, 255), abs=4)


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[-20] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "again"),
    [(Path.unlink, [1]), (flip_a_bit, [1]), (lambda frame: shutil.rmtree(frame.parents[1], True), [1, 2])],
)
def test_frames_that_are_lost_midway_are_rendered_again(project, rendered_frames, spoil, again):
    rendered_frames.before_each = lambda frame: frame == 3 and spoil(find_frame(1))
    assert (main(RENDER), rendered_frames, Path("f.mp4.frames").exists()) == (0, [1, 2, 3, *again], False)


@pytest.mark.parametrize("spoil", [Path.unlink, flip_a_bit, lambda frame: paint(frame, (0, 0, 0), (8, 8))])
def test_the_worker_encodes_no_missing_damaged_or_foreign_frame(project, spoil):
    worker.main("render", "proj/scene.blend", "frames", "1-3")
    spoil(Path("frames/0000002.png"))
    with pytest.raises(RuntimeError, match=r"0000002\.png is"):
        worker.main("encode", "proj/scene.blend", "frames", "film.mp4")
    assert not Path("film.mp4").exists()


def test_a_video_that_cannot_take_its_name_is_kept_with_its_frames(project, rendered_frames, capsys):
    rendered_frames.before_each = lambda frame: Path("f.mp4").mkdir(exist_ok=True)
    assert (main(RENDER), "kept as" in capsys.readouterr().err) == (2, True)
    assert (read_video_facts("f (2).mp4")[1], len(list(Path("f.mp4.frames").glob("*/*.png")))) == (3, 3)


@pytest.mark.thorough
def test_under_aces_the_video_has_the_frames_colours(project):
    Path("frames").mkdir()
    for frame in (1, 2, 3):
        paint(f"frames/{frame:07}.png", (20, 180, 90))
    assert main(["farm", "proj/scene.blend", "-o", "job"]) == 0
    command = [sys.executable, "-P", "job/worker.py", "--", "encode", "proj/scene.blend", "frames", "f.mp4"]
    subprocess.run(command, env={**os.environ, "OCIO": "ocio://cg-config-v2.1.0_aces-v1.3_ocio-v2.3"}, check=True)
    assert read_first_color("f.mp4") == pytest.approx((20, 180, 90), abs=2)


def test_a_scene_for_cycles_renders_in_cycles_with_the_add_on_off(project):
    bpy.ops.preferences.addon_disable(module="cycles")
    try:
        assert main(["render", "proj/scene.blend", "--quality", "draft", "-o", "f.png"]) == 0
        assert bpy.context.scene.render.engine == "CYCLES"
    finally:
        enable_cycles()


@pytest.mark.parametrize(
    ("saved", "flag", "built", "warns"),
    [
        ("CPU", "auto", "CPU", False),
        ("GPU", "auto", "GPU", True),
        ("GPU", "cpu", "CPU", False),
        ("CPU", "gpu", "GPU", True),
    ],
)
def test_the_device_is_the_scenes_unless_it_is_given(project, capsys, saved, flag, built, warns):
    project.cycles.device = saved
    bpy.ops.wm.save_mainfile()
    assert main(["farm", "proj/scene.blend", "--device", flag, "-o", "job"]) == 0
    assert open_scene(Path("job/scene.blend")).cycles.device == built
    assert main(["render", "proj/scene.blend", "--device", flag, "-o", "f.png"]) == 0
    printed = capsys.readouterr().err
    assert ("the processor renders" in printed or "rendering on" in printed) == warns


def test_a_marker_and_a_strip_that_take_over_are_each_named_once(project, capsys):
    bpy.ops.object.camera_add()
    project.timeline_markers.new("Cut", frame=2).camera = bpy.context.object
    editor = project.sequence_editor_create()
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    strips.new_image("Title", str(Path("proj/sky.png").resolve()), 1, 1)
    bpy.ops.wm.save_mainfile()
    for output in ("f.png", "f.mp4"):
        assert main(["render", "proj/scene.blend", "--frames", "1-2", "-o", output]) == 0
        printed = capsys.readouterr().err
        assert (printed.count('marker "Cut"'), printed.count('strip "Title"')) == (1, 1)


def test_stereo_gives_one_still_or_a_message(project, capsys):
    project.render.use_multiview = True
    bpy.ops.wm.save_mainfile()
    assert (main(["render", "proj/scene.blend", "-o", "f.png"]), "Stereo 3D" in capsys.readouterr().err) == (2, True)
    bpy.context.scene.render.image_settings.views_format = "STEREO_3D"
    bpy.ops.wm.save_mainfile()
    assert (main(["render", "proj/scene.blend", "-o", "f.png"]), Path("f.png").exists()) == (0, True)
    assert (main(RENDER), "Stereoscopy" in capsys.readouterr().err) == (2, True)
