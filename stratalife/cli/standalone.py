"""Run the command line in a Blender that may not have the extension enabled: `blender -b -P standalone.py -- VERB`.

The environment variable STRATALIFE_PACKAGE is the name to import, such as bl_ext.user_default.stratalife.stratalife.
If STRATALIFE_REPORT_FILE names a file, the reports that reports.py describes go to it.
"""

import importlib
import os
import sys
from pathlib import Path
from typing import Any


def _ensure_repository(module: str) -> None:
    """Tell this Blender of the extension's repository, which is not in saved preferences if it was only just added."""
    import bpy

    preferences: Any = bpy.context.preferences
    repositories = preferences.extensions.repos
    repository = next((each for each in repositories if each.module == module), None)
    if repository is None:
        repository = repositories.new(name=module, module=module, custom_directory=str(Path(__file__).parents[3]))
    repository.enabled = True


if __name__ == "__main__":
    package = os.environ.get("STRATALIFE_PACKAGE", "stratalife")
    if package.startswith("bl_ext."):
        _ensure_repository(package.split(".")[1])
    cli = importlib.import_module(f"{package}.cli")

    with cli.send_reports_to(Path(os.environ.get("STRATALIFE_REPORT_FILE", os.devnull))):
        cli.run_and_exit(sys.argv[sys.argv.index("--") + 1 :])
