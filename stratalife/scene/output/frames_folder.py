"""Where an unfinished film waits: a subfolder of frames for each source, and the sidebar's resume file."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import bpy

from ...errors import StratalifeError
from ...files import check_separate
from ..nodes.builder.groups import VERSION
from .blend_files import write_scene
from .owned_folder import OwnedFolder, hash_file

_RESUME_ORIGIN = {"made_by": "sidebar"}


def get_frames_folder(video_path: Path) -> Path:
    return video_path.with_name(f"{video_path.name}.frames")


@contextmanager
def open_frames_folder(path: Path) -> Iterator[OwnedFolder]:
    with OwnedFolder(path) as folder:
        if folder.is_new:
            _adopt_released_film(folder)
        yield folder


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def compute_scene_digest(source: bytes) -> str:
    """Return the name of the scene that this Blender and these node trees make of a source."""
    return compute_digest(repr((bpy.app.version, VERSION)).encode() + source)


def fingerprint_blend_file(path: Path) -> bytes:
    try:
        return bytes.fromhex(hash_file(path))
    except OSError as error:
        raise StratalifeError(f"Cannot read {path}: {str(error.strerror).lower()}.") from None


def save_resume_file(path: Path) -> None:
    """Start a film again: save a copy of the open file, and delete the frames of the copy that it replaces."""
    check_separate([path], [Path(bpy.data.filepath)])
    with open_frames_folder(path.parent) as folder:
        folder.check_replaceable(path)
        old_source = fingerprint_blend_file(path) if path.exists() else None
        with folder.replace(path, _RESUME_ORIGIN) as partial:
            write_scene(partial, path)
        if old_source and old_source != fingerprint_blend_file(path):
            folder.remove(folder.find_files(scene=compute_scene_digest(old_source)))


def remove_resume_file(path: Path) -> None:
    """Delete a finished film's copy of the scene, unless the user has changed it or another command is at work."""
    with suppress(StratalifeError), OwnedFolder(path.parent) as folder:
        folder.remove([path])


def _adopt_released_film(folder: OwnedFolder) -> None:
    """List the files of a film that was stopped before there were manifests. Their names tell what made them.

    Nothing tells which external files they were made from, so a scene that has any does not resume from them.
    """
    scenes = set()
    for file in folder.path.glob("*-*/*.png"):
        if match := re.fullmatch(r"([0-9a-f]{12})-([0-9a-f]{12})/\d{7}", f"{file.parent.name}/{file.stem}"):
            folder.adopt(file, {"quality": match[1], "scene": match[2], "files": "", "part": ""})
            scenes.add(match[2])
    for file in (folder.path / "draft.blend", folder.path / "final.blend"):
        if file.is_file() and compute_scene_digest(fingerprint_blend_file(file)) in scenes:
            folder.adopt(file, _RESUME_ORIGIN)
