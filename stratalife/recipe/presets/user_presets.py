"""Writing the user's presets. Each write is all or nothing."""

import hashlib
import re
from pathlib import Path

from ...errors import StratalifeError
from ...files import make_folder, remove_file, replace_atomically, write_text
from ..schema.recipe import Recipe, get_setting, list_settings
from ..schema.toml import write_recipe
from .catalog import Preset, normalize_name, read_catalog
from .folders import get_user_folders

_LONGEST_NAME = 200


class NameTakenError(StratalifeError):
    """The name is a preset's that could be replaced, if the user agrees."""


def format_preset(name: str, recipe: Recipe) -> str:
    """Short: only what differs from the defaults and from its look."""
    plain = Recipe().updated({"look.name": recipe.look.name})
    always = [
        get_setting("world.kind"),
        get_setting("run.seed"),
        *[get_setting("look.name")] * (recipe.look.name != "glow"),
    ]
    written = {*recipe.differences(plain), *always}
    return write_recipe(recipe, [each for each in list_settings(recipe.world.kind) if each in written], name)


def save_preset(name: str, recipe: Recipe, thumbnail: bytes | None = None, replace: bool = False) -> Preset:
    name, path = _place(name, replace)
    preset = Preset(name, recipe, path)
    make_folder(path.parent)
    write_text(path, format_preset(name, recipe))
    if thumbnail is None:
        remove_file(preset.thumbnail)
    else:
        with replace_atomically(preset.thumbnail) as partial:
            partial.write_bytes(thumbnail)
    return preset


def rename_preset(name: str, new_name: str, replace: bool = False) -> Preset:
    old = find_user_preset(name)
    if normalize_name(new_name) == old.name:
        return old
    thumbnail = old.thumbnail.read_bytes() if old.thumbnail.is_file() else None
    new = save_preset(new_name, old.recipe, thumbnail, replace)
    remove_file(old.path)
    remove_file(old.thumbnail)
    return new


def delete_preset(name: str) -> None:
    preset = find_user_preset(name)
    remove_file(preset.path)
    remove_file(preset.thumbnail)


def find_user_preset(name: str) -> Preset:
    return _writable(read_catalog().find(name))


def _place(name: str, replace: bool) -> tuple[str, Path]:
    """The tidied name, and the file for it."""
    name = normalize_name(name)
    if not 0 < len(name) <= _LONGEST_NAME:
        raise StratalifeError(f"A preset needs a name, of at most {_LONGEST_NAME} letters.")
    if existing := read_catalog().presets.get(name):
        _writable(existing)
        if not replace:
            raise NameTakenError(f"There is already a preset named {name!r}.")
        return name, existing.path
    # The name is in the file. The file's own name only has to be safe on every system, and free.
    words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "preset"
    stem = f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    while (path := get_user_folders()[0] / f"{stem}.toml").exists():
        stem += "+"
    return name, path


def _writable(preset: Preset) -> Preset:
    if preset.built_in:
        raise StratalifeError(
            f"{preset.name!r} is a built-in preset, and those are read-only. Save under another name."
        )
    return preset
