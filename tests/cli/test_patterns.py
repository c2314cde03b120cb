import json
from pathlib import Path

import pytest

from stratalife.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Return a function that runs the verb `run` and returns its error text, its JSON or its plain output."""
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        assert main(["run", *command.split()]) == status
        output, errors = capsys.readouterr()
        if status:
            return errors
        return json.loads(output) if "--json" in command else output

    return run


def test_a_pattern_alone_runs_on_an_open_plane_and_tells_its_fate(run):
    Path("glider.txt").write_text("bo$2bo$3o!")
    assert run("--pattern glider.txt --generations 400 --json")["cells"] is None
    assert run("--pattern glider.txt").endswith("Moves by (1, 1) every 4, from generation 0\n")


@pytest.mark.parametrize(
    ("flags", "cells"),
    [
        ("life-2d", 2500),
        ("life-3d", 125_000),
        ("--world volume --size 5x6x7", 210),
        ("--size 30x20", 600),
        ("--rule B3/S23:P12,10", 120),
        ("--rule 4555", 125_000),
        ("--world sphere --pattern gosper-gun", 1944),
        ("--pattern torus.rle", 99),
        ("--pattern torus.rle --size 20", 400),
        ("--pattern torus.rle --edges open", None),
        ("--pattern klein.rle --size 20 --edges dead", 400),
        ("--pattern glider-4555", 125_000),
    ],
)
def test_flags_and_files_choose_the_world(run, flags, cells):
    Path("torus.rle").write_text("x = 3, y = 1, rule = B3/S23:T9,11\n3o!")
    Path("klein.rle").write_text("x = 3, y = 1, rule = B3/S23:K9*,11\n3o!")
    assert run(f"{flags} --generations 1 --json")["cells"] == cells


def test_a_file_runs_under_another_rule_only_when_asked(run):
    Path("p.rle").write_text("x = 3, y = 1, rule = WireWorld\n3o!")
    assert "WireWorld" in run("life-2d --pattern p.rle", status=2)
    assert run("--pattern p.rle --rule B3/S23 --json")["alive"] == 3


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("life-2d --edges dead --size 31x20", "p.rle"),
        ("life-2d --rule 345/2/4", "p.rle.gz"),
        ("life-2d --edges open", "p.cells"),
        ("life-3d --size 14x15x16 --edges dead", "p.rle3"),
    ],
)
def test_a_saved_pattern_carries_the_run_on(run, flags, name):
    run(f"{flags} --generations 10 --save-pattern {name}")
    whole = run(f"{flags} --generations 30 --json")
    continued = run(f"--pattern {name} --generations 20 --json")
    assert (continued["cells"], continued["alive"]) == (whole["cells"], whole["alive"])
    assert whole["alive"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--save-pattern p.cells", "must end in .rle"),
        ("life-3d --save-pattern p.rle", "must end in .rle3"),
        ("life-2d --size 20 --pattern gosper-gun", "36 x 9 cells"),
        ("life-2d --pattern glider-4555", "is for a volume"),
        ("--size 9x9 --rule B3/S23:T5,5", "Give one or the other"),
        ("stratasphere --edges dead", "world.edges is for a plane or a volume"),
        ("--pattern missing.rle", "Cannot read missing.rle"),
    ],
)
def test_what_cannot_be_done_is_named(run, flags, message):
    assert message in run(flags, status=2)
