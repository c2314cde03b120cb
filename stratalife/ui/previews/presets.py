"""The presets as a picker with thumbnails."""

import zlib
from functools import lru_cache
from typing import Any

import bpy

from ...recipe.presets.catalog import Catalog, Preset, list_user_files, read_catalog
from ...recipe.worlds.registry import get_world_type
from .icons import load_icon


def get_catalog() -> Catalog:
    """Read again only when a file has changed."""
    return browser(_stamp())[0]


def list_preset_items() -> list[tuple[Any, ...]]:
    return browser(_stamp())[1]


def _stamp() -> tuple[Any, ...]:
    files = [each for path in list_user_files() for each in (path, path.with_suffix(".png")) if each.exists()]
    return tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in files)


@lru_cache(maxsize=2)
def browser(stamp: tuple[Any, ...]) -> tuple[Catalog, list[tuple[Any, ...]]]:
    """Blender needs Python to keep a picker's strings alive, which the cache does."""
    found = read_catalog()
    # Numbers that follow from the name keep the choice as presets come and go. The first is the default.
    numbers = [0, *(zlib.crc32(name.encode()) % 2**24 for name in list(found.presets)[1:])]
    items = [
        (name, name, preset.recipe.description, _icon(preset), number)
        for number, (name, preset) in zip(numbers, found.presets.items(), strict=True)
    ]
    return found, items


def _icon(preset: Preset) -> int | str:
    return load_icon(preset.thumbnail) if preset.thumbnail.is_file() else get_world_type(preset.recipe).icon


def get_chosen_preset(context: Any, name: str = "") -> Preset:
    """The preset of that name, or else the one in the picker."""
    return get_catalog().find(name or context.window_manager.stratalife.preset or next(iter(get_catalog().presets)))


def preset_property() -> Any:
    """For an operator: the name that `get_chosen_preset` takes."""
    return bpy.props.StringProperty(
        name="Preset", description="A preset's name. If empty, the one in the picker", options={"SKIP_SAVE", "HIDDEN"}
    )
