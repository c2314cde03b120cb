"""Where presets are kept."""

import os
import shutil
import sys
from pathlib import Path

extension_folders: list[Path] = []
"""The extension's own folder for presets, while Stratalife runs as one."""


def get_built_in_folder() -> Path:
    # The wheel has the presets inside the package; the extension and a checkout have them beside it.
    package = Path(__file__).parents[2]
    return package / "presets" if (package / "presets").is_dir() else package.parent / "presets"


def get_user_folders() -> list[Path]:
    """Return the folders that the user's presets are read from. New presets are saved in the first."""
    if override := os.environ.get("STRATALIFE_PRESETS"):
        return [Path(override)]
    if extension_folders:
        return extension_folders[:]
    return [*_find_blender_folders(), _get_config_folder("stratalife") / "presets"]


def _find_blender_folders() -> list[Path]:
    """Return the extension's preset folder in each Blender, without starting one."""
    return [folder for root in _list_extension_roots() for folder in sorted(root.glob(".user/*/stratalife/presets"))]


def _list_extension_roots() -> list[Path]:
    """Return the folders where Blenders may keep extensions: a portable one's, then each version's, newest first."""
    if extensions := os.environ.get("BLENDER_USER_EXTENSIONS"):
        return [Path(extensions)]
    if resources := os.environ.get("BLENDER_USER_RESOURCES"):
        return [Path(resources, "extensions")]
    versions = [version for folder in _list_settings_folders() for version in folder.glob("[0-9]*")]
    versions.sort(key=lambda version: version.name, reverse=True)
    return [folder / "extensions" for folder in [*_list_portable_folders(), *versions]]


def _list_settings_folders() -> list[Path]:
    """Return where an ordinary Blender keeps a folder for each version, then where the Store's or Flatpak's does."""
    if sys.platform == "darwin":
        return [_get_config_folder("Blender")]
    if sys.platform == "win32":
        program = "Blender Foundation/Blender"
        packages = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local", "Packages")
        store_folders = packages.glob(f"BlenderFoundation.Blender*/LocalCache/Roaming/{program}")
        return [_get_config_folder(program), *sorted(store_folders)]
    return [_get_config_folder("blender"), Path.home() / ".var/app/org.blender.Blender/config/blender"]


def _list_portable_folders() -> list[Path]:
    """Return where the Blender on the PATH keeps its settings if it is portable. No other portable one can be found."""
    if not (executable := shutil.which("blender")):
        return []
    folder = Path(executable).resolve().parent
    return [(folder.parent / "Resources" if sys.platform == "darwin" else folder) / "portable"]


def _get_config_folder(program: str) -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / program
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".config", program)
