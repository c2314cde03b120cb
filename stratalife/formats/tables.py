"""A history as plain arrays and tables, for analysis elsewhere."""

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
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays_of(history))


def write_census(history: History, path: Path) -> None:
    rows = [Census._fields, *(history.census(at) for at in range(history.last + 1))]
    path.write_text("".join(",".join("" if value is None else str(value) for value in row) + "\n" for row in rows))
