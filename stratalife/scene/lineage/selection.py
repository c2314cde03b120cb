"""Selecting records as ordinary vertices: in the figure's own mesh, or in a copy that has them where they are drawn."""

from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Flags, Ints, find_indices
from ...errors import StratalifeError
from ...recipe.run import replace_picks
from ..figure import storage
from ..figure.figure import Figure, is_figure
from ..figure.linking import link_beside
from ..untyped import has_custom_property
from ..worlds.lookup import get_placement
from .tubes import add_tubes

MAX_PICKS = 10_000

_COPY_PROPERTY = "stratalife_records"
"""Marks a copy's object. The value is true for a temporary copy, made only for selecting records."""

_COPIED_ATTRIBUTES: dict[str, storage.DataType] = {
    "generation": "INT",
    "reach": "INT",
    "age": "INT",
    "spontaneous": "FLOAT",
    "family": "FLOAT_COLOR",
}


def find_source_figure(owner: Object) -> Figure | None:
    """Return the figure that an object is, or whose records it is a copy of."""
    source = owner.parent if owner is not None and has_custom_property(owner, _COPY_PROPERTY) else owner
    return Figure(source) if is_figure(source) else None


def read_lit_records(figure: Figure) -> Flags:
    """Return whether each record is part of the highlight."""
    if not figure.stored_recipe.highlight.cells:
        raise StratalifeError("Nothing is highlighted. Click a cell with Trace Ancestry first.")
    lit: Flags = storage.read_attribute(figure.mesh, "highlight")[:, 0] > storage.Highlight.DIMMED
    return lit


def copy_records(figure: Figure, only: Flags | None = None) -> Object:
    """Add a child object whose vertices are the records on display, and return it.

    With `only`, copy just those records and give them tubes, so that the copy renders.
    """
    figure.migrate_first_version()
    placement = get_placement(figure)
    history = figure.read_history()
    if only is None:
        records, positions, depths = placement.list_displayed(history)
    else:
        records, positions, depths = placement.list_highlighted(history, only)
    links = find_indices(history.links, records)
    links = links[(links >= 0).all(axis=1)]
    # Links across a wrapped edge would cross the whole world.
    spans = np.abs(np.diff(history.world.centres(history.cell[records])[links], axis=1))
    links = links[spans.max(axis=(1, 2), initial=0) < 1.5]

    mesh = bpy.data.meshes.new(f"{figure.object.name} {'Records' if only is None else 'Highlight'}")
    mesh.vertices.add(len(records))
    mesh.edges.add(len(links))
    storage.write_attribute(mesh, "POINT", "FLOAT_VECTOR", "position", positions)
    storage.write_attribute(mesh, "EDGE", "INT32_2D", ".edge_verts", links)
    storage.write_attribute(mesh, "POINT", "INT", "record", records)
    storage.write_attribute(mesh, "POINT", "FLOAT", "depth", depths)
    for name, data_type in _COPIED_ATTRIBUTES.items():
        storage.write_attribute(mesh, "POINT", data_type, name, storage.read_attribute(figure.mesh, name)[records])
    mesh.update()
    if figure.stored_recipe.highlight.cells:
        storage.write_selection(mesh, read_lit_records(figure)[records])
    else:
        storage.write_selection(mesh, np.zeros(len(records), bool))

    copy = bpy.data.objects.new(mesh.name, mesh)
    copy[_COPY_PROPERTY] = only is None
    copy.parent = figure.object
    # Otherwise the figure would hide the vertices that are to be selected.
    copy.show_in_front = only is None
    copy.matrix_local = figure.object.matrix_world.inverted_safe() @ placement.matrix
    link_beside(copy, figure.object)
    if only is not None:
        add_tubes(copy, placement.cell_width * 0.05, figure.inputs["look.trace_color"])
    return copy


def trace_selection(owner: Object) -> Figure:
    """Highlight the records that are selected in a figure or in a copy. A temporary copy is then deleted."""
    figure = find_source_figure(owner)
    if figure is None:
        raise StratalifeError("Select a figure, or the copy that Select Cells made, first.")
    history = figure.read_history()
    mesh = cast(Mesh, owner.data)
    records: Ints = np.flatnonzero(storage.read_selection(mesh))
    if not len(records):
        raise StratalifeError("No cell is selected. Select some vertices in Edit Mode.")
    if owner != figure.object:
        generations, records = (storage.read_attribute(mesh, name)[records, 0] for name in ("generation", "record"))
        if records.max() >= len(history.cell) or (history.generation[records] != generations).any():
            raise StratalifeError(
                "The figure has been run again since these cells were copied. Press Select Cells again."
            )
    if len(records) > MAX_PICKS:
        raise StratalifeError(f"{len(records):,} cells are selected, and the limit is {MAX_PICKS:,}. Select fewer.")

    picks = zip(history.cell[records].tolist(), history.generation[records].tolist(), strict=True)
    figure.replace_highlight(replace_picks(figure.stored_recipe, history.world, list(picks)))
    if owner.get(_COPY_PROPERTY):
        bpy.data.batch_remove([owner, mesh])
    return figure
