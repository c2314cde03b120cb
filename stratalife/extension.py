"""Registers the interface and the command line when Blender enables the extension."""

from pathlib import Path

import bpy

from . import cli, ui
from .recipe.presets.folders import extension_folders
from .ui.session import SESSION


def register() -> None:
    ui.register()
    # This module is bl_ext.<repository>.stratalife.stratalife.extension, and Blender wants the first three parts.
    package = __name__.rsplit(".", 2)[0]
    # Blender keeps the user folder when the extension is upgraded.
    extension_folders.append(Path(bpy.utils.extension_path_user(package), "presets"))
    SESSION.cleanup.callback(extension_folders.clear)
    command = bpy.utils.register_cli_command("stratalife", cli.main)
    SESSION.cleanup.callback(bpy.utils.unregister_cli_command, command)


def unregister() -> None:
    ui.unregister()
