"""Finding and reading presets: the built-in ones and the user's own."""

import os
import re
import string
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

MAX_FILE_BYTES = 64 * 2**20

_USES = {
    **dict.fromkeys(["story", "explainer", "in-and-out", "title", "assemble", "loop", "footprints"], "Motion"),
    **dict.fromkeys(["overgrow", "roots", "lava", "frost"], "Overgrow"),
    **dict.fromkeys(["sculpture", "tower"], "3D Print"),
}


class Preset(NamedTuple):
    name: str
    recipe: Recipe
    path: Path

    @property
    def built_in(self) -> bool:
        return self.path.parent == get_built_in_folder()

    @property
    def title(self) -> str:
        """Its name for people to read."""
        return (
            re.sub(r"(?<=\d)d", "D", string.capwords(self.name, "-")).replace("-", " ") if self.built_in else self.name
        )

    @property
    def group(self) -> str:
        """What the picker lists it under: its use if it has a particular one, and otherwise its world."""
        return _USES.get(self.name, self.recipe.world.kind.title()) if self.built_in else "Yours"

    @property
    def thumbnail(self) -> Path:
        """The path of its picture, which may not exist."""
        return self.path.with_suffix(".jpg" if self.built_in else ".png")


class Catalog(NamedTuple):
    """All presets, built-in and the user's, by name."""

    presets: dict[str, Preset]
    problems: list[str]
    """What is wrong with each file that could not be read."""

    def find(self, name: str) -> Preset:
        """Return the preset of that name, or raise an error that suggests the nearest name."""
        if normalize_name(name) not in self.presets:
            hint = f" One preset could not be read. {self.problems[0]}" if self.problems else ""
            raise StratalifeError(f"{make_unknown_name_error('preset', name, self.presets)}{hint}")
        return self.presets[normalize_name(name)]


def normalize_name(name: str) -> str:
    """Return a name with its spaces and Unicode form made regular, so that names that look the same are equal."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def list_built_in_files() -> dict[str, Path]:
    """Return the built-in presets' files by name, with each world's default preset first."""
    paths = {path.stem: path for path in sorted(get_built_in_folder().glob("*.toml"))}
    default_names = [world_type.default_preset for world_type in WORLD_TYPES.values()]
    return {name: paths[name] for name in [*default_names, *paths]}


def list_user_files() -> list[Path]:
    paths = (path for folder in get_user_folders() for path in sorted(folder.glob("*.[Tt][Oo][Mm][Ll]")))
    return [path for path in paths if not path.name.startswith(".")]


def read_preset(path: Path) -> Preset:
    """Read a preset's file. If it holds no name, the preset is named after the file."""
    text = decode_text(read_bytes(path, MAX_FILE_BYTES))
    with prefix_errors(path):
        name, recipe = read_named_recipe(text)
    return Preset(normalize_name(name) or normalize_name(path.stem), recipe, path)


def read_catalog() -> Catalog:
    """Read every preset. A file that cannot be read is listed in `problems` and skipped."""
    catalog = Catalog({}, [])
    for path in [*list_built_in_files().values(), *list_user_files()]:
        try:
            preset = read_preset(path)
        except StratalifeError as error:
            catalog.problems.append(str(error))
            continue
        # Each version of Blender has its own copy of the folder, so names repeat. Equal copies are listed once, and
        # one that differs gets a numbered name.
        if preset.name not in catalog.presets or catalog.presets[preset.name].recipe != preset.recipe:
            name = find_free_name(preset.name, catalog)
            catalog.presets[name] = preset._replace(name=name)
    return catalog


def find_free_name(name: str, catalog: Catalog) -> str:
    """Return the name if no preset has it, or else the first free one of "name (2)", "name (3)" and so on."""
    numbered_names = (f"{name} ({number})" for number in range(2, len(catalog.presets) + 3))
    return next(candidate for candidate in (name, *numbered_names) if candidate not in catalog.presets)


def load_recipe(source: str = DEFAULT_PRESET) -> Recipe:
    """Return the recipe of the built-in preset, the file or the user's preset of that name, tried in that order."""
    return read_preset(find_recipe_file(source)).recipe


def find_recipe_file(source: str) -> Path:
    """Return the file that `load_recipe` reads, which may not exist."""
    path = list_built_in_files().get(source, Path(source))
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises an error for some names, such as very long ones)
        return path

    catalog = read_catalog()
    looks_like_path = path.name != source or bool(path.suffix)
    if looks_like_path and normalize_name(source) not in catalog.presets:
        # Reading it reports why it cannot be read, which helps more than the nearest preset's name.
        return path
    return catalog.find(source).path
