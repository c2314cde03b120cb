"""Ours and theirs: what Stratalife made or set in a file, and what is the user's.

All that we make bears a mark, and all that we set is in a ledger with the value that we gave it. We change or remove
only what is marked or recorded and still has that value. Anything else is the user's, and changes only when they ask.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import bpy
from bpy.types import ID, Object

from . import compat
from .untyped import get_animation_data

_ROLE = "stratalife_role"
_LEDGER = "stratalife_ledger"
_NOTES = "stratalife_own_notes"
_MISSING = object()

Data = TypeVar("Data", bound=ID)


def claim(data: Data, role: str) -> Data:
    """Mark a data-block as made by us, for a purpose such as "film camera"."""
    data[_ROLE] = role
    return data


def hand_over(data: ID) -> None:
    """Hand a data-block over to the user, for good."""
    for name in list(data.keys()):
        if name in (_ROLE, _NOTES) or name.startswith(_LEDGER):
            del data[name]


def get_role(data: ID | None) -> str | None:
    role: str | None = data.get(_ROLE) if data is not None else None
    return role


def find_claimed(candidates: Iterable[Data], role: str) -> list[Data]:
    """Return those that we made for a purpose, and can change."""
    return [data for data in candidates if get_role(data) == role and is_editable(data)]


def remove_if_unused(owner: Object) -> None:
    """Remove a hidden object of ours with its data, unless something else still reads it."""
    if not bpy.data.user_map(subset=[owner])[owner]:
        materials = [each for each in getattr(owner.data, "materials", ()) if get_role(each) and each.users == 1]
        bpy.data.batch_remove([owner, owner.data, *materials])


def is_editable(data: ID) -> bool:
    """Linked data cannot be changed, and much of a library override is reset when the file is opened."""
    return data.library is None and data.override_library is None


def resolve_path(owner: ID, path: str) -> tuple[Any, str]:
    """Return the struct that a data path leads to, and the name of its property."""
    parent, _, name = path.rpartition(".")
    return (owner.path_resolve(parent) if parent else owner), name


def name_driver_note(path: str) -> str:
    """Return the name of the note which says that the drivers on a property are ours."""
    return f"driver of {path}"


class Notes:
    """Plain values that we keep on a data-block, by name. A missing one is None, and None removes one."""

    def __init__(self, owner: ID) -> None:
        self._owner = owner

    def __getitem__(self, name: str) -> Any:
        return json.loads(self._owner.get(_NOTES, "{}")).get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        notes = json.loads(self._owner.pop(_NOTES, "{}")) | {name: value}
        if kept := {name: value for name, value in notes.items() if value is not None}:
            self._owner[_NOTES] = json.dumps(kept)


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
        """Whether the user has animated the property, or chosen a value that is neither ours nor Blender's first.

        Without `factory_values`, Blender starts with the property's default.
        """
        if Notes(self._owner)[name_driver_note(path)]:
            return False
        animation = get_animation_data(self._owner)
        curves = [*compat.get_fcurves(self._owner), *(animation.drivers if animation else [])]
        if any(curve.data_path == path for curve in curves):
            return True
        if path in self._read():
            return not self.is_ours(path)
        return self._get(path) not in (factory_values or [self._get_default(path)])

    def has_theirs(self, *paths: str) -> bool:
        return any(map(self.is_theirs, paths))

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

    def write_free_values(self, values: Mapping[str, Any]) -> None:
        """Set those of some properties, given by path, that are not the user's."""
        for path, value in values.items():
            self.write_unless_theirs(path, value)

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
        """Enter the state in which we left something that is more than one property, such as an animation curve."""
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

    def _get(self, path: str) -> object:
        try:
            value = getattr(*resolve_path(self._owner, path))
        except (ValueError, AttributeError):
            # The user has deleted a node or switched an add-on off, or this is another version of Blender.
            return _MISSING
        return list(value) if hasattr(value, "__len__") and not isinstance(value, str | ID) else value

    def _set(self, path: str, value: object) -> None:
        setattr(*resolve_path(self._owner, path), value)

    def _get_default(self, path: str) -> object:
        parent, name = resolve_path(self._owner, path)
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
