"""A history as plain arrays and tables, for analysis elsewhere."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.history import Census, History
from ..engine.lattice import Lattice
from ..engine.sphere import Sphere


def arrays_of(history: History) -> dict[str, Any]:
    arrays: dict[str, Any] = {name: getattr(history, name) for name in ("generation", "cell", "reach", "links")}
    if isinstance(history.world, Lattice):
        arrays["coordinates"] = history.world.coordinates(history.cell)
    if isinstance(history.world, Sphere):
        cells = np.arange(history.world.cells)
        arrays |= {"centres": history.world.centres(cells), "neighbours": history.world.neighbours(cells)}
    return arrays


def write_history(history: History, path: Path) -> None:
    """As np.savez_compressed does, which leaves its archive open if it fails."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in arrays_of(history).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, values)


def write_census(history: History, path: Path) -> None:
    rows = [Census._fields, *(history.census(at) for at in range(history.last + 1))]
    path.write_text("".join(",".join("" if value is None else str(value) for value in row) + "\n" for row in rows))
