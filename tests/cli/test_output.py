import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from scene.inspection import read_picture

from stratalife.cli import main
from stratalife.scene.output import video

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

    def record_and_render(scene, path, report):
        if len(frames) == frames.stop_after:
            raise KeyboardInterrupt
        frames.append(scene.frame_current)
        render_still(scene, path, report)

    frames = Frames()
    render_still = video.render_still
    monkeypatch.setattr(video, "render_still", record_and_render)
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


def read_usd_mesh(path):
    """Return a USD file's points and colours. They are read in another process, because Blender has its own USD."""
    script = (
        "import json, sys; from pxr import Usd, UsdGeom; stage = Usd.Stage.Open(sys.argv[1]);"
        "(mesh,) = [UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)];"
        "attributes = mesh.GetPointsAttr(), mesh.GetDisplayColorAttr();"
        "print(json.dumps([list(map(list, attribute.Get())) for attribute in attributes]))"
    )
    return map(np.array, json.loads(subprocess.check_output([sys.executable, "-c", script, path])))


def read_points_and_colors(path):
    if path.endswith(".usdc"):
        return read_usd_mesh(path)
    loaded = trimesh.load(path, process=False)
    (mesh,) = loaded.geometry.values() if path.endswith(".glb") else [loaded]
    colors = mesh.visual.vertex_attributes["color"] if path.endswith(".glb") else mesh.visual.vertex_colors
    assert len(mesh.faces) > 100
    return mesh.vertices, colors[:, :3] / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1)


@pytest.mark.thorough
@pytest.mark.parametrize("suffix", [".glb", ".usdc", ".ply"])
def test_an_independent_reader_finds_the_figure_in_its_colours_and_no_glow(suffix):
    flags = ["--set", "look.cell_color=#00ff00", "--set", "view.caption_counts=true"]
    assert main(["export", "--size", "8", "--generations", "20", *flags, "-o", ODD_NAME + suffix]) == 0
    points, colors = read_points_and_colors(ODD_NAME + suffix)
    radii = np.linalg.norm(points, axis=1)
    assert 1 < radii.max() < 1.05
    red, _, blue = colors[radii < 0.2].mean(axis=0)
    assert red > 1.5 * blue
    assert radii[(np.abs(colors - (0, 1, 0)) < 0.01).all(axis=1)].min() > 0.95


@pytest.mark.thorough
@pytest.mark.parametrize("flags", [["life-2d", "--size", "12"], ["life-3d", "--set", "look.cells=points"]])
def test_the_other_worlds_export_too(flags):
    assert main(["export", *flags, "--generations", "5", "-o", "m.ply"]) == 0
    points, colors = read_points_and_colors("m.ply")
    assert (np.abs(points).max() < 1.2, len(np.unique(colors, axis=0)) > 5) == (True, True)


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
    assert [path for path in tmp_path.rglob("*") if path.is_file() or path.name.startswith(".")] == []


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
