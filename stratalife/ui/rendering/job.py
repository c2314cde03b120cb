"""Running the command line in a second Blender, so that this one stays free to work in."""

import atexit
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ...errors import StratalifeError
from ...files import report_os_errors
from ...scene.blender.second_blender import get_blender_program
from ...scene.output.devices import make_cards_environment
from ...scratch_folders import make_unique_folder

_PACKAGE = __name__.rsplit(".", 3)[0]
_PACKAGE_FOLDER = Path(__file__).parents[2]
_SCRIPT = _PACKAGE_FOLDER / "cli" / "standalone.py"


class RenderJob:
    """One command, started at once. It is followed through the reports that cli/reports.py describes."""

    def __init__(self, verb: str, scene: Path, output: Path, *flags: str) -> None:
        self.scene = scene
        self.output = output
        self.warnings: list[str] = []
        with report_os_errors("Cannot write a temporary file"):
            self._folder = make_unique_folder(Path(tempfile.gettempdir()))
        self._report_path = self._folder / "reports.jsonl"
        self.log_path = self._folder / "blender.log"
        self._bytes_read = 0
        self._latest_reports: dict[str, dict[str, Any]] = {}

        command, environment = _make_launcher()
        try:
            self._report_path.touch()
            with self.log_path.open("wb") as log:
                self._process = subprocess.Popen(
                    [*command, verb, str(scene), "-o", str(output), *flags],
                    env=environment | {"STRATALIFE_REPORT_FILE": str(self._report_path)},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
        except OSError as error:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise StratalifeError(f"Cannot start a second Blender from {command[0]}: {error.strerror}.") from None
        atexit.register(self.stop)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def progress(self) -> tuple[float, str]:
        """The share that is done, and the time left in words."""
        self._read_new_reports()
        report = self._latest_reports.get("progress")
        return (report["share"], report["time_left"]) if report else (0, "Starting")

    def finish(self) -> None:
        """Wait for the command to end, and raise an error unless it succeeded. After a crash, its log is kept."""
        status = self._process.wait()
        self._read_new_reports()
        error = self._latest_reports.get("error")
        # Blender exits with status 0 even when its script raises an exception, so that alone is no proof of success.
        if not error and (status != 0 or "success" not in self._latest_reports):
            atexit.unregister(self.stop)
            raise StratalifeError(
                f"The rendering Blender stopped with status {status} before it was done. Its log is {self.log_path}"
            )
        self.stop()
        if error:
            raise StratalifeError(error["message"])

    def stop(self) -> None:
        """Kill the second Blender if it is still running, and delete its reports and its log."""
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)
        atexit.unregister(self.stop)

    def _read_new_reports(self) -> None:
        """Read the lines added since the last call. Keep every warning, and the latest report of each event."""
        with suppress(FileNotFoundError), self._report_path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                if not line.endswith(b"\n"):
                    break  # The second Blender is still writing this line.
                report = json.loads(line)
                self._latest_reports[report["event"]] = report
                self._bytes_read += len(line)
                if report["event"] == "warning" and report["message"] not in self.warnings:
                    self.warnings.append(report["message"])


def _make_launcher() -> tuple[list[str], dict[str, str]]:
    """Return the start of the command, and the environment in which it imports Stratalife as this Blender did."""
    environment = {**os.environ, **make_cards_environment(), "STRATALIFE_PACKAGE": _PACKAGE}
    command = [get_blender_program(), "-b"]
    if not _PACKAGE.startswith("bl_ext."):
        root = _PACKAGE_FOLDER.parents[_PACKAGE.count(".")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")]))
        if bpy.app.binary_path:
            command.append("--python-use-system-env")
    return [*command, "-P", str(_SCRIPT), "--"], environment
