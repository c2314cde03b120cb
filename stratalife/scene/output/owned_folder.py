"""Ours and theirs on disk: a folder with a manifest of the files that Stratalife wrote, and what they were made from.

A file is ours while it has the contents that the manifest gives for its name. No other is replaced or deleted.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from ...errors import StratalifeError
from ...files import check_writable, make_folder, remove_if_empty, replace_atomically
from ...scratch_folders import lock_unless_held

MANIFEST_NAME = "stratalife-manifest.jsonl"

Provenance = dict[str, str]
"""What a file was made from, in the writer's own terms."""


class OwnedFolder:
    """A context manager. One command at a time can be inside it, and the system frees it if that command dies.

    The manifest has a line for each file written. A line is added before its file appears, so a command that is killed
    leaves no file unlisted. Once none of our files is left, the manifest goes too.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest_path = path / MANIFEST_NAME
        self._provenances: dict[Path, dict[str, Provenance]] = {}
        """By file, and then by the digest of its contents."""

    def __enter__(self) -> Self:
        self._was_theirs = self.path.exists() and not self._manifest_path.exists()
        self._open_manifest()
        return self

    def __exit__(self, *_: object) -> None:
        if any(file.exists() for file in self._provenances):
            self._manifest.close()
            return
        # Deleting it before the lock is given up keeps the next command from locking a file that is about to go.
        # Windows cannot delete an open file, which gives the same safety there.
        if sys.platform == "win32":
            self._manifest.close()
        with suppress(OSError):
            self._manifest_path.unlink()
        self._manifest.close()
        if self._provenances or not self._was_theirs:
            remove_if_empty(self.path)

    @property
    def is_new(self) -> bool:
        """Whether the manifest lists no file."""
        return not self._provenances

    def get_provenance(self, file: Path) -> Provenance | None:
        """Return what a file was made from, or None if it is missing or not ours."""
        if file not in self._provenances or file.is_symlink():
            return None
        try:
            return self._provenances[file].get(hash_file(file))
        except OSError:
            return None

    def find_files(self, **wanted: str) -> list[Path]:
        """Return our files whose provenance has these values."""
        return [
            file
            for file, provenances in self._provenances.items()
            if any(wanted.items() <= provenance.items() for provenance in provenances.values())
            and (provenance := self.get_provenance(file)) is not None
            and wanted.items() <= provenance.items()
        ]

    def check_replaceable(self, *files: Path) -> None:
        """Raise unless each name is free, or has a file of ours that can be written."""
        for file in files:
            if os.path.lexists(file):
                if self.get_provenance(file) is None:
                    cause = "it has changed since Stratalife wrote it"
                    if file not in self._provenances:
                        cause = "Stratalife has no record of making it"
                    raise StratalifeError(f"Cannot replace {file}: {cause}. Move it away, or choose another output.")
                check_writable(file)

    @contextmanager
    def replace(self, file: Path, provenance: Provenance) -> Iterator[Path]:
        """Yield a temporary path to write to. If the block succeeds, that becomes a file of ours."""
        self.check_replaceable(file)
        make_folder(file.parent)
        with replace_atomically(file) as partial:
            yield partial
            self._add_entry(file, hash_file(partial), provenance)

    def remove(self, files: Iterable[Path]) -> None:
        """Delete those of the files that are ours, and the subfolders that this empties. A locked file stays."""
        for file in files:
            if self.get_provenance(file) is not None:
                with suppress(OSError):
                    file.unlink()
                if file.parent != self.path:
                    remove_if_empty(file.parent)

    def _add_entry(self, file: Path, digest: str, provenance: Provenance) -> None:
        if not self._holds_manifest():
            self._manifest.close()
            self._open_manifest()
        entry = {"file": file.relative_to(self.path).as_posix(), "sha256": digest, "made_from": provenance}
        # The line break comes first, to end a line that a full disk cut short.
        self._manifest.write(f"\n{json.dumps(entry)}".encode())
        self._provenances.setdefault(file, {})[digest] = provenance

    def _open_manifest(self) -> None:
        make_folder(self.path)
        try:
            self._manifest: BinaryIO = self._manifest_path.open("a+b", buffering=0)
        except OSError as error:
            raise StratalifeError(f"Cannot write in {self.path}: {str(error.strerror).lower()}.") from None
        self._manifest.seek(0)
        if not (lock_unless_held(self._manifest) and self._holds_manifest()):
            self._manifest.close()
            raise StratalifeError(f"Another command is using {self.path}. Wait for it, or choose another output.")
        self._provenances = {}
        for line in self._manifest.read().splitlines():
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                name = Path(entry["file"])
                if not name.anchor and ".." not in name.parts:
                    self._provenances.setdefault(self.path / name, {})[entry["sha256"]] = dict(entry["made_from"])

    def _holds_manifest(self) -> bool:
        """Whether the open manifest is still in the folder, which somebody may have deleted."""
        try:
            return os.path.samestat(os.fstat(self._manifest.fileno()), self._manifest_path.stat())
        except OSError:
            return False


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
