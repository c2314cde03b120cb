"""Runs published pattern files and compares their counts with Golly's. The files are not part of the project."""

import csv
import json
import re

import pytest
import shared

from stratalife.cli import main

pytestmark = pytest.mark.thorough

FOLDER = shared.FOLDER / "patterns"


def read_table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []


# The second table's rows replace the first's.
ROWS = list(
    {row["file"]: row for name in ("expected.tsv", "wide-rules.tsv") for row in read_table(FOLDER / name)}.values()
)
REFUSAL_WITH_REASON = r"Line \d+: (the rule.* is an? |this is an MCell|birth on 0|the pattern has more than)"


@pytest.mark.skipif(not ROWS, reason=f"no public patterns at {FOLDER}; STRATALIFE_TEST_FILES names another folder")
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_public_file_runs_as_in_golly_or_is_refused_by_name(row, capsys):
    for generation in ("0", "30"):
        status = main(["run", "--json", "--pattern", str(FOLDER / row["file"]), "--generations", generation])
        output, errors = capsys.readouterr()
        if row["verdict"] == "refuse" or (row["verdict"] == "run-or-refuse" and "(B0)" in errors):
            assert status == 2
            assert re.search(REFUSAL_WITH_REASON, errors), errors
        else:
            assert (status, errors) == (0, "")
            assert row[f"alive_at_{generation}"] in ("", str(json.loads(output)["alive"]))


PASTES = FOLDER.with_name("pastes") / "expected.tsv"
PASTE_ROWS = read_table(PASTES)


@pytest.mark.skipif(not PASTE_ROWS, reason=f"no pastes at {PASTES}")
@pytest.mark.parametrize("row", PASTE_ROWS, ids=lambda row: row["file"])
def test_a_paste_runs_or_is_refused_and_says_what_it_must(row, capsys):
    status = main(
        ["run", "--json", "--pattern", str(PASTES.with_name(row["file"])), "--generations", row["generations"]]
    )
    output, errors = capsys.readouterr()
    assert (status, bool(errors)) == (0 if row["alive"] else 2, bool(row["must say"]))
    assert row["alive"] == (output and str(json.loads(output)["alive"]))
