"""Exporting a history as arrays and tables, for analysis in other programs."""

import csv
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.history import Census, History
from ..engine.lineage import number_lives
from ..errors import StratalifeError
from ..files import check_output, check_writable, replace_atomically

HISTORY_SUFFIXES = (".npz", ".csv", ".graphml")
MAX_TEXT_ROWS = {".csv": 50_000_000, ".graphml": 10_000_000}
"""The most records and links together, which make about 1.5 GB."""
_ROWS_AT_ONCE = 100_000
_GRAPHML_TYPES = {"b": "boolean", "f": "double", "i": "long", "U": "string"}


def get_history_arrays(history: History) -> dict[str, Any]:
    """Return the arrays of the history's records and links, and of its cells' geometry, by name."""
    arrays: dict[str, Any] = {name: getattr(history, name) for name in ("generation", "cell", "reach", "links")}
    arrays |= {"life": number_lives(history), "founder": history.is_founder, "survival": history.is_survival_link}
    return arrays | history.world.get_geometry_arrays(history.cell)


def list_history_files(path: Path) -> list[Path]:
    """Return the files that a history of this name is saved in. As CSV, its links have a table of their own."""
    return [path, path.with_stem(f"{path.stem}_links")] if path.suffix.lower() == ".csv" else [path]


def check_history_output(path: Path) -> None:
    for each in list_history_files(path):
        check_output(each, *HISTORY_SUFFIXES)


def save_history(history: History, path: Path) -> None:
    """Write a history in the format that the path's suffix names."""
    check_history_output(path)
    suffix = path.suffix.lower()
    row_count = len(history.cell) + len(history.links)
    if row_count > MAX_TEXT_ROWS.get(suffix, row_count):
        raise StratalifeError(
            f"The history has {row_count:,} records and links, and a {suffix} file takes {MAX_TEXT_ROWS[suffix]:,}. "
            "Lower run.generations or run.keep, or save it as .npz."
        )
    with replace_atomically(path) as partial:
        if suffix == ".npz":
            _write_npz(history, partial)
        elif suffix == ".graphml":
            _write_graphml(history, partial)
        else:
            _write_table(_list_record_columns(history), partial)
            with replace_atomically(list_history_files(path)[1]) as links_partial:
                _write_table(_list_link_columns(history), links_partial)


def _list_record_columns(history: History) -> dict[str, Any]:
    world = history.world
    places = (
        world.coordinates(history.cell) if world.has_coordinates else world.centres(history.cell).astype(float).round(6)
    )
    return {
        "record": np.arange(len(history.cell)),
        "generation": history.generation,
        "cell": history.cell,
        "life": number_lives(history),
        "founder": history.is_founder,
        **dict(zip("xyz", places.T, strict=False)),
        "reach": history.reach,
    }


def _list_link_columns(history: History) -> dict[str, Any]:
    parent, child = history.links.T
    return {"parent": parent, "child": child, "kind": np.where(history.is_survival_link, "survival", "birth")}


def _iterate_rows(columns: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    for start in range(0, len(next(iter(columns.values()))), _ROWS_AT_ONCE):
        yield from zip(*(values[start : start + _ROWS_AT_ONCE].tolist() for values in columns.values()), strict=True)


def _write_table(columns: dict[str, Any], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator=os.linesep)
        writer.writerow(columns)
        writer.writerows(_iterate_rows(columns))


def _write_graphml(history: History, path: Path) -> None:
    """Write records as nodes and links as directed edges. All values are numbers or fixed words, so none is escaped."""
    tables = [
        ("node", _list_record_columns(history), 1, '<node id="{}">'),
        ("edge", _list_link_columns(history), 2, '<edge source="{}" target="{}">'),
    ]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for tag, columns, id_count, _ in tables:
            for name, values in list(columns.items())[id_count:]:
                value_type = _GRAPHML_TYPES[values.dtype.kind]
                file.write(f'<key id="{name}" for="{tag}" attr.name="{name}" attr.type="{value_type}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for tag, columns, id_count, opening in tables:
            line = opening + "".join(f'<data key="{name}">{{}}</data>' for name in list(columns)[id_count:])
            # XML spells True and False in lower case.
            file.writelines(f"{line.format(*row).lower()}</{tag}>\n" for row in _iterate_rows(columns))
        file.write("</graph>\n</graphml>\n")


def _write_npz(history: History, path: Path) -> None:
    # In numpy 1, which Blender 4 has, np.savez_compressed leaves its archive open if writing fails.
    # A full disk would then print a traceback after our message.
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, values in get_history_arrays(history).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, values)


def save_census(history: History, path: Path) -> None:
    check_writable(path)
    with replace_atomically(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator=os.linesep)
        writer.writerow(Census._fields)
        writer.writerows(history.census(generation) for generation in history.generations)
