"""Runs published pattern files and compares their counts with Golly's. The files are not part of the project."""

import csv
import json
import os
import re
from pathlib import Path

import pytest

from stratalife.cli import main

FOLDER = Path(os.environ.get("STRATALIFE_PATTERNS", Path(__file__).parents[4] / "shared" / "patterns"))
TABLE = FOLDER / "expected.tsv"
ROWS = list(csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")) if TABLE.exists() else []
# Golly takes this file's indented lines for a picture and counts their letters, so the table has 445 and 292.
# These are its counts once the indent is taken off.
CORRECTED_COUNTS = {"lifewiki-rle/pseudobarberpole_synth.rle": {"alive_at_0": "116", "alive_at_30": "66"}}
REFUSAL_WITH_REASON = r"Line \d+: (the rule .* is an? |the bounds :\S+ are (a|Golly)|this is an MCell|birth on 0)"


@pytest.mark.skipif(not ROWS, reason=f"no public patterns at {FOLDER}; STRATALIFE_PATTERNS names another folder")
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_a_public_file_runs_as_in_golly_or_is_refused_by_name(row, capsys):
    row = row | CORRECTED_COUNTS.get(row["file"], {})
    for generation in ("0", "30"):
        status = main(["run", "--json", "--pattern", str(FOLDER / row["file"]), "--generations", generation])
        output, errors = capsys.readouterr()
        if row["verdict"] == "refuse" or (status and row["verdict"] == "run-or-refuse"):
            assert status == 2
            assert re.search(REFUSAL_WITH_REASON, errors), errors
        else:
            assert (status, errors) == (0, "")
            assert row[f"alive_at_{generation}"] in ("", str(json.loads(output)["alive"]))
