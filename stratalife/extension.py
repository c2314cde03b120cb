"""What Blender gets when the extension is enabled: the interface and the command line."""

from pathlib import Path
from typing import Any

import bpy

from . import cli, ui
from .recipe.folders import use_extension_folder

_commands: list[Any] = []


def register() -> None:
    ui.register()
    # Blender keeps this folder when the extension is upgraded. The extension's own name is one level up.
    use_extension_folder(Path(bpy.utils.extension_path_user(__name__.rsplit(".", 2)[0]), "presets"))
    _commands.append(bpy.utils.register_cli_command("stratalife", cli.main))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    ui.unregister()
    use_extension_folder(None)
