"""Where an unfinished film waits: a subfolder of frames for each source, and the sidebar's resume file."""

import hashlib
from contextlib import suppress
from pathlib import Path

import bpy

from ...errors import StratalifeError
from ...files import check_separate
from ..storage.marks import VERSION
from .blend_files import write_scene
from .owned_folder import OwnedFolder, hash_file

_RESUME_PROVENANCE = {"made_by": "sidebar"}


def get_frames_folder(video_path: Path) -> Path:
    return video_path.with_name(f"{video_path.name}.frames")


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
    with OwnedFolder(path.parent) as folder:
        folder.check_replaceable(path)
        old_source = fingerprint_blend_file(path) if path.exists() else None
        with folder.replace(path, _RESUME_PROVENANCE) as partial:
            write_scene(partial, path)
        if old_source and old_source != fingerprint_blend_file(path):
            folder.remove(folder.find_files(scene=compute_scene_digest(old_source)))


def remove_resume_file(path: Path) -> None:
    """Delete a finished film's copy of the scene, unless the user has changed it or another command is at work."""
    with suppress(StratalifeError), OwnedFolder(path.parent) as folder:
        folder.remove([path])
