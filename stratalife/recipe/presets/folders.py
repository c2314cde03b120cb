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
    """The user's presets are read from all of these, and saved in the first."""
    if chosen := os.environ.get("STRATALIFE_PRESETS"):
        return [Path(chosen)]
    if SESSION.presets_folder:
        return [SESSION.presets_folder]
    return [*_blender_folders(), _settings_folder("stratalife") / "presets"]


def _blender_folders() -> list[Path]:
    """The extension's user folder in each Blender that has one, the newest first. No Blender is started to ask."""
    blender = {"win32": "Blender Foundation/Blender", "darwin": "Blender"}.get(sys.platform, "blender")
    roots = [version / "extensions" for version in sorted(_settings_folder(blender).glob("[0-9]*"), reverse=True)]
    if resources := os.environ.get("BLENDER_USER_RESOURCES"):
        roots = [Path(resources, "extensions")]
    if extensions := os.environ.get("BLENDER_USER_EXTENSIONS"):
        roots = [Path(extensions)]
    return [folder for root in roots for folder in sorted(root.glob(".user/*/stratalife/presets"))]


def _settings_folder(program: str) -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / program
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".config", program)
