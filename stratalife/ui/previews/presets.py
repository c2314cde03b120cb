"""The presets as a picker with thumbnails."""

import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Context

from ...recipe.presets.catalog import Catalog, Preset, list_user_files, read_catalog
from ...recipe.worlds.registry import WORLD_TYPES
from ..properties import get_properties
from ..worlds.registry import INTERFACES
from .icons import load_icon

_EnumItem = tuple[str, str, str, int | str, int]
_FileStamps = tuple[tuple[Path, int, int], ...]


class _Picker(NamedTuple):
    catalog: Catalog
    items: list[_EnumItem]
    groups: list[_EnumItem]


def get_catalog() -> Catalog:
    """Return the catalog of presets, which is read again only when one of the user's files has changed."""
    return load_preset_picker(_read_file_stamps()).catalog


def list_preset_items() -> list[_EnumItem]:
    """Return the picker's enum items."""
    return load_preset_picker(_read_file_stamps()).items


def list_group_items() -> list[_EnumItem]:
    return load_preset_picker(_read_file_stamps()).groups


def list_items_in_group(group: str) -> list[_EnumItem]:
    presets = get_catalog().presets
    return [item for item in list_preset_items() if presets[item[0]].group == group]


def get_chosen_preset(context: Context, name: str = "") -> Preset:
    """Return the preset of that name, or else the one in the picker, or else the first."""
    catalog = get_catalog()
    return catalog.find(name or get_properties(context.window_manager).preset or next(iter(catalog.presets)))


def make_preset_property() -> Any:
    """Return an operator property for the name that `get_chosen_preset` takes."""
    return bpy.props.StringProperty(
        name="Preset", description="A preset's name. If empty, the one in the picker", options={"SKIP_SAVE", "HIDDEN"}
    )


@lru_cache(maxsize=2)
def load_preset_picker(file_stamps: _FileStamps) -> _Picker:
    """Read the catalog and make its enum items. `file_stamps` is only the cache's key.

    Blender needs Python to keep the items' strings alive, which the cache does.
    """
    catalog = read_catalog()
    items = []
    for index, (name, preset) in enumerate(catalog.presets.items()):
        # Blender stores the choice as a number. One made from the name stays valid as presets come and go.
        # The first preset has 0, which makes it the default.
        number = 0 if index == 0 else zlib.crc32(name.encode()) % 2**24
        items.append((name, preset.title, preset.recipe.description, _load_preset_icon(preset), number))
    worlds = [key.title() for key in WORLD_TYPES]
    groups = dict.fromkeys([*worlds, *(preset.group for preset in catalog.presets.values())])
    return _Picker(catalog, items, [(group, group, "", "NONE", index) for index, group in enumerate(groups)])


def _read_file_stamps() -> _FileStamps:
    """Return the path, modification time and size of each of the user's preset files and thumbnails."""
    paths = [path for file in list_user_files() for path in (file, file.with_suffix(".png")) if path.exists()]
    return tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths)


def _load_preset_icon(preset: Preset) -> int | str:
    """Return the icon id of the preset's thumbnail, or the name of its world's icon if it has no thumbnail."""
    return load_icon(preset.thumbnail) if preset.thumbnail.is_file() else INTERFACES[preset.recipe.world.kind].icon
