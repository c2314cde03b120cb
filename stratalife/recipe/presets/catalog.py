"""Finding and reading presets: the built-in ones and the user's own."""

import os
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ...errors import StratalifeError, prefix_errors
from ...files import read_bytes
from ...formats.text import decode_text
from ..schema.recipe import Recipe
from ..schema.toml import read_named_recipe
from ..schema.value_types import make_unknown_name_error
from ..worlds.registry import DEFAULT_WORLD, WORLD_TYPES
from .folders import get_built_in_folder, get_user_folders

DEFAULT_PRESET = DEFAULT_WORLD.default_preset

_MOST_BYTES = 64 * 2**20


class Preset(NamedTuple):
    name: str
    recipe: Recipe
    path: Path

    @property
    def built_in(self) -> bool:
        return self.path.parent == get_built_in_folder()

    @property
    def thumbnail(self) -> Path:
        """It may not exist."""
        return self.path.with_suffix(".jpg" if self.built_in else ".png")


class Catalog(NamedTuple):
    presets: dict[str, Preset]
    problems: list[str]
    """What is wrong with each file that could not be read."""

    def find(self, name: str) -> Preset:
        if normalize_name(name) not in self.presets:
            hint = "".join(f" One preset could not be read. {problem}" for problem in self.problems[:1])
            raise StratalifeError(f"{make_unknown_name_error('preset', name, self.presets)}{hint}")
        return self.presets[normalize_name(name)]


def normalize_name(name: str) -> str:
    """Names that look the same are the same."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def list_built_in_files() -> dict[str, Path]:
    """The built-in ones, with each world's plain one first."""
    found = {path.stem: path for path in sorted(get_built_in_folder().glob("*.toml"))}
    return {name: found[name] for name in [*(each.default_preset for each in WORLD_TYPES.values()), *found]}


def read_preset(path: Path) -> Preset:
    """A file that does not give its name goes by the file's."""
    text = decode_text(read_bytes(path, _MOST_BYTES))
    with prefix_errors(path):
        name, recipe = read_named_recipe(text)
    return Preset(normalize_name(name) or normalize_name(path.stem), recipe, path)


def read_catalog() -> Catalog:
    shelf = Catalog({}, [])
    for path in [*list_built_in_files().values(), *list_user_files()]:
        try:
            preset = read_preset(path)
        except StratalifeError as error:
            shelf.problems.append(str(error))
            continue
        # Blender's versions each have a copy of the folder. Files that differ must not hide each other.
        if preset.name not in shelf.presets or shelf.presets[preset.name].recipe != preset.recipe:
            name = find_free_name(preset.name, shelf)
            shelf.presets[name] = preset._replace(name=name)
    return shelf


def list_user_files() -> list[Path]:
    found = (path for folder in get_user_folders() for path in sorted(folder.glob("*.[Tt][Oo][Mm][Ll]")))
    return [path for path in found if not path.name.startswith(".")]


def find_free_name(name: str, shelf: Catalog) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(shelf.presets) + 3))
    return next(each for each in (name, *numbered) if each not in shelf.presets)


def load_recipe(source: str = DEFAULT_PRESET) -> Recipe:
    """The built-in preset of that name, or else the recipe in that file, or else the user's preset of that name."""
    path = list_built_in_files().get(source, Path(source))
    if os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it takes any name)
        return read_preset(path).recipe
    shelf = read_catalog()
    meant_a_file = normalize_name(source) not in shelf.presets and (path.name != source or path.suffix)
    return (read_preset(path) if meant_a_file else shelf.find(source)).recipe
