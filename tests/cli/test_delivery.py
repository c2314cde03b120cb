"""Videos, read back with ffprobe and ffmpeg."""

import json
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image, ImageSequence

from stratalife import api
from stratalife.cli import main
from stratalife.scene.output.blend_files import open_scene, save_scene
from stratalife.scene.output.worker import encoding

pytestmark = [pytest.mark.thorough, pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffprobe")]
TITLE = ["title", "--text", "I", "--size", "16x9", "--generations", "2", "--resolution", "64x36", "--samples", "1"]
TITLE += ["--set", "playback.hold_start=0", "--set", "view.stagger=0"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    return {stream["codec_type"]: stream for stream in json.loads(subprocess.check_output(command))["streams"]}


def decode(path):
    """Return (frames, 36, 64, 4) bytes. ffmpeg's own VP9 decoder drops alpha."""
    decoder = ["-c:v", "libvpx-vp9"] * path.endswith(".webm")
    command = ["ffmpeg", "-v", "error", *decoder, "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, 36, 64, 4).astype(int)


@pytest.mark.versioned
@pytest.mark.parametrize("suffix", [".webm", ".mov"])
def test_a_title_keeps_its_alpha(suffix):
    assert main(["render", *TITLE, "-o", f"title{suffix}"]) == 0
    assert main(["render", *TITLE, "--frames", "1", "-o", "first.png"]) == 0
    frames = decode(f"title{suffix}")
    still = np.array(Image.open("first.png")).astype(int)
    assert (len(frames), frames[0, 0, 0, 3] < 20, frames[0, ..., 3].max() > 240) == (4, True, True)
    assert np.abs(frames[0] * frames[0, ..., 3:] - still * still[..., 3:]).mean() / 255 < 3


@pytest.mark.versioned
@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".webm"])
def test_a_video_says_how_its_colours_are_stored_and_decodes_to_them(scene, tmp_path, suffix):
    colors = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 128, 48)], np.uint8)
    frames = [tmp_path / f"{frame:07}.png" for frame in range(1, 4)]
    for frame in frames:
        Image.fromarray(colors[None].repeat(36, axis=0).repeat(16, axis=1)).save(frame)
    scene.render.resolution_x, scene.render.resolution_y = 64, 36
    encoding.encode_video(scene, frames, Path(f"bars{suffix}"), suffix)
    assert np.abs(decode(f"bars{suffix}")[:, 18, 8::16, :3] - colors).max() <= 4
    video = probe(f"bars{suffix}")["video"]
    assert video.get("color_space") in ("bt709", "smpte170m", "bt470bg") or video["codec_name"] == "qtrle"
    if suffix == ".mp4":
        data = Path("bars.mp4").read_bytes()
        assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize(("preset", "suffix"), [("title", ".webm"), ("assemble", ".mov"), ("title", ".png")])
def test_without_its_alpha_a_title_lies_on_black(preset, suffix):
    assert main(["render", preset, *TITLE[1:], "--set", "playback.hold_end=0", "-o", f"title{suffix}"]) == 0
    pixels = decode(f"title{suffix}").reshape(-1, 4)
    is_clear = pixels[:, 3] <= 2
    assert (is_clear.mean() > 0.3, np.percentile(pixels[is_clear, :3], 99) < 35) == (True, True)


@pytest.mark.versioned
@pytest.mark.parametrize("depth", ["8", "16"])
def test_darkening_clear_pixels_leaves_the_picture_over_any_background(depth):
    assert main(["build", *TITLE, "-o", "title.blend"]) == 0
    scene = open_scene(Path("title.blend"))
    scene.render.image_settings.color_mode = "RGBA"
    scene.render.image_settings.color_depth = depth
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render("blender.png")
    api.blender.render("ours.png")
    ours, blenders = (decode(name) for name in ("ours.png", "blender.png"))
    assert np.abs(ours[..., 3] - blenders[..., 3]).max() == 0
    assert np.abs((ours - blenders)[..., :3] * ours[..., 3:]).max() / 255 < 7
    assert np.abs(ours - blenders)[ours[..., 3] > 26].max() == 0
    assert ours[ours[..., 3] <= 1].max() < 20 < 200 < blenders[ours[..., 3] <= 1].max()


def test_ffmpeg_is_found_where_homebrew_puts_it(monkeypatch):
    ffmpeg = Path(shutil.which("ffmpeg"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(encoding, "HOMEBREW_FOLDERS", [str(ffmpeg.parent)])
    assert encoding.find_ffmpeg() == str(ffmpeg)


@pytest.mark.parametrize("encoder", ["ffmpeg", "pillow"])
def test_a_gif_loops_at_the_films_pace(encoder, monkeypatch, capsys):
    if encoder == "pillow":
        monkeypatch.setattr(encoding, "find_ffmpeg", lambda: None)
    assert main(["render", *TITLE, "-o", "title.gif"]) == 0
    assert "has no alpha" in capsys.readouterr().err
    with Image.open("title.gif") as gif:
        length = sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif))
        assert (gif.info["loop"], gif.size, gif.n_frames > 1, length) == (0, (64, 36), True, pytest.approx(167, abs=15))


def test_a_gif_that_cannot_be_written_is_refused_before_any_frame(monkeypatch, capsys):
    assert main(["render", *TITLE, "--set", "render.fps=60", "-o", "title.gif"]) == 2
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(encoding, "HOMEBREW_FOLDERS", [])
    monkeypatch.setattr(encoding, "find_spec", lambda name: None)
    assert main(["render", *TITLE, "-o", "title.gif"]) == 2
    messages = capsys.readouterr().err
    assert ("at most 50 frames" in messages, "Install ffmpeg" in messages, list(Path().iterdir())) == (True, True, [])


@pytest.fixture
def scored_scene(tmp_path):
    """A scene of 12 frames with wide pixels, an odd crop, and a tone that begins halfway."""
    assert main(["build", *TITLE, "-o", "scene.blend"]) == 0
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes((np.sin(np.arange(48000) * 0.06) * 20000).astype(np.int16).tobytes())
    scene = open_scene(tmp_path / "scene.blend")
    editor = scene.sequence_editor_create()
    (editor.strips if hasattr(editor, "strips") else editor.sequences).new_sound(
        "Tone", str(tmp_path / "tone.wav"), 1, 7
    )
    scene.frame_end = 12
    scene.render.pixel_aspect_x = 2
    scene.render.use_border = scene.render.use_crop_to_border = True
    scene.render.border_max_x = 33 / 64
    scene.render.border_min_y = 0.3
    save_scene(tmp_path / "scored.blend")


def measure_loudness(path):
    """Return the loudness just before a quarter of a second, and just after."""
    command = ["ffmpeg", "-v", "error", "-i", path, "-f", "s16le", "-ac", "1", "-ar", "8000", "-"]
    samples = np.frombuffer(subprocess.check_output(command), np.int16)
    return [int(samples[start : start + 1000].std() > 3000) for start in (500, 2400)]


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".webm"])
def test_sound_pixel_aspect_and_crop_reach_the_video(scored_scene, suffix):
    assert main(["render", "scored.blend", "-o", f"film{suffix}"]) == 0
    video = probe(f"film{suffix}")["video"]
    assert [video[name] for name in ("width", "height", "sample_aspect_ratio", "nb_read_frames")] == [
        34,
        26,
        "2:1",
        "12",
    ]
    assert measure_loudness(f"film{suffix}") == [0, 1]


def test_a_farm_delivers_the_same_with_the_sound_packed(scored_scene):
    assert main(["farm", "scored.blend", "--format", "mov", "-o", "job"]) == 0
    Path("tone.wav").unlink()
    subprocess.run([sys.executable, "-m", "openjd", "run", "job/template.json"], check=True, capture_output=True)
    video = probe("job/film.mov")["video"]
    assert (video["width"], "a" in video["pix_fmt"], measure_loudness("job/film.mov")) == (34, True, [0, 1])
