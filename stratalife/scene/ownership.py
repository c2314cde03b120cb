"""Ours and theirs: what Stratalife made or set in a file, and what is the user's.

All that we make bears a mark, and all that we set is in a ledger with the value that we gave it. We change or remove
only what is marked or recorded and still has that value. Anything else is the user's, and changes only when they ask.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeVar

from bpy.types import ID

_ROLE = "stratalife_role"
_LEDGER = "stratalife_ledger"
_MISSING = object()

Data = TypeVar("Data", bound=ID)


def claim(data: Data, role: str) -> Data:
    """Mark a data-block as made by us, for a purpose such as "film camera"."""
    data[_ROLE] = role
    return data


def release(data: ID) -> None:
    """Hand a data-block over to the user, for good."""
    for name in list(data.keys()):
        if name == _ROLE or name.startswith(_LEDGER):
            del data[name]


def get_role(data: ID | None) -> str | None:
    role: str | None = data.get(_ROLE) if data is not None else None
    return role


def find_claimed(candidates: Iterable[Data], role: str) -> list[Data]:
    """Return those that we made for a purpose, and can change."""
    return [data for data in candidates if get_role(data) == role and is_editable(data)]


def is_editable(data: ID) -> bool:
    """Linked data cannot be changed, and much of a library override is reset when the file is opened."""
    return data.library is None and data.override_library is None


class Ledger:
    """The values that we have given to a data-block's properties, and those that they had before.

    A path leads from the data-block, as in `view_settings.exposure`. The ledger is a custom property, so it is saved,
    copied and undone with its owner. Reading never writes, so a panel may ask while it draws.

    A ledger with a `name` is apart from the owner's others, so that all its entries can be put back together.
    Do not write an object as a value: Blender's Delete leaves an object in the file while a ledger refers to it.
    """

    def __init__(self, owner: ID, name: str = "") -> None:
        self._owner = owner
        self._property = f"{_LEDGER}_{name}" if name else _LEDGER
        self._references = f"{self._property}_references"

    def is_ours(self, path: str) -> bool:
        """Whether we set the property, and it still has our value."""
        entry = self._read().get(path)
        return entry is not None and self._decode(entry["ours"]) == self._get(path)

    def is_theirs(self, path: str, *factory_values: object) -> bool:
        """Whether the user has chosen the value: it is neither ours nor one that Blender starts with.

        Without `factory_values`, Blender starts with the property's default.
        """
        if path in self._read():
            return not self.is_ours(path)
        return self._get(path) not in (factory_values or [self._get_default(path)])

    def write(self, path: str, value: object) -> None:
        """Set a property, whoever's it is. For what the user has asked for, and for data that we have just made."""
        entries = self._read()
        before = entries[path]["before"] if self.is_ours(path) else self._encode(self._get(path), path, "before")
        self._set(path, value)
        # Blender rounds and clamps, so the value is read back.
        entries[path] = {"before": before, "ours": self._encode(self._get(path), path, "ours")}
        self._save(entries)

    def write_unless_theirs(self, path: str, value: object, *factory_values: object) -> bool:
        """Set a property unless the user has chosen its value, and return whether it was set."""
        if self.is_theirs(path, *factory_values):
            return False
        self.write(path, value)
        return True

    def write_as_theirs(self, path: str, value: object) -> None:
        """Set a property to a value that the user has chosen, which is then theirs to change."""
        self._set(path, value)
        self.forget(path)

    def adopt(self, path: str, *before: object) -> None:
        """Take a property's present value as ours. Without `before`, it had its default until then."""
        entry = {"before": before[0] if before else self._get_default(path), "ours": self._get(path)}
        self._save(self._read() | {path: {side: self._encode(value, path, side) for side, value in entry.items()}})

    def restore(self, *paths: str) -> None:
        """Put back what these properties had before we set them. One that the user has changed since stays."""
        for path in paths:
            if self.is_ours(path):
                # Another Blender, or another colour configuration, may lack the earlier choice.
                with suppress(TypeError):
                    self._set(path, self._decode(self._read()[path]["before"]))
            self.forget(path)

    def restore_all(self) -> None:
        """Put back every property, the last one written first."""
        self.restore(*reversed([path for path, entry in self._read().items() if "ours" in entry]))

    def record(self, name: str, fingerprint: str) -> None:
        """Note the state of something that is more than one property, such as an animation curve."""
        self._save(self._read() | {name: {"fingerprint": fingerprint}})

    def get_fingerprint(self, name: str) -> str | None:
        fingerprint: str | None = self._read().get(name, {}).get("fingerprint")
        return fingerprint

    def forget(self, name: str) -> None:
        entries = self._read()
        if entries.pop(name, None) is not None:
            self._save(entries)

    def __contains__(self, name: str) -> bool:
        return name in self._read()

    def __len__(self) -> int:
        return len(self._read())

    def _read(self) -> dict[str, Any]:
        entries: dict[str, Any] = json.loads(self._owner.get(self._property, "{}"))
        return entries

    def _save(self, entries: dict[str, Any]) -> None:
        if not entries:
            for name in (self._property, self._references):
                self._owner.pop(name, None)
            return
        self._owner[self._property] = json.dumps(entries)
        used = {value["reference"] for entry in entries.values() for value in entry.values() if isinstance(value, dict)}
        references = self._owner.get(self._references, {})
        for key in set(references) - used:
            del references[key]

    def _resolve(self, path: str) -> tuple[Any, str]:
        parent, _, name = path.rpartition(".")
        return (self._owner.path_resolve(parent) if parent else self._owner), name

    def _get(self, path: str) -> object:
        try:
            value = getattr(*self._resolve(path))
        except (ValueError, AttributeError):
            # The user has deleted a node or switched an add-on off, or this is another version of Blender.
            return _MISSING
        return list(value) if hasattr(value, "__len__") and not isinstance(value, str | ID) else value

    def _set(self, path: str, value: object) -> None:
        setattr(*self._resolve(path), value)

    def _get_default(self, path: str) -> object:
        parent, name = self._resolve(path)
        definition = parent.bl_rna.properties[name]
        if getattr(definition, "is_array", False):
            return list(definition.default_array)
        return getattr(definition, "default", None)

    def _encode(self, value: object, path: str, side: str) -> object:
        """JSON cannot hold a data-block. A real pointer follows renaming, and keeps the user's world in the file."""
        if not isinstance(value, ID):
            return value
        if self._owner.get(self._references) is None:
            self._owner[self._references] = {}
        key = f"{side} {path}"
        self._owner[self._references][key] = value
        return {"reference": key}

    def _decode(self, value: object) -> object:
        return self._owner.get(self._references, {}).get(value["reference"]) if isinstance(value, dict) else value
