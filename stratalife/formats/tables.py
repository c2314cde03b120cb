"""A history as plain arrays and tables, for analysis elsewhere."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.history import Census, History


def get_history_arrays(history: History) -> dict[str, Any]:
    arrays: dict[str, Any] = {name: getattr(history, name) for name in ("generation", "cell", "reach", "links")}
    return arrays | history.world.get_geometry_arrays(history.cell)


def write_history_npz(history: History, path: Path) -> None:
    """As np.savez_compressed does, which leaves its archive open if it fails."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in get_history_arrays(history).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, values)


def write_census_csv(history: History, path: Path) -> None:
    rows = [Census._fields, *(history.census(at) for at in range(history.last + 1))]
    path.write_text("".join(",".join("" if value is None else str(value) for value in row) + "\n" for row in rows))
