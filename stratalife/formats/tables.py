"""Exporting a history as arrays and tables, for analysis in other programs."""

import csv
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.history import Census, History


def get_history_arrays(history: History) -> dict[str, Any]:
    """Return the arrays of the history's records and links, and of its cells' geometry, by name."""
    arrays: dict[str, Any] = {name: getattr(history, name) for name in ("generation", "cell", "reach", "links")}
    return arrays | history.world.get_geometry_arrays(history.cell)


def write_history_npz(history: History, path: Path) -> None:
    # In numpy 1, which Blender 4 has, np.savez_compressed leaves its archive open if writing fails.
    # A full disk would then print a traceback after our message.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in get_history_arrays(history).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, values)


def write_census_csv(history: History, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator=os.linesep)
        writer.writerow(Census._fields)
        writer.writerows(history.census(generation) for generation in history.generations)
