"""Choosing the cells whose lineage is highlighted."""

from collections.abc import Iterable
from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Ints
from ...engine.worlds.world import CellName
from ...errors import StratalifeError
from ...recipe.run import replace_picks, resolve_picks
from ...recipe.schema.value_types import validate_whole_number
from ..figure.figure import Figure
from ..lineage.selection import COPY_PROPERTY, find_source_figure
from ..storage import history_mesh
from .change import change_figure

MAX_PICKS = 10_000


def highlight_cells(
    figure: Figure, cells: Iterable[CellName], generation: int | None = None, add: bool = False, mode: str = ""
) -> None:
    """Highlight the lineage of cells alive in a generation, by default the one on display. No cells clear it."""
    cells = list(cells)
    if generation is None and cells:
        figure.check_present_held()
    generation = figure.generation if generation is None else validate_whole_number("The generation", generation)
    picks = resolve_picks(figure.stored_recipe, figure.world) if add else []
    _pick(figure, picks + [(cell, generation) for cell in figure.world.find_cells(cells)], mode)


def trace_selection(owner: Object) -> Figure:
    """Highlight the records that are selected in a figure or in a copy. A temporary copy is then deleted."""
    figure = find_source_figure(owner)
    if figure is None:
        raise StratalifeError("Select a figure, or the copy that Select Cells made, first.")
    history = figure.read_history()
    mesh = cast(Mesh, owner.data)
    records: Ints = np.flatnonzero(history_mesh.read_selection(mesh))
    if not len(records):
        raise StratalifeError("No cell is selected. Select some vertices in Edit Mode.")
    if owner != figure.object:
        generations, records = (
            history_mesh.read_by_record(mesh, name)[records, 0] for name in ("generation", "record")
        )
        if records.max() >= len(history.cell) or (history.generation[records] != generations).any():
            raise StratalifeError(
                "The figure has been run again since these cells were copied. Press Select Cells again."
            )
    if len(records) > MAX_PICKS:
        raise StratalifeError(f"{len(records):,} cells are selected, and the limit is {MAX_PICKS:,}. Select fewer.")

    picks = zip(history.cell[records].tolist(), history.generation[records].tolist(), strict=True)
    _pick(figure, list(picks))
    if owner.get(COPY_PROPERTY):
        bpy.data.batch_remove([owner, mesh])
    return figure


def _pick(figure: Figure, picks: list[tuple[int, int]], mode: str = "") -> None:
    """Highlight records, given by their cells and generations."""
    cells = replace_picks(figure.stored_recipe, figure.world, picks).highlight.cells
    change_figure(figure, {"highlight.cells": cells, **({"highlight.mode": mode} if mode else {})})
