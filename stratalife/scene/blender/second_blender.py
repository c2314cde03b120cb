"""Calling a function in a second Blender, where it can be stopped at any time and cannot crash this one."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import bpy

from ...errors import StratalifeError
from ...tasks import Progress, Task

_SCRIPT = Path(__file__).with_name("second_blender_main.py")
_PACKAGE = __name__.rsplit(".", 3)[0]
_POLL_SECONDS = 0.02


class SecondBlenderError(StratalifeError):
    """The second Blender did not start, crashed, ran out of time, or raised an exception."""


def get_blender_program() -> str:
    """Blender as a Python module has no binary. Python accepts -b and -P, as Blender does."""
    return bpy.app.binary_path or sys.executable


def call_in_second_blender(
    function: Callable[..., None], *arguments: str | float, progress: Progress, seconds: float = 0
) -> Task[None]:
    """Return a task that waits for a module's function to end. It gets a factory's Blender with an empty scene.

    Closing the task stops the second Blender. It also stops by itself after `seconds`, unless that is 0.
    """
    call = json.dumps([function.__module__.removeprefix(_PACKAGE), function.__name__, arguments, seconds])
    options = ["--factory-startup", "--python-use-system-env", "--python-exit-code", "1"] if bpy.app.binary_path else []
    command = [get_blender_program(), "-b", *options, "-P", str(_SCRIPT)]
    # A Blender takes nothing from the user's own Python. Its module does, and may have been found in that way.
    variables = {name: value for name, value in os.environ.items() if not (options and name.startswith("PYTHON"))}
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_SCRIPT.parents[3]), variables.get("PYTHONPATH")]))
    try:
        process = subprocess.Popen(
            [*command, "--", call],
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise SecondBlenderError(f"Cannot start a second Blender from {command[0]}: {error.strerror}.") from None
    with process:
        try:
            while (errors := _wait_briefly(process)) is None:
                yield progress
        finally:
            process.kill()
    if process.returncode:
        raise SecondBlenderError(errors.strip().rpartition("\n")[2].strip() or f"status {process.returncode}")


def _wait_briefly(process: subprocess.Popen[bytes]) -> str | None:
    """Return what the process wrote to standard error, or None if it is still running."""
    try:
        return process.communicate(timeout=_POLL_SECONDS)[1].decode(errors="replace")
    except subprocess.TimeoutExpired:
        return None
