"""--keep."""

import json

import pytest
from edits import edit_keys, extend

from stratalife.cli import main

pytestmark = pytest.mark.thorough


def test_the_counts_and_the_files_have_true_generations(tmp_path, capsys):
    command = ["run", "--pattern", "acorn", "--generations", "900"]
    assert main([*command, "--json"]) == 0
    whole = json.loads(capsys.readouterr().out)
    files = ["--save-pattern", str(tmp_path / "late.rle"), "--save-census", str(tmp_path / "late.csv")]
    assert main([*command, "--keep", "3", "--json", *files]) == 0
    kept = json.loads(capsys.readouterr().out)
    assert ("since" in whole, kept["since"], kept["generation"], kept["alive"]) == (False, 898, 900, whole["alive"])
    assert "Gen=900\n" in (tmp_path / "late.rle").read_text()
    assert [line.split(",")[0] for line in (tmp_path / "late.csv").read_text().split()[1:]] == ["898", "899", "900"]
    assert main([*command, "--keep", "3"]) == 0
    assert "since generation 898" in capsys.readouterr().out


def test_a_frame_before_a_saved_span_is_computed_for_its_export(make, tmp_path):
    from stratalife.scene.output.blend_files import save_scene

    figure = make(run_keep=20, view_skin=False)
    save_scene(tmp_path / "early.blend")
    edit_keys(figure)
    extend(figure, 80)
    save_scene(tmp_path / "late.blend")
    for name in ("early", "late"):
        assert (
            main(["export", str(tmp_path / f"{name}.blend"), "--frame", "9", "-o", str(tmp_path / f"{name}.ply")]) == 0
        )
    early, late = ((tmp_path / f"{name}.ply").read_bytes().partition(b"end_header")[0] for name in ("early", "late"))
    assert early == late
