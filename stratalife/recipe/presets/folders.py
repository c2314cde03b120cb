"""Where presets are kept."""

import os
import sys
from pathlib import Path

from ...session import SESSION


def get_built_in_folder() -> Path:
    # The wheel has the presets inside the package; the extension and a checkout have them beside it.
    package = Path(__file__).parents[2]
    return package / "presets" if (package / "presets").is_dir() else package.parent / "presets"


def get_user_folders() -> list[Path]:
    """Return the folders that the user's presets are read from. New presets are saved in the first."""
    if override := os.environ.get("STRATALIFE_PRESETS"):
        return [Path(override)]
    if SESSION.presets_folder:
        return [SESSION.presets_folder]
    return [*_find_blender_folders(), _get_config_folder("stratalife") / "presets"]


def _find_blender_folders() -> list[Path]:
    """Return the extension's preset folder in each version of Blender, newest first, without starting Blender."""
    program = {"win32": "Blender Foundation/Blender", "darwin": "Blender"}.get(sys.platform, "blender")
    roots = [version / "extensions" for version in sorted(_get_config_folder(program).glob("[0-9]*"), reverse=True)]
    if resources := os.environ.get("BLENDER_USER_RESOURCES"):
        roots = [Path(resources, "extensions")]
    if extensions := os.environ.get("BLENDER_USER_EXTENSIONS"):
        roots = [Path(extensions)]
    return [folder for root in roots for folder in sorted(root.glob(".user/*/stratalife/presets"))]


def _get_config_folder(program: str) -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / program
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".config", program)
