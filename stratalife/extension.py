"""What Blender gets when the extension is enabled: the interface and the command line."""

from typing import Any

import bpy

from . import cli, ui

_commands: list[Any] = []


def register() -> None:
    ui.register()
    _commands.append(bpy.utils.register_cli_command("stratalife", cli.main))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    ui.unregister()
