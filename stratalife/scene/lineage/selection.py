"""Records as ordinary vertices: in the figure's own mesh, or in a copy that has them where they are drawn."""

from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Flags, Ints, find_indices
from ...errors import StratalifeError
from ...recipe.run import replace_picks
from ..figure import storage
from ..figure.figure import Figure, is_figure
from ..worlds.lookup import get_placement
from .tubes import add_tubes

MAX_PICKS = 10_000

_COPY = "stratalife_records"
"""On a copy's object: whether it was made only to select in."""

_COPIED = {"generation": "INT", "reach": "INT", "age": "INT", "spontaneous": "FLOAT", "family": "FLOAT_COLOR"}


def find_source_figure(owner: Any) -> Figure | None:
    """The figure that an object is, or is a copy of some records of."""
    source = owner.parent if owner is not None and _COPY in owner else owner
    return Figure(source) if is_figure(source) else None


def read_lit_records(figure: Figure) -> Flags:
    if not figure.stored_recipe.highlight.cells:
        raise StratalifeError("Nothing is highlighted. Click a cell with the Ancestry tool first.")
    lit: Flags = storage.read_attribute(figure.object.data, "highlight")[:, 0] > storage.Highlight.DIMMED
    return lit


def copy_records(figure: Figure, only: Flags | None = None) -> Any:
    """A child object whose vertices are the records on display. With `only`, those as tubes that render."""
    figure.adjust({})
    placement, history = get_placement(figure), figure.history()
    records, places, depths = (
        placement.list_displayed(history) if only is None else placement.list_highlighted(history, only)
    )
    links = find_indices(history.links, records)
    links = links[(links >= 0).all(axis=1)]
    # Links across a wrapped edge would cross the whole world.
    spans = np.abs(np.diff(history.world.centres(history.cell[records])[links], axis=1))
    links = links[spans.max(axis=(1, 2), initial=0) < 1.5]

    mesh: Any = bpy.data.meshes.new(f"{figure.object.name} {'Records' if only is None else 'Highlight'}")
    mesh.vertices.add(len(records))
    mesh.edges.add(len(links))
    storage.write_attribute(mesh, "POINT", "FLOAT_VECTOR", "position", places)
    storage.write_attribute(mesh, "EDGE", "INT32_2D", ".edge_verts", links)
    storage.write_attribute(mesh, "POINT", "INT", "record", records)
    storage.write_attribute(mesh, "POINT", "FLOAT", "depth", depths)
    for name, data_type in _COPIED.items():
        storage.write_attribute(
            mesh, "POINT", data_type, name, storage.read_attribute(figure.object.data, name)[records]
        )
    mesh.update()
    storage.write_selection(
        mesh, read_lit_records(figure)[records] if figure.stored_recipe.highlight.cells else records < 0
    )

    copy = bpy.data.objects.new(mesh.name, mesh)
    copy[_COPY], copy.parent = only is None, figure.object
    # Or the figure would hide the vertices that are to be selected.
    copy.show_in_front = only is None
    copy.matrix_local = figure.object.matrix_world.inverted_safe() @ placement.matrix
    figure.object.users_collection[0].objects.link(copy)
    if only is not None:
        add_tubes(copy, placement.cell_width * 0.05, figure.inputs["look.trace_color"])
    return copy


def trace_selection(owner: Any) -> Figure:
    """Pick the records that are selected in a figure or in a copy. A copy that was only for this goes."""
    figure = find_source_figure(owner)
    if figure is None:
        raise StratalifeError("Select a figure, or a copy of its records, first.")
    history, mesh = figure.history(), owner.data
    records: Ints = np.flatnonzero(storage.read_selection(mesh))
    if not len(records):
        raise StratalifeError("No record is selected. Select some vertices in Edit Mode.")
    if owner != figure.object:
        generations, records = (storage.read_attribute(mesh, name)[records, 0] for name in ("generation", "record"))
        if records.max() >= len(history.cell) or (history.generation[records] != generations).any():
            raise StratalifeError("The figure has been run again since these records were copied. Copy them again.")
    if len(records) > MAX_PICKS:
        raise StratalifeError(f"{len(records):,} records are selected, and the limit is {MAX_PICKS:,}. Select fewer.")
    picks = zip(history.cell[records].tolist(), history.generation[records].tolist(), strict=True)
    figure.replace_highlight(replace_picks(figure.stored_recipe, history.world, list(picks)))
    if owner.get(_COPY):
        bpy.data.batch_remove([owner, mesh])
    return figure
