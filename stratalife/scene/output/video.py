"""Rendering a film to disk: first frame by frame, so that it can be resumed, and then as a video."""

import hashlib
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
from bpy.types import Scene

from ...errors import StratalifeError
from ...files import make_folder, remove_if_empty, replace_atomically
from ...formats.png import is_whole_png
from ..nodes.builder.groups import VERSION
from ..stage.render_settings import apply_render_settings, get_render_size, read_render_settings
from . import worker
from .blender_errors import translate_blender_errors
from .stills import render_still

_MIN_SIDE = 16
"""The fewest pixels along a side that Blender will encode."""


def prepare_film(scene: Scene) -> None:
    """Set the scene to render 8-bit PNG frames that H.264 can encode: with even sides and no transparency."""
    apply_render_settings(scene, tuple(side + side % 2 for side in get_render_size(scene)), transparent=False)
    if min(get_render_size(scene)) < _MIN_SIDE:
        size = " x ".join(map(str, get_render_size(scene)))
        raise StratalifeError(f"A film needs {_MIN_SIDE} pixels along each side, and this one is {size}.")
    settings = scene.render.image_settings
    worker.set_format(settings, "PNG")
    settings.color_mode = "RGB"
    settings.color_depth = "8"


def get_frames_folder(path: Path) -> Path:
    """Return the folder for a video's frames. It has a subfolder for each source and quality rendered so far."""
    return path.with_name(f"{path.name}.frames")


class Video:
    def __init__(self, scene: Scene, path: Path, source: bytes, frames: range | None = None) -> None:
        """`source` is what the scene was made from. Frames of another source or quality are never reused."""
        prepare_film(scene)
        self._scene = scene
        self._path = path
        self._quality = _compute_digest(repr(read_render_settings(scene)).encode())
        versions = repr((bpy.app.version, VERSION)).encode()
        self._folder = get_frames_folder(path) / f"{self._quality}-{_compute_digest(versions + source)}"
        self.files = {
            frame: worker.get_frame_path(self._folder, frame) for frame in frames or worker.list_film_frames(scene)
        }
        self.missing = [frame for frame, file in self.files.items() if not is_whole_png(file)]

    def render_frame(self, frame: int, report: Callable[[float], None] = lambda share: None) -> None:
        make_folder(self._folder)
        self._scene.frame_set(frame)
        render_still(self._scene, self.files[frame], report)

    def render(self, report: Callable[[float], None] = lambda share: None) -> None:
        """Render the missing frames. `report` is called with the share of them that is done."""

        def report_frame(frames_done: int, share: float) -> None:
            report((frames_done + share) / len(self.missing))

        for frames_done, frame in enumerate(self.missing):
            self.render_frame(frame, partial(report_frame, frames_done))

    def encode(self) -> None:
        """Encode the video. Then delete the frames, unless the folder has more of them than the video used."""
        with translate_blender_errors(f"Cannot encode {self._path}"), replace_atomically(self._path) as unfinished:
            worker.encode_video(self._scene, list(self.files.values()), unfinished)
        if set(self._folder.glob("*.png")) == set(self.files.values()):
            # Folders of this quality from other sources are earlier tries at the same film, so they go too.
            for folder in self._folder.parent.glob(f"{self._quality}-*"):
                shutil.rmtree(folder, ignore_errors=True)
            remove_if_empty(self._folder.parent)


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
