"""The presets as a picker with thumbnails."""

import zlib
from functools import lru_cache
from typing import Any

import bpy

from ..recipe.presets import Preset, Shelf, read_shelf, user_files
from .icons import icon_of_file

_WORLD_ICONS = {"sphere": "MESH_UVSPHERE", "plane": "MESH_GRID", "volume": "MESH_CUBE"}


def shelf() -> Shelf:
    """Read again only when a file has changed."""
    return browser(_stamp())[0]


def preset_items() -> list[tuple[Any, ...]]:
    return browser(_stamp())[1]


def _stamp() -> tuple[Any, ...]:
    files = [each for path in user_files() for each in (path, path.with_suffix(".png")) if each.exists()]
    return tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in files)


@lru_cache(maxsize=2)
def browser(stamp: tuple[Any, ...]) -> tuple[Shelf, list[tuple[Any, ...]]]:
    """Blender needs Python to keep a picker's strings alive, which the cache does."""
    found = read_shelf()
    # Numbers that follow from the name keep the choice as presets come and go. The first is the default.
    numbers = [0, *(zlib.crc32(name.encode()) % 2**24 for name in list(found.presets)[1:])]
    items = [
        (name, name, preset.recipe.description, _icon(preset), number)
        for number, (name, preset) in zip(numbers, found.presets.items(), strict=True)
    ]
    return found, items


def _icon(preset: Preset) -> int | str:
    return icon_of_file(preset.thumbnail) if preset.thumbnail.is_file() else _WORLD_ICONS[preset.recipe.world.kind]


def chosen_preset(context: Any, name: str = "") -> Preset:
    """The preset of that name, or else the one in the picker."""
    return shelf().find(name or context.window_manager.stratalife.preset or next(iter(shelf().presets)))


def preset_property() -> Any:
    """For an operator: the name that `chosen_preset` takes."""
    return bpy.props.StringProperty(
        name="Preset", description="A preset's name. If empty, the one in the picker", options={"SKIP_SAVE", "HIDDEN"}
    )
