"""Finding and reading presets: the built-in ones and the user's own."""

import os
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ..errors import StratalifeError, naming
from ..files import read_bytes
from ..formats.text import decode
from .folders import built_in_folder, user_folders
from .kinds import unknown
from .schema import Recipe
from .toml import read_named

PLAIN = {"sphere": "stratasphere", "plane": "life-2d", "volume": "life-3d"}
"""The preset that each world starts from."""

DEFAULT = PLAIN["sphere"]

_MOST_BYTES = 64 * 2**20


class Preset(NamedTuple):
    name: str
    recipe: Recipe
    path: Path

    @property
    def built_in(self) -> bool:
        return self.path.parent == built_in_folder()

    @property
    def thumbnail(self) -> Path:
        """It may not exist."""
        return self.path.with_suffix(".jpg" if self.built_in else ".png")


class Shelf(NamedTuple):
    presets: dict[str, Preset]
    problems: list[str]
    """What is wrong with each file that could not be read."""

    def find(self, name: str) -> Preset:
        if tidy_name(name) not in self.presets:
            hint = "".join(f" One preset could not be read. {problem}" for problem in self.problems[:1])
            raise StratalifeError(f"{unknown('preset', name, self.presets)}{hint}")
        return self.presets[tidy_name(name)]


def tidy_name(name: str) -> str:
    """Names that look the same are the same."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def preset_files() -> dict[str, Path]:
    """The built-in ones, with each world's plain one first."""
    found = {path.stem: path for path in sorted(built_in_folder().glob("*.toml"))}
    return {name: found[name] for name in [*PLAIN.values(), *found]}


def read_preset(path: Path) -> Preset:
    """A file that does not give its name goes by the file's."""
    text = decode(read_bytes(path, _MOST_BYTES))
    with naming(path):
        name, recipe = read_named(text)
    return Preset(tidy_name(name) or tidy_name(path.stem), recipe, path)


def read_shelf() -> Shelf:
    shelf = Shelf({}, [])
    for path in [*preset_files().values(), *user_files()]:
        try:
            preset = read_preset(path)
        except StratalifeError as error:
            shelf.problems.append(str(error))
            continue
        # Blender's versions each have a copy of the folder. Files that differ must not hide each other.
        if preset.name not in shelf.presets or shelf.presets[preset.name].recipe != preset.recipe:
            name = free_name(preset.name, shelf)
            shelf.presets[name] = preset._replace(name=name)
    return shelf


def user_files() -> list[Path]:
    found = (path for folder in user_folders() for path in sorted(folder.glob("*.[Tt][Oo][Mm][Ll]")))
    return [path for path in found if not path.name.startswith(".")]


def free_name(name: str, shelf: Shelf) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(shelf.presets) + 3))
    return next(each for each in (name, *numbered) if each not in shelf.presets)


def load_recipe(source: str = DEFAULT) -> Recipe:
    """The built-in preset of that name, or else the recipe in that file, or else the user's preset of that name."""
    path = preset_files().get(source, Path(source))
    if os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it takes any name)
        return read_preset(path).recipe
    shelf = read_shelf()
    meant_a_file = tidy_name(source) not in shelf.presets and (path.name != source or path.suffix)
    return (read_preset(path) if meant_a_file else shelf.find(source)).recipe
