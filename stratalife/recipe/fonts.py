"""Fonts by name. A preset is for sharing, so it names its fonts' files without the folders that they were in."""

import filecmp
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path, PureWindowsPath

from ..file_names import make_numbered_name
from ..files import make_folder, read_bytes, write_bytes
from .presets.folders import get_user_folders
from .schema.recipe import Recipe
from .starts.lettering import replace_start_font

_MAX_FONT_BYTES = 2**28
_SYSTEM_FOLDERS = [
    *("~/.local/share/fonts", "~/.fonts", "/usr/local/share/fonts", "/usr/share/fonts"),
    *("~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"),
    *("%LOCALAPPDATA%/Microsoft/Windows/Fonts", "%WINDIR%/Fonts"),
]


def find_font_file(font: str) -> Path:
    """Return a font's path. A name alone is looked for beside the user's presets, and among the installed fonts."""
    path = Path(font)
    return path if path.name != font or os.path.lexists(path) else _find_by_name(font) or path


def replace_fonts(recipe: Recipe, convert: Callable[[str], str]) -> Recipe:
    """Return the recipe with another way to write each of its fonts. A text start keeps its letters."""
    if recipe.start.font:
        recipe = replace_start_font(recipe, convert(recipe.start.font))
    return recipe.updated({"film.font": convert(recipe.film.font)}) if recipe.film.font else recipe


def keep_font_by_name(font: str) -> str:
    """Return a name by which this user finds the font again. One that is not installed is copied beside the presets."""
    path = Path(font)
    # This splits at both kinds of slash, for a recipe from any system.
    name = PureWindowsPath(font.removeprefix("//")).name
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return name
    for number in count(2):
        found = _find_by_name(name)
        if found is None or filecmp.cmp(found, path, shallow=False):
            break
        name = make_numbered_name(path.name, number)
    if found is None:
        folder = get_user_folders()[0] / "fonts"
        make_folder(folder)
        write_bytes(folder / name, read_bytes(path, _MAX_FONT_BYTES))
    return name


def _find_by_name(name: str) -> Path | None:
    folders = [folder / "fonts" for folder in get_user_folders()]
    folders += [Path(os.path.expandvars(folder)).expanduser() for folder in _SYSTEM_FOLDERS]
    found = (Path(parent, name) for folder in folders for parent, _, names in os.walk(folder) if name in names)
    return next(found, None)
