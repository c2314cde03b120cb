"""Reading and writing users' files: plain errors, and never half a file."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import StratalifeError

IMAGE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".exr": "OPEN_EXR"}
MESH_SUFFIXES = (".glb", ".usdc", ".ply")
_SPARE_BYTES = 2**16


def check_readable(path: Path) -> None:
    _read(path, 0)


def read_bytes(path: Path, most: int) -> bytes:
    data = _read(path, most + 1)
    if len(data) > most:
        raise StratalifeError(f"Cannot read {path}: it is larger than the limit of {most // 2**20} MB.")
    return data


def check_writable(path: Path) -> None:
    """Fail now, and not after the long work whose result goes there."""
    with _scratch_beside(path):
        if path.exists() and not path.is_file():
            raise StratalifeError(f"Cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}.")


def check_output(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise StratalifeError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    check_writable(path)


def write_text(path: Path, text: str) -> None:
    with replace_atomically(path) as partial:
        partial.write_text(text, encoding="utf-8")


def make_folder(path: Path) -> None:
    with _failing_as(f"Cannot make the folder {path}"):
        path.mkdir(parents=True, exist_ok=True)


def remove_file(path: Path) -> None:
    with _failing_as(f"Cannot delete {path}"):
        path.unlink(missing_ok=True)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block succeeds."""
    with _scratch_beside(path) as folder:
        partial = folder / f"partial{path.suffix.lower()}"
        yield partial
        _make_sure_of(partial)
        partial.replace(path.resolve())


def _make_sure_of(written: Path) -> None:
    """Several of Blender's writers report success when the disk fills. A file that cannot grow may be cut short."""
    with written.open("rb+") as file:
        size = file.seek(0, os.SEEK_END)
        file.write(os.urandom(_SPARE_BYTES))
        file.truncate(size)
        # Or a power cut could leave the new name on contents that never reached the disk.
        os.fsync(file.fileno())


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    with _failing_as(f"Cannot write {path}"):
        if not path.parent.is_dir():
            raise StratalifeError(f"Cannot write {path}: there is no folder {path.parent}.")
        with tempfile.TemporaryDirectory(prefix=".stratalife-", dir=path.resolve().parent) as folder:
            yield Path(folder)


def _read(path: Path, count: int) -> bytes:
    with _failing_as(f"Cannot read {path}"), path.open("rb") as file:
        return file.read(count)


@contextmanager
def _failing_as(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StratalifeError(f"{failure}: {(error.strerror or str(error)).lower()}.") from None
