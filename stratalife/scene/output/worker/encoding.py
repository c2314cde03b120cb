"""Encoding frames as a video."""

import os
import shutil
import subprocess
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import Scene

from .containers import finish_video
from .frames import (
    check_disk_space,
    get_frame_size,
    set_format,
)
from .png_files import read_png_size

ALPHA_SUFFIXES = (".webm", ".mov")


HOMEBREW_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin"]
"""A program that is started from a Mac's Finder does not have these in its PATH."""
_MAX_GIF_RATE = 50
"""A GIF counts in hundredths of a second, and viewers slow down any frame that lasts only one."""


def check_gif(scene: Scene, needs_encoder: bool = True) -> None:
    """Raise an error if the scene's film cannot become a GIF."""
    if scene.render.fps / scene.render.fps_base > _MAX_GIF_RATE:
        raise RuntimeError(f"a GIF plays at most {_MAX_GIF_RATE} frames a second. Lower the frame rate.")
    if needs_encoder and not (find_ffmpeg() or find_spec("PIL")):
        raise RuntimeError("Blender cannot write GIF. Install ffmpeg, or Pillow in Blender's Python, or choose .webm.")


def find_ffmpeg() -> str | None:
    return shutil.which("ffmpeg") or shutil.which("ffmpeg", path=os.pathsep.join(HOMEBREW_FOLDERS))


def list_sounds(scene: Scene) -> list[Any]:
    """Return the sound strips and the speakers that can be heard."""
    editor: Any = scene.sequence_editor
    strips = (editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all) if editor else []
    speakers: list[Any] = [each.data for each in scene.objects if each.type == "SPEAKER"]
    sounds = [strip for strip in strips if strip.type == "SOUND" and not strip.mute]
    return sounds + [speaker for speaker in speakers if speaker.sound and not speaker.muted]


def encode_video(source: Scene, frames: list[Path], path: Path, suffix: str, scratch: Path | None = None) -> None:
    """Encode frames that are all in one folder, in the format of a suffix, with the `source` scene's rate and sound.

    The unfinished video is kept under `scratch`, or else among the system's temporary files.
    """
    _check_frames(source, frames)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        video = Path(folder, f"film{suffix}")
        (_encode_gif if suffix == ".gif" else _encode_in_blender)(source, frames, video)
        check_disk_space(video)
        _check_frames(source, frames)
        finish_video(video, path, *get_frame_size(source))


def _encode_in_blender(source: Scene, frames: list[Path], path: Path) -> None:
    scene = bpy.data.scenes.new("Stratalife Encoder")
    old_sounds = set(bpy.data.sounds)
    try:
        editor = scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        strip: Any = strips.new_image("Frames", str(frames[0].resolve()), 1, 1)
        for frame in frames[1:]:
            strip.elements.append(frame.name)
        scene.frame_start = 1
        scene.frame_end = len(frames)
        _keep_colors(scene, strip)
        scene.render.resolution_x, scene.render.resolution_y = get_frame_size(source)
        scene.render.resolution_percentage = 100
        for name in ("fps", "fps_base", "pixel_aspect_x", "pixel_aspect_y"):
            setattr(scene.render, name, getattr(source.render, name))
        _set_video_format(scene, path.suffix, source.render.film_transparent)
        if list_sounds(source) and source.frame_step == 1:
            sound_path = _mix_sound(source, int(frames[0].stem), int(frames[-1].stem), path.with_suffix(".wav"))
            strips.new_sound("Sound", str(sound_path), 2, 1)
            scene.render.ffmpeg.audio_codec = cast(Any, {".webm": "OPUS", ".mov": "PCM"}.get(path.suffix, "AAC"))
        scene.render.filepath = str(path)
        scene.render.use_stamp_filename = False
        bpy.ops.render.render(animation=True, scene=scene.name)
    finally:
        bpy.data.batch_remove([scene, *(set(bpy.data.sounds) - old_sounds)])


def _set_video_format(scene: Scene, suffix: str, has_alpha: bool) -> None:
    set_format(scene.render.image_settings, "FFMPEG")
    video: Any = scene.render.ffmpeg
    video.format, video.codec = {".webm": ("WEBM", "WEBM"), ".mov": ("QUICKTIME", "QTRLE")}.get(
        suffix, ("MPEG4", "H264")
    )
    # Older Blenders have no ProRes, and keep to QuickTime Animation.
    if suffix == ".mov" and _try_set(video, "codec", "PRORES"):
        video.ffmpeg_prores_profile = "4444"
    video.constant_rate_factor = "PERC_LOSSLESS"
    scene.render.image_settings.color_mode = "RGBA" if has_alpha and suffix in ALPHA_SUFFIXES else "RGB"


def _mix_sound(scene: Scene, first: int, last: int, path: Path) -> Path:
    """Write all that is heard from one frame to another."""
    old_range = scene.frame_start, scene.frame_end
    try:
        scene.frame_start, scene.frame_end = first, last
        with bpy.context.temp_override(scene=scene):
            bpy.ops.sound.mixdown(filepath=str(path), relative_path=False, container="WAV", codec="PCM")
    finally:
        scene.frame_start, scene.frame_end = old_range
    if not path.exists():
        raise RuntimeError("this Blender cannot mix sound. Mute the scene's sounds, or use another Blender.")
    return path


def _encode_gif(scene: Scene, frames: list[Path], path: Path) -> None:
    """Write a looping GIF. Viewers take its pixels for square, so others are stretched."""
    check_gif(scene)
    render = scene.render
    fps = render.fps / render.fps_base
    width, height = get_frame_size(scene)
    width = round(width * render.pixel_aspect_x / render.pixel_aspect_y)
    if ffmpeg := find_ffmpeg():
        filters = (
            f"scale={width}:{height},setsar=1,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4"
        )
        command = [
            ffmpeg,
            "-v",
            "error",
            "-f",
            "image2pipe",
            "-framerate",
            str(fps),
            "-i",
            "-",
            "-filter_complex",
            filters,
        ]
        pictures = b"".join(frame.read_bytes() for frame in frames)
        result = subprocess.run([*command, "-loop", "0", str(path)], input=pictures, capture_output=True)
        if result.returncode:
            raise RuntimeError(f"ffmpeg failed: {result.stderr.decode(errors='replace').strip()}")
        return

    pillow = import_module("PIL.Image")
    first, *others = (pillow.open(frame).resize((width, height)) for frame in frames)
    milliseconds = [10 * (round(100 * (at + 1) / fps) - round(100 * at / fps)) for at in range(len(frames))]
    first.save(path, save_all=True, append_images=others, duration=milliseconds, loop=0)


def _check_frames(scene: Scene, frames: list[Path]) -> None:
    """Raise unless every frame is whole and has the scene's size. Blender would encode it as magenta, or crash."""
    size = get_frame_size(scene)
    for frame in frames:
        found = read_png_size(frame)
        if found is None:
            raise RuntimeError(f"the frame {frame} is missing or damaged. Render again.")
        if found != size:
            raise RuntimeError(f"the frame {frame} is not {size[0]} x {size[1]}. Delete it, and render again.")


def _keep_colors(scene: Scene, strip: Any) -> None:
    """Set the encoder to neither transform nor dither the frames, which are finished pictures."""
    scene.render.dither_intensity = 0
    view_settings: Any = scene.view_settings
    if _try_set(view_settings, "view_transform", "Standard"):
        return
    # In a studio's colour configuration, the pixels pass as data through a view that does nothing.
    if not any(_try_set(view_settings, "view_transform", name) for name in ("Raw", "raw", "RAW")):
        raise RuntimeError("the colour configuration has no view named Standard or Raw.")
    sample = bpy.data.images.new("Stratalife Data", 1, 1, is_data=True)
    strip.colorspace_settings.name = scene.sequencer_colorspace_settings.name = sample.colorspace_settings.name
    bpy.data.images.remove(sample)


def _try_set(owner: Any, name: str, choice: str) -> bool:
    try:
        setattr(owner, name, choice)
    except TypeError:
        return False
    return True
