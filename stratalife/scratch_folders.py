"""Hidden folders for unfinished files. One that a killed command left behind is cleared by the next command there."""

import errno
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PREFIX = ".stratalife-"
_DIGITS = 12
_LOCK_NAME = ".lock"


@contextmanager
def use_scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a new folder in `parent`. It is removed afterward, with any file beside it whose name begins with its own.

    It holds a locked file while it is in use, and the system gives that lock up if the command dies.
    """
    _remove_abandoned(parent)
    folder = make_unique_folder(parent)
    try:
        with (folder / _LOCK_NAME).open("wb", buffering=0) as file:
            # An empty file tells others nothing: the lock is not taken yet, or the drive has no locks.
            with suppress(OSError):
                lock_file(file)
                file.write(b"locked")
            yield folder
    finally:
        _remove(folder)


def make_unique_folder(parent: Path) -> Path:
    """Make a hidden folder with a new name, and return it. The caller removes it.

    On Windows, `tempfile.mkdtemp` retries almost for ever where it may not write, and gives its folder an owner-only
    access list, which a file keeps when it is moved out.
    """
    folder = parent / f"{_PREFIX}{secrets.token_hex(_DIGITS // 2)}"
    folder.mkdir(0o777 if sys.platform == "win32" else 0o700)
    return folder


def lock_file(file: BinaryIO) -> None:
    """Lock a file until it is closed. Raise OSError if another holds it, or if the drive has no locks."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def lock_unless_held(file: BinaryIO) -> bool:
    """Lock a file, and return False if another holds it. A drive that has no locks counts as free."""
    try:
        lock_file(file)
    except OSError as error:
        return error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL)
    return True


def _remove_abandoned(parent: Path) -> None:
    for folder in list(parent.glob(f"{_PREFIX}{'[0-9a-f]' * _DIGITS}")):
        with suppress(OSError):
            path = folder / _LOCK_NAME
            if path.stat().st_size and not folder.is_symlink():
                with path.open("rb+") as file:
                    lock_file(file)
                _remove(folder)


def _remove(folder: Path) -> None:
    with suppress(OSError):
        for file in folder.parent.glob(f"{folder.name}.*"):
            file.unlink()
    shutil.rmtree(folder, ignore_errors=True)
