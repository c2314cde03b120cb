"""Reading and writing users' files. Failures raise StratalifeError, and no file is left half written."""

import os
import stat
import sys
import tempfile
import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from .errors import StratalifeError
from .file_names import find_windows_name_problem, make_numbered_name
from .scratch_folders import use_scratch_folder

IMAGE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".exr": "OPEN_EXR"}
VIDEO_SUFFIXES = (".mp4", ".webm", ".mov", ".gif")
ANIMATION_SUFFIXES = (".glb", ".usdc", ".abc")
MASK_SUFFIXES = (".png", ".exr")
MESH_SUFFIXES = (*ANIMATION_SUFFIXES, ".ply", ".stl")
_MIN_FREE_BYTES = 2**16
_BLOCK_BYTES = 2**16


class KeptElsewhereError(StratalifeError):
    """A finished file could not be given the name that was asked for. It is at `kept_path`, as the message says."""

    def __init__(self, message: str, kept_path: Path) -> None:
        super().__init__(message)
        self.kept_path = kept_path


def check_readable(path: Path) -> None:
    with report_os_errors(f"Cannot read {path}"):
        path.open("rb").close()


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """Return the file's contents, or raise if it is larger than `max_bytes`."""
    data = bytearray()
    with report_os_errors(f"Cannot read {path}"), path.open("rb") as file:
        # One read up to the limit would allocate all of that for each small file, which is slow on Windows.
        while block := file.read(_BLOCK_BYTES):
            data += block
            if len(data) > max_bytes:
                raise StratalifeError(f"Cannot read {path}: it is larger than the limit of {max_bytes // 2**20} MB.")
    return bytes(data)


def is_read_only(path: Path) -> bool:
    """Return whether the file exists and may not be changed. Its mode counts even for root."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def check_writable(path: Path) -> None:
    """Raise if the file cannot be written. Call it before long work whose result goes there."""
    with report_os_errors(f"Cannot write {path}"), _use_folder_beside(path) as folder:
        _check_replaceable(path)
        # Only the file system knows all the names that it refuses.
        (folder / path.name).touch()


def check_output(path: Path, *suffixes: str) -> None:
    """Raise unless the path ends in one of the suffixes and can be written."""
    if path.suffix.lower() not in suffixes:
        raise StratalifeError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    check_writable(path)


def check_separate(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise if an output is one of the inputs, or two outputs are one file, by any spelling or link."""
    inputs_by_identity = {_identify(path): path for path in inputs if os.path.exists(path)}  # noqa: PTH110
    outputs_by_identity: dict[Hashable, Path] = {}
    for path in outputs:
        identity = _identify(path)
        if source := inputs_by_identity.get(identity):
            raise StratalifeError(f"Cannot write {path}: that would replace the input {source}. Choose another name.")
        if other := outputs_by_identity.get(identity):
            raise StratalifeError(f"Cannot write both {other} and {path}: each output needs a name of its own.")
        outputs_by_identity[identity] = path


def write_text(path: Path, text: str) -> None:
    check_writable(path)
    with replace_atomically(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_bytes(path: Path, data: bytes) -> None:
    check_writable(path)
    with replace_atomically(path) as partial:
        partial.write_bytes(data)


def make_folder(path: Path) -> None:
    with report_os_errors(f"Cannot make the folder {path}"):
        path.mkdir(parents=True, exist_ok=True)


@contextmanager
def use_temporary_folder() -> Iterator[Path]:
    """Yield a scratch folder among the system's temporary files."""
    with ExitStack() as stack:
        with report_os_errors("Cannot write a temporary file"):
            folder = stack.enter_context(use_scratch_folder(Path(tempfile.gettempdir())))
        yield folder


def remove_file(path: Path) -> None:
    """Delete a file if it exists. A read-only one is refused."""
    with report_os_errors(f"Cannot delete {path}"):
        _check_not_read_only(path)
        path.unlink(missing_ok=True)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to. That file replaces `path`, and takes its mode, only if the block succeeds.

    If `path` cannot be replaced, the file is kept beside it and `KeptElsewhereError` is raised. Call `check_writable`
    before the work, so that this happens only for what could not be foreseen, such as another program's lock.
    """
    with report_os_errors(f"Cannot write {path}"), _use_folder_beside(path) as folder:
        partial = folder / f"partial{path.suffix.lower()}"
        yield partial
        check_room(partial)
        target = _find_target(path)
        _copy_permissions(target, partial)
        try:
            _check_replaceable(path)
            partial.replace(target)
        except OSError as error:
            # Windows says "access is denied" for a file that is open.
            hint = " Another program may have it open." if getattr(error, "winerror", None) in (5, 32) else ""
            kept_path = _move_beside(partial, target)
            message = f"Cannot write {path}: {_describe(error)}.{hint} The finished file is kept as {kept_path}."
            raise KeptElsewhereError(message, kept_path) from None


def _check_replaceable(path: Path) -> None:
    """Raise OSError unless the name is legal, and is free or belongs to a plain file that may be changed."""
    if sys.platform == "win32" and (problem := find_windows_name_problem(path.name)):
        raise OSError(problem)
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError(f"it is {'a folder' if path.is_dir() else 'not a plain file'}")
    _check_not_read_only(path)


def _check_not_read_only(path: Path) -> None:
    if is_read_only(path):
        raise OSError("it is read-only")


def _copy_permissions(old: Path, new: Path) -> None:
    """Give a file the mode, group and owner of the one that it replaces, as far as the system allows."""
    with suppress(OSError):
        status = old.stat()
        if stat.S_ISREG(status.st_mode):
            new.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
            if sys.platform != "win32":
                os.chown(new, -1, status.st_gid)
                os.chown(new, status.st_uid, -1)


def _move_beside(file: Path, target: Path) -> Path:
    """Move a file to the first unused numbered name beside `target`, and return that."""
    candidates = (target.parent / make_numbered_name(target.name, number) for number in count(2))
    return file.rename(next(path for path in candidates if not os.path.lexists(path)))


def _identify(path: Path) -> Hashable:
    """Return a value that is equal for all paths to one file. New names that differ only in case count as one."""
    with suppress(OSError):
        status = path.stat()
        # Some network drives give every file the number 0.
        if status.st_ino:
            return status.st_dev, status.st_ino
    return unicodedata.normalize("NFC", str(_find_target(path))).casefold()


def _find_target(path: Path) -> Path:
    """Return the absolute path that is written through `path`, with its links followed."""
    # `Path.resolve` raises for a loop of links, and on Windows turns a name such as nul.png into a device.
    if os.path.islink(path):  # noqa: PTH114 (Path.is_symlink raises for a name that is too long)
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def check_room(path: Path) -> None:
    """Raise OSError if the file may have been cut short, and flush it to the disk."""
    with path.open("rb+") as file:
        # Several of Blender's writers report success when the disk fills. If the file can still grow, it did not fill.
        size = file.seek(0, os.SEEK_END)
        file.write(os.urandom(_MIN_FREE_BYTES))
        file.truncate(size)
        # Without this, a power cut could leave the new name on contents that never reached the disk.
        os.fsync(file.fileno())


def _use_folder_beside(path: Path) -> AbstractContextManager[Path]:
    """Return a temporary folder beside `path`, so that a file in it can be renamed to `path`."""
    if not path.parent.is_dir():
        raise StratalifeError(f"Cannot write {path}: there is no folder {path.parent}.")
    return use_scratch_folder(_find_target(path).parent)


@contextmanager
def report_os_errors(prefix: str) -> Iterator[None]:
    """Turn an OSError in the block into a StratalifeError whose message begins with `prefix`."""
    try:
        yield
    except OSError as error:
        raise StratalifeError(f"{prefix}: {_describe(error)}.") from None


def _describe(error: OSError) -> str:
    return error.strerror.lower() if error.strerror else str(error)
