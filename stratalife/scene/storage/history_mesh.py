"""A history as a mesh: vertices are records, edges are links, and attributes carry the rest.

The first generation can have decaying cells, which are not records. Their vertices come before the records', with the
generations in which they last lived.
"""

from collections.abc import Sized
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np
from bpy.types import Attribute, IntAttribute, Mesh
from numpy.typing import NDArray

from ...engine.arrays import Flags, Floats, Ints, gather
from ...engine.decay import DecayingCells, compute_decay_lengths
from ...engine.eased_links import EasedLinks
from ...engine.history import History, Origin
from ...engine.run import Run
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...recipe.spans import Span
from ...recipe.traits import Traits
from ...recipe.visits import Visits, find_arrivals
from ...tasks import Progress, Task
from ..blender.attributes import Domain, get_values, read_attribute, write_attribute
from ..blender.colors import to_rec709, to_working_space
from ..blender.untyped import has_custom_property
from .world_attributes import WorldAttributes

DataType = Literal["INT", "BOOLEAN", "FLOAT", "FLOAT_COLOR", "FLOAT_VECTOR", "INT32_2D"]


_SLOW_PROPERTIES = ["reach", "counts", "is_newborn", "survives"]
"""A history works these out when they are first read."""

# The names of the mesh's custom properties.
RECIPE = "stratalife_recipe"
READOUT = "stratalife_readout"
FATE = "stratalife_fate"
WHOLE_LINEAGE = "stratalife_whole_lineage"
_COUNTS = "stratalife_counts"
_LINK_COUNT = "stratalife_links"
_FIRST_RECORD = "stratalife_first_record"
_CELL_SAMPLES = "stratalife_cell_samples"
_ORIGIN = "stratalife_origin"
"""The history's first generation, its steady generations or -1, and its dropped records. A float holds each exactly."""

_VISITS = "stratalife_visits"
_EXACT_FAMILY = "family_rec709"
"""In another working space: `family` as it was computed. Converted back, equal colours might no longer be equal."""
OWN_ATTRIBUTES = {
    *("position", "cell", "generation", "reach", "newborn", "survives", "age", "spontaneous", "decay", "family"),
    *("highlight", "eased", "eased_tangent", "board", "board_size", "core", "life_arrival", _EXACT_FAMILY),
    *("parent", "child", "link_generation", "wrap"),
}
"""The attributes that a figure of any world can have. Others are the user's."""


class Highlight(IntEnum):
    """Values of the `highlight` attribute. Without a highlight every vertex is NONE, and with one no vertex is."""

    NONE = 0
    DIMMED = 1
    LIT = 2
    PICKED = 3


class Column(NamedTuple):
    domain: Domain
    data_type: DataType
    name: str
    values: NDArray[Any]


class Layout(NamedTuple):
    """A history as a mesh stores it. `cell` and `generation` are by vertex, and `links` are pairs of vertices."""

    first_record: int
    cell: Ints
    generation: Ints
    centres: Floats
    links: Ints
    counts: list[int]
    origin: Origin
    has_whole_lineage: bool
    visits: Visits | None
    columns: list[Column]


def lay_out_history(run: Run, span: Span, world_attributes: WorldAttributes) -> Task[Layout]:
    """Compute all that `write_history` stores."""
    history, _, eased, has_whole_lineage, visits = span
    world = history.world
    decaying = history.origin.decaying
    order = np.argsort(-decaying.states, kind="stable")
    first_record = len(order)
    cell = np.concatenate([decaying.cells[order], history.cell])
    generation = np.concatenate(
        [history.first_generation + 1 - decaying.states[order], history.generation], dtype=np.intc
    )
    centres = world.centres(cell)
    links = history.links + first_record
    for done, name in enumerate(_SLOW_PROPERTIES):
        yield Progress("Counting", done, len(_SLOW_PROPERTIES))
        getattr(history, name)
    yield Progress("Storing", 0, 2)
    wraps = world.compute_link_wraps(centres, links)
    yield Progress("Storing", 1, 2)

    columns: list[tuple[Domain, DataType, str, NDArray[Any] | None]] = [
        ("POINT", "FLOAT_VECTOR", "position", centres),
        ("POINT", "INT", "cell", cell if world.cell_count else None),
        ("POINT", "INT", "generation", generation),
        ("POINT", "INT", "reach", history.reach),
        ("POINT", "BOOLEAN", "newborn", history.is_newborn),
        ("POINT", "BOOLEAN", "survives", history.survives),
        ("POINT", "INT", "decay", compute_decay_lengths(run, cell, generation) if run.longest_shown_decay else None),
        ("POINT", "FLOAT_VECTOR", "eased", eased.place if eased else None),
        ("POINT", "FLOAT_VECTOR", "eased_tangent", eased.tangent if eased else None),
        *(
            ("POINT", "FLOAT_VECTOR", name, values[(generation - history.first_generation).clip(0)])
            for name, values in world_attributes.by_generation.items()
        ),
        *(("POINT", "FLOAT_VECTOR", name, values) for name, values in world_attributes.by_record.items()),
        *_list_trait_columns(span),
        ("EDGE", "INT32_2D", ".edge_verts", links),
        ("EDGE", "INT", "parent", links[:, 0]),
        ("EDGE", "INT", "child", links[:, 1]),
        ("EDGE", "INT", "link_generation", gather(generation, links[:, 1])),
        ("EDGE", "FLOAT_VECTOR", "wrap", wraps),
    ]
    present = [Column(domain, kind, name, values) for domain, kind, name, values in columns if values is not None]
    return Layout(
        first_record,
        cell,
        generation,
        centres,
        links,
        history.counts.ravel().tolist(),
        history.origin,
        has_whole_lineage,
        visits,
        present,
    )


def write_history(mesh: Mesh, layout: Layout) -> None:
    """Replace the mesh's geometry with a history."""
    mesh.clear_geometry()
    mesh.vertices.add(len(layout.cell))
    mesh.edges.add(len(layout.links))
    mesh[_FIRST_RECORD] = layout.first_record
    mesh[_LINK_COUNT] = len(layout.links)
    mesh[_COUNTS] = layout.counts
    write_cell_samples(mesh, layout.cell)
    generation, _, steady, dropped = layout.origin
    mesh[_ORIGIN] = [float(each) for each in (generation, -1 if steady is None else steady, dropped)]
    mesh[WHOLE_LINEAGE] = layout.has_whole_lineage
    _write_visits(mesh, layout.visits)
    for column in layout.columns:
        _write_column(mesh, column)
    mesh.update()


def write_traits(mesh: Mesh, span: Span) -> None:
    """Replace the traits with those of a span that has the same records."""
    if _EXACT_FAMILY in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[_EXACT_FAMILY])
    for column in _list_trait_columns(span):
        _write_column(mesh, column)
    mesh[WHOLE_LINEAGE] = span.has_whole_lineage
    _write_visits(mesh, span.visits)
    mesh.update_tag()


def _write_visits(mesh: Mesh, visits: Visits | None) -> None:
    mesh.pop(_VISITS, None)
    if visits:
        mesh[_VISITS] = np.column_stack(visits).astype(float).ravel().tolist()


def read_visits(mesh: Mesh) -> Visits | None:
    if not has_custom_property(mesh, _VISITS):
        return None
    rows = np.array(mesh[_VISITS], float).reshape(-1, 6)
    first, last = rows[:, 1:3].T.astype(np.int32)
    return Visits(rows[:, 0].astype(np.int64), first, last, rows[:, 3:].astype(np.float32))


def _list_trait_columns(span: Span) -> list[Column]:
    traits = span.traits
    assert traits
    working = to_working_space(traits.family)
    return [
        Column("POINT", "INT", "age", traits.age),
        Column("POINT", "INT", "life_arrival", find_arrivals(span.earlier_visits, span.history)),
        Column("POINT", "FLOAT", "spontaneous", traits.spontaneous),
        Column("POINT", "FLOAT_COLOR", "family", np.column_stack([*working.T, np.ones(len(working), np.float32)])),
        *([] if working is traits.family else [Column("POINT", "FLOAT_VECTOR", _EXACT_FAMILY, traits.family)]),
    ]


def write_highlight(mesh: Mesh, lit: Flags, records: list[int]) -> None:
    states = np.full(mesh[_FIRST_RECORD] + len(lit), Highlight.DIMMED if records else Highlight.NONE, np.intc)
    record_states = states[mesh[_FIRST_RECORD] :]
    record_states[lit] = Highlight.LIT
    record_states[records] = Highlight.PICKED
    _write_column(mesh, Column("POINT", "INT", "highlight", states))
    mesh.update_tag()


def check_intact(mesh: Mesh, world: World) -> None:
    """Raise an error if the user has edited the mesh. This is quick enough for every redraw of the sidebar."""
    vertex_count = mesh[_FIRST_RECORD] + _read_starts(mesh)[-1]
    edge_count = mesh.get(_LINK_COUNT, len(mesh.edges))
    if vertex_count != len(mesh.vertices) or edge_count != len(mesh.edges):
        raise _make_edited_error()

    required_names = []
    sorted_names = []
    if vertex_count:
        required_names += ["generation", "reach", *(["cell"] if world.cell_count else [])]
        sorted_names.append("generation")
    if edge_count:
        required_names += ["link_generation", "parent", "child"]
        sorted_names.append("link_generation")
    if not all(name in mesh.attributes for name in required_names):
        raise _make_edited_error()
    if not all(_seems_sorted(mesh.attributes[name]) for name in sorted_names):
        raise _make_edited_error()


def _seems_sorted(attribute: Attribute) -> bool:
    """Return whether a few samples are in order. This detects Sort Elements, which changes no count."""
    if not isinstance(attribute, IntAttribute):
        return False
    values = attribute.data
    samples = [values[index].value for index in range(0, len(values), len(values) // 16 + 1)]
    return samples == sorted(samples)


def read_history(mesh: Mesh, world: World) -> History:
    """Return the history in an intact mesh."""
    first_record = mesh[_FIRST_RECORD]
    starts = _read_starts(mesh)
    links = (
        np.column_stack([read_values(mesh, "parent", mesh.edges), read_values(mesh, "child", mesh.edges)])
        - first_record
    )
    cells = read_cells(mesh, world)
    return History(world, starts, cells[first_record:], links, _read_origin(mesh, cells[:first_record]))


def _read_origin(mesh: Mesh, decaying_cells: Ints) -> Origin:
    generation, steady, dropped = map(int, mesh.get(_ORIGIN, (0, 0, 0)))
    last_alive = read_values(mesh, "generation", mesh.vertices if len(decaying_cells) else ())
    order = np.argsort(decaying_cells)
    decaying = DecayingCells(decaying_cells[order], generation + 1 - last_alive[order].astype(int))
    return Origin(generation, decaying, None if steady < 0 else steady, dropped)


def read_traits(mesh: Mesh) -> Traits | None:
    """Return the records' traits, or None if the mesh has none."""
    if not all(name in mesh.attributes for name in Traits._fields):
        return None
    family, age, spontaneous = (read_by_record(mesh, name) for name in Traits._fields)
    family = read_by_record(mesh, _EXACT_FAMILY) if _EXACT_FAMILY in mesh.attributes else to_rec709(family[:, :3])
    return Traits(family, age[:, 0], spontaneous[:, 0])


def read_cells(mesh: Mesh, world: World) -> Ints:
    """Return the cell of each vertex."""
    # An open plane's cell numbers are too large for an attribute.
    if world.cell_count is None:
        return world.cells_at_points(read_values(mesh, "position", mesh.vertices).reshape(-1, 3))
    return read_values(mesh, "cell", mesh.vertices)


def spread_samples(count: int) -> Ints:
    """Return a few indices, spread evenly over so many."""
    return np.linspace(0, count - 1, min(count, 16)).astype(int)


def write_cell_samples(mesh: Mesh, cells: Ints) -> None:
    """Note the cells of a few vertices, given those of all."""
    mesh[_CELL_SAMPLES] = cells[spread_samples(len(cells))].astype(float).tolist()


def read_cell_samples(mesh: Mesh) -> tuple[list[int], Ints] | None:
    """Return a few vertices and the cells that they were written for, or None if the mesh has no note of them."""
    if not has_custom_property(mesh, _CELL_SAMPLES):
        return None
    return spread_samples(len(mesh.vertices)).tolist(), np.array(mesh[_CELL_SAMPLES]).astype(np.int64)


def get_first_record(mesh: Mesh) -> int:
    """Return the vertex that is record 0."""
    return int(mesh.get(_FIRST_RECORD, 0))


def read_by_record(mesh: Mesh, name: str) -> NDArray[Any]:
    """Return a vertex attribute as a 2D array with a row for each record."""
    count = len(mesh.vertices)
    rows = read_values(mesh, name, mesh.vertices).reshape(count, -1 if count else 1)
    return rows[get_first_record(mesh) :]


def read_selection(mesh: Mesh) -> Flags:
    """Return whether each record is selected."""
    selected = np.zeros(len(mesh.vertices), bool)
    mesh.vertices.foreach_get("select", selected)
    return selected[get_first_record(mesh) :]


def write_selection(mesh: Mesh, selected: Flags) -> None:
    """Select records and the edges between them. Otherwise Edit Mode would select the ends of the old edges."""
    selected = np.pad(selected, (len(mesh.vertices) - len(selected), 0))
    mesh.vertices.foreach_set("select", selected)
    mesh.edges.foreach_set("select", selected[read_values(mesh, ".edge_verts", mesh.edges).reshape(-1, 2)].all(axis=1))


def read_eased(mesh: Mesh) -> EasedLinks | None:
    """Return the records' eased links, or None if the mesh has none."""
    if "eased" not in mesh.attributes:
        return None
    return EasedLinks(read_by_record(mesh, "eased"), read_by_record(mesh, "eased_tangent"))


def read_generation_vector(mesh: Mesh, name: str, generation: int) -> Floats | None:
    """Return a per-generation attribute as the tree reads it: from the first vertex of that generation or later."""
    if name not in mesh.attributes or not len(mesh.vertices):
        return None
    vertex = min(
        mesh[_FIRST_RECORD] + _read_starts(mesh)[generation - read_generations(mesh).start], len(mesh.vertices) - 1
    )
    return np.array(get_values(mesh.attributes[name])[vertex].vector)


def read_generations(mesh: Mesh) -> range:
    """Return the generations that the mesh holds."""
    first = int(mesh.get(_ORIGIN, [0])[0])
    return range(first, first + len(mesh[_COUNTS]) // 3)


def read_counts(mesh: Mesh, generation: int) -> list[int]:
    """Return a row of `History.counts`, without reading the history."""
    row = generation - read_generations(mesh).start
    return list(mesh[_COUNTS][3 * row : 3 * row + 3])


def read_all_counts(mesh: Mesh) -> NDArray[Any]:
    """Return all of `History.counts`, without reading the history."""
    return np.array(mesh[_COUNTS]).reshape(-1, 3)


def _read_starts(mesh: Mesh) -> NDArray[Any]:
    """Return `History.starts`: the index of each generation's first record, and then the number of records."""
    return np.concatenate([[0], np.cumsum(read_all_counts(mesh)[:, 0])])


def _write_column(mesh: Mesh, column: Column) -> None:
    """Values that only records have are padded with zeros at the front, for the first generation's decaying cells."""
    domain, data_type, name, values = column
    if count := len(mesh.vertices if domain == "POINT" else mesh.edges):
        if len(values) < count:
            values = np.concatenate([np.zeros((count - len(values), *values.shape[1:]), values.dtype), values])
        write_attribute(mesh, domain, data_type, name, values)


def read_values(mesh: Mesh, name: str, elements: Sized) -> NDArray[Any]:
    """Return all of an attribute's numbers as a flat array. `elements` is the mesh's vertices or its edges."""
    if not len(elements):
        return np.empty(0, np.intc)
    if name not in mesh.attributes:
        raise _make_edited_error()
    return read_attribute(mesh.attributes[name]).ravel()


def _make_edited_error() -> StratalifeError:
    return StratalifeError("The figure's mesh has been edited, so it no longer holds its history. Press Rebuild.")
