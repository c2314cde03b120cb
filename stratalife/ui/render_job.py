"""Running the command line in a second Blender, so that this one stays free to work in."""

import atexit
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy

from ..errors import StratalifeError

_SCRIPT = Path(__file__).parent.parent / "cli" / "standalone.py"


class RenderJob:
    """One command, started at once. It is followed through the reports that cli/reports.py describes."""

    def __init__(self, verb: str, scene: Path, output: Path, *flags: str) -> None:
        self.scene = scene
        self.output = output
        self._folder = tempfile.TemporaryDirectory(prefix="stratalife-", ignore_cleanup_errors=True)
        self._report_path = Path(self._folder.name, "reports.jsonl")
        self._report_path.touch()
        self._bytes_read = 0
        self._latest_reports: dict[str, dict[str, Any]] = {}

        # Blender as a Python module has no binary. Python accepts the same arguments.
        program = bpy.app.binary_path or sys.executable
        self._process = subprocess.Popen(
            [program, "-b", "-P", str(_SCRIPT), "--", verb, str(scene), "-o", str(output), *flags],
            env={**os.environ, "STRATALIFE_REPORT_FILE": str(self._report_path)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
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
        """Wait for the command to end, and raise an error unless it succeeded."""
        status = self._process.wait()
        self._read_new_reports()
        self.stop()
        if error := self._latest_reports.get("error"):
            raise StratalifeError(error["message"])
        # Blender exits with status 0 even when its script raises an exception, so that alone is no proof of success.
        if status != 0 or "success" not in self._latest_reports:
            raise StratalifeError(f"The rendering Blender stopped with status {status}.")

    def stop(self) -> None:
        """Kill the second Blender if it is still running, and delete its reports."""
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()
        atexit.unregister(self.stop)

    def _read_new_reports(self) -> None:
        """Read the lines added since the last call, and keep the latest report of each event."""
        with self._report_path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                if not line.endswith(b"\n"):
                    break  # The second Blender is still writing this line.
                report = json.loads(line)
                self._latest_reports[report["event"]] = report
                self._bytes_read += len(line)
