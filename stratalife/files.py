"""Reading and writing users' files: plain errors, and never half a file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import StratalifeError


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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only if the block succeeds.

    Its name is plain, because Blender reads `#` in a name as a frame number.
    """
    with _scratch_beside(path) as folder:
        partial = folder / f"partial{path.suffix.lower()}"
        yield partial
        partial.replace(path.resolve())


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    try:
        if not path.parent.is_dir():
            raise StratalifeError(f"Cannot write {path}: there is no folder {path.parent}.")
        with tempfile.TemporaryDirectory(prefix=".stratalife-", dir=path.resolve().parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise StratalifeError(f"Cannot write {path}: {_reason(error)}.") from None


def _read(path: Path, count: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise StratalifeError(f"Cannot read {path}: {_reason(error)}.") from None


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
