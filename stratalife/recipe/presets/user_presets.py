"""Writing the user's presets. Each write is all or nothing, and the user's own picture beside one is left alone."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from ...errors import StratalifeError
from ...files import check_writable, is_read_only, make_folder, read_bytes, remove_file, write_bytes, write_text
from ...formats.png import is_encoded_png
from ...formats.text import decode_text
from ..fonts import keep_font_by_name, replace_fonts
from ..schema.recipe import Recipe, get_setting, list_settings
from ..schema.toml import read_named_recipe, write_recipe
from .catalog import MAX_FILE_BYTES, Preset, normalize_name, read_catalog
from .folders import get_user_folders

THUMBNAIL_PIXELS = 128
_NAME_ENTRY = re.compile(r"""(?m)^[ \t]*name[ \t]*=[ \t]*("(\\.|[^"\\\n])*"|'[^'\n]*')""")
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


def write_preset_file(path: Path, name: str, recipe: Recipe) -> Recipe:
    """Write a preset that holds none of the user's paths, and return its recipe."""
    recipe = replace_fonts(recipe, keep_font_by_name)
    write_text(path, format_preset(name, recipe))
    return recipe


def save_preset(name: str, recipe: Recipe, thumbnail: bytes | None = None, replace: bool = False) -> Preset:
    """Save a user's preset, with the bytes of a PNG thumbnail. A name in use is refused unless `replace` is set."""
    name = normalize_name(name)
    replaced = _find_preset_to_replace(name, replace)
    preset = Preset(name, recipe, replaced.path if replaced else _find_free_path(get_user_folders()[0], name))
    make_folder(preset.path.parent)
    preset = preset._replace(recipe=write_preset_file(preset.path, name, recipe))
    if not _is_users_picture(preset.thumbnail):
        if thumbnail is None:
            remove_file(preset.thumbnail)
        else:
            write_bytes(preset.thumbnail, thumbnail)
    return preset


def rename_preset(name: str, new_name: str, replace: bool = False) -> Preset:
    """Change the name in a preset's file, and nothing else in it. A file that the user named keeps its own name."""
    old = find_user_preset(name)
    new = old._replace(name=normalize_name(new_name))
    if new == old:
        return old
    if replaced := _find_preset_to_replace(new.name, replace):
        check_writable(replaced.path)
    write_text(old.path, _format_renamed(old, new.name))
    if replaced:
        _remove_files(replaced)

    if old.path.stem.rstrip("+") == _make_stem(old.name) and not _is_users_picture(old.thumbnail):
        # The preset is renamed already, and works under either file name.
        with suppress(OSError):
            new = new._replace(path=old.path.rename(_find_free_path(old.path.parent, new.name)))
            old.thumbnail.rename(new.thumbnail)
    return new


def delete_preset(name: str) -> None:
    _remove_files(find_user_preset(name))


def find_user_preset(name: str) -> Preset:
    """Return the user's preset of that name. A built-in preset is refused."""
    preset = read_catalog().find(name)
    _check_not_built_in(preset)
    return preset


def _find_preset_to_replace(name: str, replace: bool) -> Preset | None:
    """Check that a preset may be given a name, and return the one that has it now."""
    if not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise StratalifeError(f"A preset needs a name, of at most {_MAX_NAME_LENGTH} letters.")
    if existing := read_catalog().presets.get(name):
        _check_not_built_in(existing)
        if not replace:
            raise NameTakenError(f"There is already a preset named {name!r}.")
    return existing


def _find_free_path(folder: Path, name: str) -> Path:
    """Return a path for a preset's file, such that neither it nor its thumbnail's is in use."""
    stem = _make_stem(name)
    while any(os.path.lexists(folder / f"{stem}{suffix}") for suffix in (".toml", ".png")):
        stem += "+"
    return folder / f"{stem}.toml"


def _make_stem(name: str) -> str:
    # The preset's name is stored inside the file, so the file name only has to be safe on every system.
    words = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "preset"
    return f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _format_renamed(preset: Preset, name: str) -> str:
    """Return the text of a preset's file under another name, with its comments and layout as they are."""
    text = decode_text(read_bytes(preset.path, MAX_FILE_BYTES))
    _format_entry, name_entry = write_recipe(Recipe(), [], name).splitlines()
    # The first entry called "name" may be the look's, so each way is tried by reading it.
    for renamed in (_NAME_ENTRY.sub(lambda _: name_entry, text, count=1), f"{name_entry}\n{text}"):
        with suppress(StratalifeError):
            if read_named_recipe(renamed) == (name, preset.recipe):
                return renamed
    raise StratalifeError(f"Cannot find the line that names the preset in {preset.path}. Change the name there.")


def _remove_files(preset: Preset) -> None:
    remove_file(preset.path)
    if not _is_users_picture(preset.thumbnail):
        remove_file(preset.thumbnail)


def _is_users_picture(path: Path) -> bool:
    """Return whether anything is at the path other than a thumbnail as Stratalife wrote it."""
    with suppress(StratalifeError):
        if path.is_file() and not (path.is_symlink() or is_read_only(path)):
            return not is_encoded_png(read_bytes(path, MAX_FILE_BYTES), THUMBNAIL_PIXELS, THUMBNAIL_PIXELS)
    return os.path.lexists(path)


def _check_not_built_in(preset: Preset) -> None:
    if preset.built_in:
        raise StratalifeError(
            f"{preset.name!r} is a built-in preset, and those are read-only. Save under another name."
        )
