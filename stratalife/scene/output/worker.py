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
from typing import Any

import bpy

_GPU_KINDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")


def get_frame_path(folder: Path, frame: int) -> Path:
    return folder / f"{frame:07}.png"


def list_film_frames(scene: Any) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def set_format(settings: Any, file_format: str) -> None:
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = file_format


def render_frame(scene: Any) -> Any:
    """The current frame, as an image. Blender would read a `#` or braces in an output path as placeholders."""
    if bpy.ops.render.render(scene=scene.name) != {"FINISHED"}:
        raise KeyboardInterrupt
    return next(each for each in bpy.data.images if each.type == "RENDER_RESULT")


def encode_video(source: Any, frames: list[Path], path: Path) -> None:
    """Frames of one folder, at the size and the frame rate of the scene that they came from."""
    scene: Any = bpy.data.scenes.new("Stratalife Encoder")
    try:
        editor = scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        strip = strips.new_image("Frames", str(frames[0].resolve()), 1, 1)
        for frame in frames[1:]:
            strip.elements.append(frame.name)
        scene.frame_start, scene.frame_end = 1, len(frames)
        # The frames are finished pictures.
        scene.view_settings.view_transform, scene.render.dither_intensity = "Standard", 0
        for name in ("resolution_x", "resolution_y", "resolution_percentage", "fps", "fps_base"):
            setattr(scene.render, name, getattr(source.render, name))
        set_format(scene.render.image_settings, "FFMPEG")
        video = scene.render.ffmpeg
        video.format, video.codec, video.constant_rate_factor = "MPEG4", "H264", "PERC_LOSSLESS"
        with tempfile.TemporaryDirectory() as folder:
            scene.render.filepath = str(Path(folder, "film.mp4"))
            bpy.ops.render.render(animation=True, scene=scene.name)
            _check_room(Path(scene.render.filepath))
            shutil.move(scene.render.filepath, path)
    finally:
        bpy.data.scenes.remove(scene)


def _check_room(written: Path) -> None:
    """Blender reports success when the disk fills. A file that cannot grow may be cut short."""
    size = written.stat().st_size
    try:
        with written.open("ab") as file:
            file.write(os.urandom(2**16))
    except OSError as error:
        raise RuntimeError(f"there is no room in {written.parent.parent} ({error.strerror}).") from None
    os.truncate(written, size)


def use_gpu(scene: Any) -> list[str]:
    """Have Cycles render on the graphics cards, if there are any, and return their names.

    This changes the preferences, so it is for a Blender that runs one command and does not save them.
    """
    preferences: Any = bpy.context.preferences
    if scene.render.engine != "CYCLES" or "cycles" not in preferences.addons:
        return []
    cycles = preferences.addons["cycles"].preferences
    built = [kind for kind, *_ in cycles.get_device_types(bpy.context)]
    for kind in (cycles.compute_device_type, *_GPU_KINDS):
        found = cycles.get_devices_for_type(kind) if kind in _GPU_KINDS and kind in built else []
        if cards := [device for device in found if device.type != "CPU"]:
            # The user may have chosen among several.
            for card in [card for card in cards if card.use] or cards:
                card.use = True
            cycles.compute_device_type, scene.cycles.device = kind, "GPU"
            return [card.name for card in cards if card.use]
    scene.cycles.device = "CPU"
    return []


def main(step: str, blend: str, folder: str, last: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=str(Path(blend).resolve()), use_scripts=False)
    scene: Any = bpy.context.scene
    frames = Path(folder).resolve()
    frames.mkdir(parents=True, exist_ok=True)
    if step == "encode":
        files = [get_frame_path(frames, frame) for frame in list_film_frames(scene)]
        if missing := [file for file in files if not file.is_file()]:
            raise FileNotFoundError(missing[0])
        partial = frames / f"{os.getpid()}.partial"
        encode_video(scene, files, partial)
        shutil.move(partial, last)
        return
    use_gpu(scene)
    first, end = map(int, last.split("-"))
    for frame in [frame for frame in list_film_frames(scene) if first <= frame <= end]:
        scene.frame_set(frame)
        partial = get_frame_path(frames, frame).with_suffix(".partial")
        render_frame(scene).save_render(str(partial), scene=scene)
        _check_room(partial)
        partial.replace(get_frame_path(frames, frame))
        print(f"openjd_progress: {100 * (frame - first + 1) / (end - first + 1):.0f}", flush=True)


if __name__ == "__main__":
    # Blender would take Ctrl-C as the end of one frame at most, and go on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        main(*sys.argv[sys.argv.index("--") + 1 :])
    except Exception:
        # Blender would report a failed script and still exit with 0.
        traceback.print_exc()
        sys.exit(1)
