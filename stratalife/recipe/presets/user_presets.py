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

_MAX_NAME_LENGTH = 200


class NameTakenError(StratalifeError):
    """One of the user's presets already has this name. It can be replaced if the user agrees."""


def format_preset(name: str, recipe: Recipe) -> str:
    """Return a preset's TOML: the world, the seed, and the settings that differ from the defaults and its look."""
    look_defaults = Recipe().updated({"look.name": recipe.look.name})
    keys = {"world.kind", "run.seed", *(setting.key for setting in recipe.differences(look_defaults))}
    if recipe.look.name != get_setting("look.name").default:
        keys.add("look.name")
    return write_recipe(recipe, [setting for setting in list_settings(recipe.world.kind) if setting.key in keys], name)


def save_preset(name: str, recipe: Recipe, thumbnail: bytes | None = None, replace: bool = False) -> Preset:
    """Save a user's preset, with the bytes of a PNG thumbnail. A name in use is refused unless `replace` is set."""
    name = normalize_name(name)
    path = _choose_path(name, replace)
    preset = Preset(name, recipe, path)
    make_folder(path.parent)
    write_text(path, format_preset(name, recipe))
    if thumbnail is None:
        remove_file(preset.thumbnail)
    else:
        with replace_atomically(preset.thumbnail) as temporary_path:
            temporary_path.write_bytes(thumbnail)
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
    """Return the user's preset of that name. A built-in preset is refused."""
    preset = read_catalog().find(name)
    _check_writable(preset)
    return preset


def _choose_path(name: str, replace: bool) -> Path:
    """Check that a preset may be saved under a name, and return the file to save it in."""
    if not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise StratalifeError(f"A preset needs a name, of at most {_MAX_NAME_LENGTH} letters.")
    if existing := read_catalog().presets.get(name):
        _check_writable(existing)
        if not replace:
            raise NameTakenError(f"There is already a preset named {name!r}.")
        return existing.path

    # The preset's name is stored inside the file, so the file name only has to be unused and safe on every system.
    words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "preset"
    stem = f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    while (path := get_user_folders()[0] / f"{stem}.toml").exists():
        stem += "+"
    return path


def _check_writable(preset: Preset) -> None:
    if preset.built_in:
        raise StratalifeError(
            f"{preset.name!r} is a built-in preset, and those are read-only. Save under another name."
        )
