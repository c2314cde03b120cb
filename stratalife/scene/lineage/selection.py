"""Selecting records as ordinary vertices: in the figure's own mesh, or in a copy that has them where they are drawn."""

import bpy
import numpy as np
from bpy.types import Object

from ...engine.arrays import Flags, find_indices
from ...errors import StratalifeError
from ..blender.attributes import write_attribute
from ..blender.linking import link_beside
from ..blender.untyped import has_custom_property
from ..figure.figure import Figure, get_placement, is_figure
from ..storage import history_mesh
from .tubes import add_tubes

COPY_PROPERTY = "stratalife_records"
"""Marks a copy's object. The value is true for a temporary copy, made only for selecting records."""

_COPIED_ATTRIBUTES: dict[str, history_mesh.DataType] = {
    "generation": "INT",
    "reach": "INT",
    "age": "INT",
    "spontaneous": "FLOAT",
    "family": "FLOAT_COLOR",
}


def find_source_figure(owner: Object) -> Figure | None:
    """Return the figure that an object is, or whose records it is a copy of."""
    source = owner.parent if owner is not None and has_custom_property(owner, COPY_PROPERTY) else owner
    return Figure(source) if is_figure(source) else None


def read_lit_records(figure: Figure) -> Flags:
    """Return whether each record is part of the highlight."""
    if not figure.stored_recipe.highlight.cells:
        raise StratalifeError("Nothing is highlighted. Click a cell with Trace Ancestry first.")
    lit: Flags = history_mesh.read_by_record(figure.mesh, "highlight")[:, 0] > history_mesh.Highlight.DIMMED
    return lit


def copy_records(figure: Figure, only: Flags | None = None) -> Object:
    """Add a child object whose vertices are the records on display, and return it.

    With `only`, copy just those records and give them tubes, so that the copy renders.
    """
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
    write_attribute(mesh, "POINT", "FLOAT_VECTOR", "position", positions)
    write_attribute(mesh, "EDGE", "INT32_2D", ".edge_verts", links)
    write_attribute(mesh, "POINT", "INT", "record", records)
    write_attribute(mesh, "POINT", "FLOAT", "depth", depths)
    for name, data_type in _COPIED_ATTRIBUTES.items():
        write_attribute(mesh, "POINT", data_type, name, history_mesh.read_by_record(figure.mesh, name)[records])
    mesh.update()
    if figure.stored_recipe.highlight.cells:
        history_mesh.write_selection(mesh, read_lit_records(figure)[records])
    else:
        history_mesh.write_selection(mesh, np.zeros(len(records), bool))

    copy = bpy.data.objects.new(mesh.name, mesh)
    copy[COPY_PROPERTY] = only is None
    copy.parent = figure.object
    # Otherwise the figure would hide the vertices that are to be selected.
    copy.show_in_front = only is None
    copy.matrix_local = figure.object.matrix_world.inverted_safe() @ placement.matrix
    link_beside(copy, figure.object)
    if only is not None:
        add_tubes(copy, placement.cell_width * 0.05, figure.inputs["look.trace_color"])
    return copy
