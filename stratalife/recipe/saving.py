"""Writing the user's presets. Each write is all or nothing."""

import hashlib
import re
from pathlib import Path

from ..errors import StratalifeError
from ..files import make_folder, remove, replacing, write_text
from .folders import user_folders
from .presets import Preset, read_shelf, tidy_name
from .schema import Recipe, setting, settings_in
from .toml import write_recipe

_LONGEST_NAME = 200


class TakenError(StratalifeError):
    """The name is a preset's that could be replaced, if the user agrees."""


def preset_text(name: str, recipe: Recipe) -> str:
    """Short: only what differs from the defaults and from its look."""
    plain = Recipe().updated({"look.name": recipe.look.name})
    always = [setting("world.kind"), setting("run.seed"), *[setting("look.name")] * (recipe.look.name != "glow")]
    written = {*recipe.differences(plain), *always}
    return write_recipe(recipe, [each for each in settings_in(recipe.world.kind) if each in written], name)


def save_preset(name: str, recipe: Recipe, thumbnail: bytes | None = None, replace: bool = False) -> Preset:
    name, path = _place(name, replace)
    preset = Preset(name, recipe, path)
    make_folder(path.parent)
    write_text(path, preset_text(name, recipe))
    if thumbnail is None:
        remove(preset.thumbnail)
    else:
        with replacing(preset.thumbnail) as partial:
            partial.write_bytes(thumbnail)
    return preset


def rename_preset(name: str, new_name: str, replace: bool = False) -> Preset:
    old = own_preset(name)
    if tidy_name(new_name) == old.name:
        return old
    thumbnail = old.thumbnail.read_bytes() if old.thumbnail.is_file() else None
    new = save_preset(new_name, old.recipe, thumbnail, replace)
    remove(old.path)
    remove(old.thumbnail)
    return new


def delete_preset(name: str) -> None:
    preset = own_preset(name)
    remove(preset.path)
    remove(preset.thumbnail)


def own_preset(name: str) -> Preset:
    return _writable(read_shelf().find(name))


def _place(name: str, replace: bool) -> tuple[str, Path]:
    """The tidied name, and the file for it."""
    name = tidy_name(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise StratalifeError(f"A preset needs a name, of at most {_LONGEST_NAME} letters.")
    if existing := read_shelf().presets.get(name):
        _writable(existing)
        if not replace:
            raise TakenError(f"There is already a preset named {name!r}.")
        return name, existing.path
    # The name is in the file. The file's own name only has to be safe on every system, and free.
    words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "preset"
    stem = f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    while (path := user_folders()[0] / f"{stem}.toml").exists():
        stem += "+"
    return name, path


def _writable(preset: Preset) -> Preset:
    if preset.built_in:
        raise StratalifeError(
            f"{preset.name!r} is a built-in preset, and those are read-only. Save under another name."
        )
    return preset
