"""Reading and writing users' files. Failures raise StratalifeError, and no file is left half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import StratalifeError

IMAGE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".exr": "OPEN_EXR"}
MESH_SUFFIXES = (".glb", ".usdc", ".ply")
_MIN_FREE_BYTES = 2**16


def check_readable(path: Path) -> None:
    _read_first_bytes(path, 0)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Return the file's contents, or raise if it is larger than `max_bytes`."""
    data = _read_first_bytes(path, max_bytes + 1)
    if len(data) > max_bytes:
        raise StratalifeError(f"Cannot read {path}: it is larger than the limit of {max_bytes // 2**20} MB.")
    return data


def check_writable(path: Path) -> None:
    """Raise if the file cannot be written. Call it before long work whose result goes there."""
    with _make_temporary_folder(path):
        if path.exists() and not path.is_file():
            raise StratalifeError(f"Cannot write {path}: it is {'a folder' if path.is_dir() else 'not a plain file'}.")


def check_output(path: Path, *suffixes: str) -> None:
    """Raise unless the path ends in one of the suffixes and can be written."""
    if path.suffix.lower() not in suffixes:
        raise StratalifeError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    check_writable(path)


def write_text(path: Path, text: str) -> None:
    with replace_atomically(path) as partial:
        partial.write_text(text, encoding="utf-8")


def make_folder(path: Path) -> None:
    with _report_os_errors(f"Cannot make the folder {path}"):
        path.mkdir(parents=True, exist_ok=True)


def remove_file(path: Path) -> None:
    with _report_os_errors(f"Cannot delete {path}"):
        path.unlink(missing_ok=True)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. That file replaces `path` only if the block succeeds."""
    with _make_temporary_folder(path) as folder:
        partial = folder / f"partial{path.suffix.lower()}"
        yield partial
        _check_and_sync(partial)
        partial.replace(path.resolve())


def _check_and_sync(path: Path) -> None:
    """Raise OSError if the file may have been cut short, and flush it to the disk."""
    with path.open("rb+") as file:
        # Several of Blender's writers report success when the disk fills. If the file can still grow, it did not fill.
        size = file.seek(0, os.SEEK_END)
        file.write(os.urandom(_MIN_FREE_BYTES))
        file.truncate(size)
        # Without this, a power cut could leave the new name on contents that never reached the disk.
        os.fsync(file.fileno())


@contextmanager
def _make_temporary_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder beside `path`, so that a file in it can be renamed to `path`."""
    with _report_os_errors(f"Cannot write {path}"):
        if not path.parent.is_dir():
            raise StratalifeError(f"Cannot write {path}: there is no folder {path.parent}.")
        with tempfile.TemporaryDirectory(prefix=".stratalife-", dir=path.resolve().parent) as folder:
            yield Path(folder)


def _read_first_bytes(path: Path, count: int) -> bytes:
    with _report_os_errors(f"Cannot read {path}"), path.open("rb") as file:
        return file.read(count)


@contextmanager
def _report_os_errors(prefix: str) -> Iterator[None]:
    """Turn an OSError in the block into a StratalifeError whose message begins with `prefix`."""
    try:
        yield
    except OSError as error:
        raise StratalifeError(f"{prefix}: {(error.strerror or str(error)).lower()}.") from None
