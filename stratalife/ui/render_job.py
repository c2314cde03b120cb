"""A command that runs in a second Blender, so that this one stays free to work in."""

import atexit
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

from ..errors import StratalifeError

_SCRIPT = Path(__file__).parent.parent / "cli" / "standalone.py"


class RenderJob:
    def __init__(self, verb: str, scene: Path, output: Path, *flags: str) -> None:
        self.scene, self.output = scene, output
        self._log = tempfile.TemporaryDirectory(prefix="stratalife-", ignore_cleanup_errors=True)
        command = [bpy.app.binary_path or sys.executable, "-b", "-P", str(_SCRIPT), "--"]
        with Path(self._log.name, "log").open("wb") as log:
            self._process = subprocess.Popen(
                [*command, verb, str(scene), "-o", str(output), *flags], stdout=subprocess.DEVNULL, stderr=log
            )
        atexit.register(self.stop)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    @property
    def progress(self) -> tuple[float, str]:
        """The share that is done, and the time left in words."""
        bars = re.findall(r"(?m)^Rendering .* (\d+)% *(.*)$", self._said())
        return (int(bars[-1][0]) / 100, bars[-1][1].strip()) if bars else (0, "Starting")

    def finish(self) -> None:
        """Wait for the end, and raise what went wrong."""
        status = self._process.wait()
        messages = re.findall(r"(?m)^stratalife: (.*)$", self._said())
        self.stop()
        if status:
            raise StratalifeError(
                messages[-1] if status == 2 and messages else f"The rendering Blender stopped with status {status}."
            )

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._log.cleanup()
        atexit.unregister(self.stop)

    def _said(self) -> str:
        with Path(self._log.name, "log").open("rb") as log:
            log.seek(max(log.seek(0, 2) - 4096, 0))
            return log.read().decode(errors="replace")
