"""Renders frames of a scene, and encodes them as a video. It needs Blender and nothing else.

Stratalife puts this script in a farm's folder:

    blender -b -P worker.py -- render SCENE.blend FOLDER 1-24
    blender -b -P worker.py -- encode SCENE.blend FOLDER FILM.mp4

A Python that has the bpy module can stand in for `blender` in both lines.
"""

import secrets
import shutil
import signal
import sys
import traceback
from pathlib import Path

import bpy
from bpy.types import Scene

from .cards import (
    enable_cycles,
    is_set_to_cards,
    render_with_fallback,
    use_cards,
)
from .encoding import encode_video
from .frames import (
    check_disk_space,
    get_frame_path,
    list_film_frames,
    render_frame,
    save_frame,
)


def main(step: str, blend: str, folder: str, argument: str) -> None:
    """Run one step of a farm job. `argument` is the video's path for "encode", and a frame range for "render"."""
    enable_cycles()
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
    partial = folder / f"{secrets.token_hex(6)}.partial"
    suffix = Path(video_path).suffix.lower()
    encode_video(scene, files, partial, suffix)
    try:
        shutil.move(partial, video_path)
    except OSError as error:
        kept = partial.rename(partial.with_suffix(suffix))
        raise RuntimeError(f"Cannot write {video_path}: {error.strerror}. The video is kept as {kept}.") from None


def _render_frames(scene: Scene, folder: Path, first: int, last: int) -> None:
    if is_set_to_cards(scene):
        print(f"Rendering on {', '.join(use_cards(scene)) or 'the processor'}", flush=True)
    for frame in [frame for frame in list_film_frames(scene) if first <= frame <= last]:
        scene.frame_set(frame)
        partial = folder / f"{secrets.token_hex(6)}.partial"
        save_frame(render_with_fallback(scene, render_frame, print), scene, partial)
        check_disk_space(partial)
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
