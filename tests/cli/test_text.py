"""What the command line prints can be shown by any console, and written to any file."""

import io
import os
import subprocess
import sys

import pytest

from stratalife.cli import progress
from stratalife.recipe.presets.user_presets import save_preset
from stratalife.recipe.schema.recipe import Recipe

NAME = "\u751f\u547d"


@pytest.mark.parametrize(
    ("environment", "printed"), [({}, NAME.encode()), ({"PYTHONIOENCODING": "cp1252"}, rb"\u751f\u547d")]
)
def test_any_name_is_printed_to_redirected_output(pytestconfig, environment, printed):
    def run(*arguments):
        command = [sys.executable, "-m", "stratalife", *arguments]
        return subprocess.run(command, cwd=pytestconfig.rootpath, env=os.environ | environment, capture_output=True)

    save_preset(NAME, Recipe())
    listed = run("presets")
    assert (listed.returncode, printed in listed.stdout) == (0, True), listed.stderr
    assert b"Cannot read " + printed + b".toml" in run("run", f"{NAME}.toml").stderr


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def read_line(self):
        """Return what a console shows that knows no control but the carriage return."""
        line = ""
        for text in self.getvalue().split("\r"):
            line = text + line[len(text) :]
        return line.rstrip()


def test_the_bar_redraws_and_clears_its_line_without_escape_codes(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_TERMINAL_INTERVAL_SECONDS", 0)
    with progress.ProgressBar() as bar:
        bar.update("A long label", 0.5)
        bar.update("Short", 0)
        assert terminal.read_line() == f"Short [{'.' * 24}]   0%"
    assert (terminal.read_line(), terminal.getvalue()[-1]) == ("", "\r")
