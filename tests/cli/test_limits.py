import gzip
import json
import os
import subprocess
import sys
from functools import partial

import pytest

from stratalife.cli import main
from stratalife.recipe import spreads

pytestmark = pytest.mark.thorough

HUGE_MACROCELL = "[M2]\n*$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 90))
OVERSIZED_FILES = {
    "count.rle": (lambda: b"x = 1, y = 1\n99999999999o!", "limit of 4,194,304 cells"),
    "runs.rle": (lambda: b"x = 1, y = 1\n" + b"b" * 30_000_000, "runs"),
    "cells.rle": (lambda: b"x = 1, y = 1\n" + b"ob$" * 10_000_000, "limit of 4,194,304 cells"),
    "spaces.rle": (lambda: b"x = 1" + b" " * 20_000_000 + b"z", "pattern"),
    "vast.mc": (HUGE_MACROCELL.encode, "limit of 4,194,304 cells"),
    "nodes.mc": (lambda: b"[M2]\n" + b"*$\n" * 2_000_000, "nodes"),
    "bomb.gz": (lambda: gzip.compress(bytes(2**24), 1) * 300, "limit of 32 MB"),
    "lines.cells": (lambda: b"\n" * 30_000_000, "lines"),
    "row.cells": (lambda: b"O" * 30_000_000, "limit of 4,194,304 cells"),
}


def run_with_limit(pytestconfig, limit, maximum, *arguments):
    """Run the command line in a process with one of its resource limits lowered."""
    if sys.platform != "linux":
        pytest.skip("sets limits in Linux's way")
    script = (
        f"import resource, sys; resource.setrlimit(resource.{limit}, ({maximum}, {maximum}));"
        "from stratalife.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    # Blender 5 sets OCIO behind the back of os.environ, and a film does not resume under another colour configuration.
    return subprocess.run(command, cwd=pytestconfig.rootpath, env=os.environ, capture_output=True, text=True)


def run_with_memory_cap(pytestconfig, *arguments):
    return run_with_limit(pytestconfig, "RLIMIT_AS", 3 * 10**9, "run", "--json", *arguments)


@pytest.mark.parametrize("name", OVERSIZED_FILES)
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(pytestconfig, tmp_path, name):
    make_contents, message = OVERSIZED_FILES[name]
    (tmp_path / name).write_bytes(make_contents())
    result = run_with_memory_cap(pytestconfig, "--pattern", str(tmp_path / name))
    assert (result.returncode, result.stderr.count("\n"), message in result.stderr) == (2, 1, True), result.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--density nan", "start.density must be"),
        ("--set view.window=inf", "view.window must be"),
        ("--size 257", "from 2 to 256"),
        ("--size 257x256x256", "the limit is 16,777,216"),
        ("--generations 16777215", "from 0 to 16777214"),
    ],
)
def test_a_setting_past_a_limit_is_named(capsys, flags, message):
    assert main(["run", *flags.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "generation"),
    [
        ("life-3d --size 256 --generations 20", 20),
        ("--size 256 --generations 100", 100),
        ("--pattern glider --generations 100000", 100_000),
        ("life-3d --size 256 --set start.region=0 --density 0.1 --rule 3D0..26/1..26 --generations 50", None),
    ],
)
def test_what_users_really_bring_runs_under_the_cap_and_an_explosion_stops(pytestconfig, flags, generation):
    result = run_with_memory_cap(pytestconfig, *flags.split())
    assert result.returncode == 0, result.stderr
    reached = json.loads(result.stdout)["generation"]
    if generation:
        assert reached == generation
    else:
        assert f"stops at generation {reached}" in result.stderr


def test_a_run_that_outgrows_the_limit_keeps_its_generations(monkeypatch, capsys):
    limited = partial(spreads.compute_history_to_limit, max_records=5000)
    monkeypatch.setattr(spreads, "compute_history_to_limit", limited)
    assert main(["run", "--json"]) == 0
    counts, warning = capsys.readouterr()
    assert f"stops at generation {json.loads(counts)['generation']}:" in warning


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("run --save-history", "mine.npz"),
        ("build -o", "mine.blend"),
        ("render --resolution 64x64 --samples 1 -o", "mine.png"),
        ("export -o", "mine.ply"),
        ("export -o", "mine.usdc"),
    ],
)
def test_a_full_disk_is_reported_and_keeps_the_old_file(pytestconfig, tmp_path, command, name):
    (tmp_path / name).write_text("old")
    result = run_with_limit(pytestconfig, "RLIMIT_FSIZE", 4096, *command.split(), tmp_path / name, "--size", "6")
    assert (result.returncode, "Traceback" in result.stderr) == (2, False), result.stderr
    assert f"stratalife: Cannot write {tmp_path / name}" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_film_that_finds_no_room_keeps_its_frames(pytestconfig, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    command = ["render", "--size", "6", "--resolution", "32x32", "--frames", "90-92", "-o", str(tmp_path / "f.mp4")]
    monkeypatch.setattr("stratalife.scene.output.video.encode_video", interrupt)
    assert main(command) == 130
    result = run_with_limit(pytestconfig, "RLIMIT_FSIZE", 1000, *command)
    assert (result.returncode, "there is no room" in result.stderr) == (2, True), result.stderr
    assert (len(list(tmp_path.rglob("*.png"))), (tmp_path / "f.mp4").exists()) == (3, False)


def test_a_full_disk_during_an_alembic_export_is_reported(pytestconfig, tmp_path):
    (tmp_path / "mine.abc").write_text("old")
    command = ["export", "--frames", "200-240", "--set", "export.links=tubes", "-o", tmp_path / "mine.abc"]
    result = run_with_limit(pytestconfig, "RLIMIT_FSIZE", 40 * 10**6, *command)
    assert (result.returncode, f"Cannot write {tmp_path / 'mine.abc'}" in result.stderr) == (2, True), result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
