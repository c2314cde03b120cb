"""A film on disk: its frames one by one, so that it can be resumed, and then the video."""

import hashlib
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ...errors import StratalifeError
from ...files import make_folder, remove_if_empty, replace_atomically
from ...formats.png import is_whole_png
from ..nodes.builder.groups import VERSION
from ..stage.render_settings import apply_render_settings, get_render_size, read_render_settings
from . import worker
from .blender_errors import translate_blender_errors
from .stills import render_still

_SMALLEST_SIDE = 16
"""That Blender will encode."""


def prepare_film(scene: Any) -> None:
    """H.264 needs even sides and has no transparency. Frames are 8-bit PNG."""
    apply_render_settings(scene, tuple(side + side % 2 for side in get_render_size(scene)), transparent=False)
    if min(get_render_size(scene)) < _SMALLEST_SIDE:
        size = " x ".join(map(str, get_render_size(scene)))
        raise StratalifeError(f"A film needs {_SMALLEST_SIDE} pixels along each side, and this one is {size}.")
    settings = scene.render.image_settings
    worker.set_format(settings, "PNG")
    settings.color_mode, settings.color_depth = "RGB", "8"


def get_frames_folder(path: Path) -> Path:
    """It has a folder inside for each thing that has been rendered to this name."""
    return path.with_name(f"{path.name}.frames")


class Video:
    def __init__(self, scene: Any, path: Path, source: bytes, frames: range | None = None) -> None:
        """`source` is what the scene was made from. Frames of another source or quality are never taken."""
        prepare_film(scene)
        self._scene, self._path = scene, path
        self._quality = _digest(repr(read_render_settings(scene)).encode())
        made_by = repr((bpy.app.version, VERSION)).encode()
        self._folder = get_frames_folder(path) / f"{self._quality}-{_digest(made_by + source)}"
        self.files = {
            frame: worker.get_frame_path(self._folder, frame) for frame in frames or worker.list_film_frames(scene)
        }
        self.missing = [frame for frame, file in self.files.items() if not is_whole_png(file)]

    def render_frame(self, frame: int, report: Callable[[float], None] = lambda share: None) -> None:
        make_folder(self._folder)
        self._scene.frame_set(frame)
        render_still(self._scene, self.files[frame], report)

    def render(self, report: Callable[[float], None] = lambda share: None) -> None:
        """`report` hears what share of the missing frames is done."""
        for done, frame in enumerate(self.missing):
            self.render_frame(frame, partial(lambda done, share: report((done + share) / len(self.missing)), done))

    def encode(self) -> None:
        """The frames go once the video is whole, unless it is only a part of what has been rendered."""
        with translate_blender_errors(f"Cannot encode {self._path}"), replace_atomically(self._path) as unfinished:
            worker.encode_video(self._scene, list(self.files.values()), unfinished)
        if set(self._folder.glob("*.png")) == set(self.files.values()):
            # Those of this quality from other sources are earlier tries at the same film.
            for folder in self._folder.parent.glob(f"{self._quality}-*"):
                shutil.rmtree(folder, ignore_errors=True)
            remove_if_empty(self._folder.parent)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
