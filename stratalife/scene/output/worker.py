"""Renders frames of a scene, and encodes frames as H.264. It needs Blender and nothing else.

Stratalife uses `encode_video` itself, and puts a copy of this file in a farm's folder:

    blender -b -P worker.py -- render SCENE.blend FOLDER 1-24
    blender -b -P worker.py -- encode SCENE.blend FOLDER FILM.mp4

A Python that has the bpy module can stand in for `blender` in both lines.
"""

import os
import shutil
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import Image, ImageFormatSettings, Scene

_GPU_TYPES = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")


def get_frame_path(folder: Path, frame: int) -> Path:
    return folder / f"{frame:07}.png"


def list_film_frames(scene: Scene) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def set_format(settings: ImageFormatSettings, file_format: str) -> None:
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = cast(Any, file_format)


def render_frame(scene: Scene) -> Image:
    """Render the current frame and return it as an image, for the caller to save.

    Blender is not given the output path, because it would read a `#` or braces in it as placeholders.
    """
    if bpy.ops.render.render(scene=scene.name) != {"FINISHED"}:
        raise KeyboardInterrupt
    return next(image for image in bpy.data.images if image.type == "RENDER_RESULT")


def encode_video(source: Scene, frames: list[Path], path: Path) -> None:
    """Encode frames that are all in one folder, at the size and the frame rate of the `source` scene."""
    scene = bpy.data.scenes.new("Stratalife Encoder")
    try:
        editor = scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        strip: Any = strips.new_image("Frames", str(frames[0].resolve()), 1, 1)
        for frame in frames[1:]:
            strip.elements.append(frame.name)
        scene.frame_start = 1
        scene.frame_end = len(frames)
        # The frames are finished pictures, so their colours must not be transformed or dithered again.
        scene.view_settings.view_transform = cast(Any, "Standard")
        scene.render.dither_intensity = 0
        for name in ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base"):
            setattr(scene.render, name, getattr(source.render, name))
        set_format(scene.render.image_settings, "FFMPEG")
        video = scene.render.ffmpeg
        video.format = "MPEG4"
        video.codec = "H264"
        video.constant_rate_factor = "PERC_LOSSLESS"
        with tempfile.TemporaryDirectory() as folder:
            scene.render.filepath = str(Path(folder, "film.mp4"))
            bpy.ops.render.render(animation=True, scene=scene.name)
            _check_disk_space(Path(scene.render.filepath))
            shutil.move(scene.render.filepath, path)
    finally:
        bpy.data.scenes.remove(scene)


def _check_disk_space(path: Path) -> None:
    """Raise an error if the file cannot grow, since it may then have been cut short.

    Blender reports success even when the disk fills.
    """
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(os.urandom(2**16))
    except OSError as error:
        raise RuntimeError(f"there is no room in {path.parent.parent} ({error.strerror}).") from None
    os.truncate(path, size)


def use_gpu(scene: Scene) -> list[str]:
    """Have Cycles render on the graphics cards, if there are any, and return their names.

    This changes the preferences, so it is for a Blender that runs one command and does not save them.
    """
    preferences = bpy.context.preferences
    if str(scene.render.engine) != "CYCLES" or "cycles" not in preferences.addons:
        return []
    # The stubs do not cover add-ons.
    cycles: Any = preferences.addons["cycles"].preferences
    supported = [device_type for device_type, *_ in cycles.get_device_types(bpy.context)]
    for device_type in (cycles.compute_device_type, *_GPU_TYPES):
        devices = (
            cycles.get_devices_for_type(device_type) if device_type in _GPU_TYPES and device_type in supported else []
        )
        if cards := [device for device in devices if device.type != "CPU"]:
            # The user may have chosen among several.
            for card in [card for card in cards if card.use] or cards:
                card.use = True
            cycles.compute_device_type = device_type
            scene.cycles.device = "GPU"
            return [card.name for card in cards if card.use]
    scene.cycles.device = "CPU"
    return []


def main(step: str, blend: str, folder: str, argument: str) -> None:
    """Run one step of a farm job. `argument` is the video's path for "encode", and a frame range for "render"."""
    bpy.ops.wm.open_mainfile(filepath=str(Path(blend).resolve()), use_scripts=False)
    frames_folder = Path(folder).resolve()
    frames_folder.mkdir(parents=True, exist_ok=True)
    if step == "encode":
        _encode_folder(bpy.context.scene, frames_folder, argument)
    else:
        first, last = map(int, argument.split("-"))
        _render_frames(bpy.context.scene, frames_folder, first, last)


def _encode_folder(scene: Scene, folder: Path, video_path: str) -> None:
    files = [get_frame_path(folder, frame) for frame in list_film_frames(scene)]
    if missing := [file for file in files if not file.is_file()]:
        raise FileNotFoundError(missing[0])
    partial = folder / f"{os.getpid()}.partial"
    encode_video(scene, files, partial)
    shutil.move(partial, video_path)


def _render_frames(scene: Scene, folder: Path, first: int, last: int) -> None:
    use_gpu(scene)
    for frame in [frame for frame in list_film_frames(scene) if first <= frame <= last]:
        scene.frame_set(frame)
        partial = get_frame_path(folder, frame).with_suffix(".partial")
        render_frame(scene).save_render(str(partial), scene=scene)
        _check_disk_space(partial)
        partial.replace(get_frame_path(folder, frame))
        print(f"openjd_progress: {100 * (frame - first + 1) / (last - first + 1):.0f}", flush=True)


if __name__ == "__main__":
    # Blender would take Ctrl-C as the end of one frame at most, and go on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        main(*sys.argv[sys.argv.index("--") + 1 :])
    except Exception:
        # Blender would report a failed script and still exit with 0.
        traceback.print_exc()
        sys.exit(1)
