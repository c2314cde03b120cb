"""What Blender gets when the extension is enabled: the interface and the command line."""

from pathlib import Path

import bpy

from . import cli, ui
from .session import SESSION


def register() -> None:
    ui.register()
    # Blender keeps this folder when the extension is upgraded. The extension's own name is one level up.
    SESSION.presets_folder = Path(bpy.utils.extension_path_user(__name__.rsplit(".", 2)[0]), "presets")
    command = bpy.utils.register_cli_command("stratalife", cli.main)
    SESSION.cleanup.callback(bpy.utils.unregister_cli_command, command)


def unregister() -> None:
    ui.unregister()
