"""The files that the open .blend reads: textures, linked libraries, fonts, movies and caches."""

import hashlib
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Library

from ...errors import StratalifeError
from .owned_folder import hash_file


class ExternalFiles:
    """The state of the external files when this was made."""

    def __init__(self, skipped_folder: Path) -> None:
        files = [file for file in list_external_files() if not file.is_relative_to(skipped_folder.absolute())]
        # Blender reads a library once, but may read any other file again for each frame.
        self._stamps = {file: _read_stamp(file) for file in files if file.suffix != ".blend"}
        color_configuration = os.environ.get("OCIO")
        contents = [_read_contents(file) for file in files] + ([color_configuration] if color_configuration else [])
        self.digest = hashlib.sha256(repr(contents).encode()).hexdigest()[:12] if contents else ""
        """Changes when a file's contents do, but not when the project is moved. It is empty if there are no files."""

    def check_unchanged(self) -> None:
        for file, stamp in self._stamps.items():
            if _read_stamp(file) != stamp:
                raise StratalifeError(f"{file} changed while the film was rendering. Render it again.")


def list_external_files() -> list[Path]:
    """Return the files that are not packed, with every file of a sequence, a tiled image or a cache folder.

    Those that a render does not read are left out: Blender's own assets, the files of texts and of appended data, and
    pictures that only an editor shows, such as the last render.
    """
    counts = Counter(_normalize(path) for path in bpy.utils.blend_paths(absolute=True) if path)
    pictures: list[Any] = [*bpy.data.images, *bpy.data.movieclips]
    users = bpy.data.user_map(subset=pictures)
    for picture in pictures:
        if picture.filepath and all(user.id_type in ("SCREEN", "WINDOWMANAGER") for user in users[picture]):
            counts[_get_path(picture)] -= 1
    counts.subtract(_get_path(text) for text in bpy.data.texts)
    volumes: list[Any] = [*bpy.data.volumes, *bpy.data.cache_files]
    sequences = {_get_path(picture) for picture in pictures if picture.source == "SEQUENCE"}
    sequences |= {_get_path(volume) for volume in volumes if volume.is_sequence}
    libraries = {_get_path(library) for library in bpy.data.libraries if _is_in_use(library)}
    paths = [path for path in +counts if path.suffix != ".blend" or path in libraries]
    return sorted({file for path in paths for file in _expand(path, path in sequences)})


def _is_in_use(library: Library) -> bool:
    """Whether data is linked from a library that did not come with Blender, as its brushes do."""
    return _get_path(library).parts[-4:-2] != ("datafiles", "assets") and bool(library.users_id)


def _expand(path: Path, is_sequence: bool) -> list[Path]:
    """Return the files that a path stands for. A missing file stands for itself."""
    with suppress(OSError):
        if path.is_dir():
            return [file for file in path.rglob("*") if file.is_file()]
        before, *after = re.split(r"\d+(?=\D*$)" if is_sequence else "<UDIM>|<UVTILE>", path.stem)
        if after:
            pattern = re.compile(rf"{re.escape(before)}(\d+|u\d+_v\d+){re.escape(after[0] + path.suffix)}")
            return [file for file in path.parent.iterdir() if pattern.fullmatch(file.name)] or [path]
    return [path]


def _get_path(data: Any) -> Path:
    return _normalize(bpy.path.abspath(data.filepath, library=data.library))


def _normalize(path: str) -> Path:
    return Path(os.path.normpath(path)).absolute()


def _read_contents(file: Path) -> str:
    with suppress(OSError):
        return hash_file(file)
    return "unreadable"


def _read_stamp(file: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = file.stat()
        return status.st_size, status.st_mtime_ns
    return None
