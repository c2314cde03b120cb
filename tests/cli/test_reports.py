"""The reports that a second Blender writes, and how the sidebar's render job reads them."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time

import pytest

from stratalife.cli import main, progress, send_reports_to
from stratalife.errors import StratalifeError
from stratalife.ui.rendering import job
from stratalife.ui.rendering.job import RenderJob

pytestmark = pytest.mark.thorough


@pytest.fixture
def report_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "reports.jsonl"


@pytest.fixture
def start_job(tmp_path, monkeypatch):
    """Return a function that starts a job whose second Blender runs the given code, with `reports` open to write."""

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def start(code):
        script = tmp_path / "script.py"
        script.write_text(f"import os, time\nreports = open(os.environ['STRATALIFE_REPORT_FILE'], 'ab', 0)\n{code}")
        monkeypatch.setattr(job, "_SCRIPT", script)
        return RenderJob("render", tmp_path / "scene.blend", tmp_path / "out.png")

    return start


def read_reports(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_progress_is_reported_with_its_share_and_seconds_left(report_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LOG_INTERVAL_SECONDS", 0)
    with send_reports_to(report_path):
        assert main(["run", "--size", "6", "--generations", "8"]) == 0
    *updates, outcome = read_reports(report_path)
    assert outcome == {"event": "success"}
    assert {update["event"] for update in updates} == {"progress"}
    shares = [update["share"] for update in updates]
    assert 0 <= shares[0] < shares[-1] <= 1
    assert updates[-1]["seconds_left"] >= 0
    last_bar = capsys.readouterr().err.splitlines()[-1]
    assert last_bar.endswith(f"{shares[-1]:.0%}  {updates[-1]['time_left']}")


def test_the_time_left_is_unknown_until_some_work_is_done(report_path, monkeypatch):
    monkeypatch.setattr(progress, "_LOG_INTERVAL_SECONDS", 0)
    with send_reports_to(report_path):
        progress.ProgressBar(initial_share=0.5).update("Rendering", 0.5)
    assert read_reports(report_path) == [
        {"event": "progress", "label": "Rendering", "share": 0.5, "seconds_left": None, "time_left": ""}
    ]


def test_a_warning_is_reported_and_the_printed_output_is_unchanged(report_path, user_presets, capsys):
    user_presets.mkdir(parents=True)
    (user_presets / "broken.toml").write_text("[run")
    with send_reports_to(report_path):
        assert main(["presets"]) == 0
    printed = capsys.readouterr()
    assert main(["presets"]) == 0
    assert capsys.readouterr() == printed
    warning, outcome = read_reports(report_path)
    assert (warning["event"], outcome["event"]) == ("warning", "success")
    assert printed.err == f"stratalife: warning: {warning['message']}\n"


def test_the_standalone_script_reports_an_error_to_the_file_it_is_told_of(report_path, pytestconfig):
    command = [sys.executable, "-P", job._SCRIPT, "--", "run", "--density", "2"]
    environment = {**os.environ, "STRATALIFE_REPORT_FILE": str(report_path), "PYTHONPATH": str(pytestconfig.rootpath)}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    (error,) = read_reports(report_path)
    assert (result.returncode, error["event"]) == (2, "error")
    assert result.stderr == f"stratalife: {error['message']}\n"


def test_a_job_raises_the_second_blenders_error(tmp_path):
    job = RenderJob("render", tmp_path / "\u751f\u547d.blend", tmp_path / "out.png")
    with pytest.raises(StratalifeError, match=r"^Cannot read .*\u751f\u547d\.blend"):
        job.finish()


def test_a_job_shows_the_last_whole_progress_report(start_job):
    lines = [json.dumps({"event": "progress", "share": share, "time_left": "3 s left"}) for share in (0.25, 0.5, 0.75)]
    unfinished = "\n".join(lines)[:-10].encode()
    job = start_job(f"reports.write({unfinished!r}); time.sleep(120)")
    try:
        wait_until(lambda: job.progress != (0, "Starting"))
        assert job.progress == (0.5, "3 s left")
    finally:
        job.stop()


@pytest.mark.parametrize("status", [0, 11])
def test_a_job_that_ends_without_reporting_success_has_failed_and_names_its_log(start_job, status):
    job = start_job(f"os.write(2, b'last words'); os._exit({status})")
    with pytest.raises(StratalifeError, match=f"stopped with status {status}") as caught:
        job.finish()
    assert (str(job.log_path) in str(caught.value), job.log_path.read_text()) == (True, "last words")


def test_a_job_that_cannot_start_says_so_and_leaves_nothing(start_job, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(StratalifeError, match=r"Cannot start a second Blender from .*gone"):
        start_job("pass")
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]


def test_no_source_file_touches_the_module_table_or_the_search_path(pytestconfig):
    """The extension platform's review forbids changing them. Looking a module up with `get` is allowed."""
    files = [pytestconfig.rootpath / "__init__.py", *(pytestconfig.rootpath / "stratalife").rglob("*.py")]
    pattern = re.compile(r"\bsys\.(modules(?!\.get\()|path|meta_path)\b|\bfrom sys import|\baddsitedir\b")
    assert [file for file in files if pattern.search(file.read_text(encoding="utf-8"))] == []


def test_a_job_follows_a_real_render(tmp_path):
    scene = tmp_path / "scene.blend"
    assert main(["build", "--size", "6", "--generations", "8", "--resolution", "32x32", "-o", str(scene)]) == 0
    job = RenderJob("render", scene, tmp_path / "out.png", "--samples", "60000")
    try:
        wait_until(lambda: job.progress[1].endswith(" left"))
        assert 0 < job.progress[0] <= 1
    finally:
        job.stop()
