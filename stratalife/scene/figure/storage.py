"""A history as a mesh: vertices are records, edges are links, and attributes carry the rest.

A start pattern can have decaying cells, which are not records. They come first, as if they had
lived in generations before 0.
"""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Flags, Floats, gather
from ...engine.decay import compute_decay_lengths, find_decaying_cells
from ...engine.history import History
from ...engine.run import Run
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...recipe.traits import Traits
from .eased_links import EasedLinks

MAX_ELEMENTS = 2**24
"""Nodes count in single-precision floats, which are exact up to here."""

RECIPE = "stratalife_recipe"
READOUT = "stratalife_readout"
FATE = "stratalife_fate"
_COUNTS = "stratalife_counts"
_LINKS = "stratalife_links"
_LEAD = "stratalife_first_record"
_LAYOUTS: dict[str, tuple[str, Any, int]] = {
    "INT": ("value", np.int32, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT": ("value", np.float32, 1),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "INT32_2D": ("value", np.int32, 2),
}


class Highlight(IntEnum):
    """Values of the `highlight` attribute. Any one vertex tells whether there is a highlight."""

    NONE = 0
    DIMMED = 1
    LIT = 2
    PICKED = 3


def write_history(
    mesh: Any, run: Run, history: History, eased: EasedLinks | None, traits: Traits, by_generation: dict[str, Floats]
) -> None:
    world, early = history.world, find_decaying_cells(run, history, 0)
    order = np.argsort(-early.states, kind="stable")
    lead = len(order)
    cell = np.concatenate([early.cells[order], history.cell])
    generation = np.concatenate([1 - early.states[order], history.generation], dtype=np.int32)
    centres, links = world.centres(cell), history.links + lead
    mesh.clear_geometry()
    mesh.vertices.add(len(cell))
    mesh.edges.add(len(links))
    mesh[_LEAD], mesh[_LINKS], mesh[_COUNTS] = lead, len(links), history.counts.ravel().tolist()
    columns: list[tuple[str, str, str, NDArray[Any] | None]] = [
        ("POINT", "FLOAT_VECTOR", "position", centres),
        ("POINT", "INT", "cell", cell if world.cell_count else None),
        ("POINT", "INT", "generation", generation),
        ("POINT", "INT", "reach", history.reach),
        ("POINT", "BOOLEAN", "newborn", history.newborn),
        ("POINT", "BOOLEAN", "survives", history.survives),
        ("POINT", "INT", "age", traits.age),
        ("POINT", "FLOAT", "spontaneous", traits.spontaneous),
        ("POINT", "INT", "decay", compute_decay_lengths(run, cell, generation) if run.max_states > 2 else None),
        ("POINT", "FLOAT_VECTOR", "eased", eased.place if eased else None),
        ("POINT", "FLOAT_VECTOR", "eased_tangent", eased.tangent if eased else None),
        *(("POINT", "FLOAT_VECTOR", name, values[generation.clip(0)]) for name, values in by_generation.items()),
        ("EDGE", "INT32_2D", ".edge_verts", links),
        ("EDGE", "INT", "parent", links[:, 0]),
        ("EDGE", "INT", "child", links[:, 1]),
        ("EDGE", "INT", "link_generation", gather(generation, links[:, 1])),
        ("EDGE", "FLOAT_VECTOR", "wrap", world.compute_link_wraps(centres, links)),
    ]
    for domain, data_type, name, values in columns:
        if values is not None:
            write_attribute(mesh, domain, data_type, name, values)
    write_family(mesh, traits.family)
    mesh.update()


def write_family(mesh: Any, colors: Floats) -> None:
    opaque = np.column_stack([*colors.T, np.ones(len(colors), np.float32)])
    write_attribute(mesh, "POINT", "FLOAT_COLOR", "family", opaque)
    mesh.update_tag()


def write_highlight(mesh: Any, lit: Flags, records: list[int]) -> None:
    states = np.full(mesh[_LEAD] + len(lit), Highlight.DIMMED if records else Highlight.NONE, np.int32)
    of_records = states[mesh[_LEAD] :]
    of_records[lit] = Highlight.LIT
    of_records[records] = Highlight.PICKED
    write_attribute(mesh, "POINT", "INT", "highlight", states)
    mesh.update_tag()


def check_intact(mesh: Any) -> None:
    """Quick enough for every redraw of the sidebar."""
    by_vertex, by_edge = bool(len(mesh.vertices)), bool(len(mesh.edges))
    ordered = ["generation"] * by_vertex + ["link_generation"] * by_edge
    needed = ordered + ["reach"] * by_vertex + ["parent", "child"] * by_edge
    counted = mesh[_LEAD] + _starts(mesh)[-1], mesh.get(_LINKS, len(mesh.edges))
    if counted != (len(mesh.vertices), len(mesh.edges)) or not all(name in mesh.attributes for name in needed):
        raise _edited()
    if not all(_seems_sorted(mesh.attributes[name]) for name in ordered):
        raise _edited()


def _seems_sorted(attribute: Any) -> bool:
    """Sort Elements changes no count, but shows in a few samples."""
    if attribute.data_type != "INT":
        return False
    values = attribute.data
    samples = [values[at].value for at in range(0, len(values), len(values) // 16 + 1)]
    return samples == sorted(samples)


def read_history(mesh: Any, world: World) -> History:
    check_intact(mesh)
    lead, starts = mesh[_LEAD], _starts(mesh)
    links = np.column_stack([_read(mesh, "parent", mesh.edges), _read(mesh, "child", mesh.edges)]) - lead
    # An open plane's cell numbers are too large for an attribute.
    if world.cell_count is None:
        cell = world.cell_at(_read(mesh, "position", mesh.vertices).reshape(-1, 3))
    else:
        cell = _read(mesh, "cell", mesh.vertices)
    return History(world, starts, cell[lead:], links)


def read_attribute(mesh: Any, name: str) -> NDArray[Any]:
    """A row for each record."""
    return _read(mesh, name, mesh.vertices).reshape(len(mesh.vertices), -1 if len(mesh.vertices) else 1)[
        mesh.get(_LEAD, 0) :
    ]


def read_selection(mesh: Any) -> Flags:
    selected = np.zeros(len(mesh.vertices), bool)
    mesh.vertices.foreach_get("select", selected)
    return selected[mesh.get(_LEAD, 0) :]


def write_selection(mesh: Any, selected: Flags) -> None:
    """With the edges between the selected vertices, or Edit Mode would select what the old ones join."""
    selected = np.pad(selected, (len(mesh.vertices) - len(selected), 0))
    mesh.vertices.foreach_set("select", selected)
    mesh.edges.foreach_set("select", selected[_read(mesh, ".edge_verts", mesh.edges).reshape(-1, 2)].all(axis=1))


def read_eased(mesh: Any, records: int) -> EasedLinks | None:
    """For the first so many records."""
    if "eased" not in mesh.attributes:
        return None
    whole = (_read(mesh, name, mesh.vertices).reshape(-1, 3) for name in ("eased", "eased_tangent"))
    return EasedLinks(*(values[mesh[_LEAD] :][:records] for values in whole))


def read_generation_vector(mesh: Any, name: str, generation: int) -> Floats | None:
    """As the tree finds it: on the first vertex of that generation or a later one."""
    if name not in mesh.attributes or not len(mesh.vertices):
        return None
    vertex = min(mesh[_LEAD] + _starts(mesh)[generation], len(mesh.vertices) - 1)
    return np.array(mesh.attributes[name].data[vertex].vector)


def read_last_generation(mesh: Any) -> int:
    return len(mesh[_COUNTS]) // 3 - 1


def read_counts(mesh: Any, generation: int) -> list[int]:
    """A row of `History.counts`, without reading the history."""
    return list(mesh[_COUNTS][3 * generation : 3 * generation + 3])


def read_all_counts(mesh: Any) -> NDArray[Any]:
    """All of `History.counts`."""
    return np.array(mesh[_COUNTS]).reshape(-1, 3)


def _starts(mesh: Any) -> NDArray[Any]:
    return np.concatenate([[0], np.cumsum(read_all_counts(mesh)[:, 0])])


def write_attribute(mesh: Any, domain: str, data_type: str, name: str, values: NDArray[Any]) -> None:
    """Values that only records have are put on the last vertices."""
    if count := len(mesh.vertices if domain == "POINT" else mesh.edges):
        field, dtype, _ = _LAYOUTS[data_type]
        if len(values) < count:
            values = np.concatenate([np.zeros((count - len(values), *values.shape[1:]), dtype), values])
        target = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, domain)
        target.data.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def _read(mesh: Any, name: str, elements: Any) -> NDArray[Any]:
    if not len(elements):
        return np.empty(0, np.int32)
    if name not in mesh.attributes:
        raise _edited()
    field, dtype, width = _LAYOUTS[mesh.attributes[name].data_type]
    values = np.empty(len(elements) * width, dtype)
    mesh.attributes[name].data.foreach_get(field, values)
    return values


def _edited() -> StratalifeError:
    return StratalifeError("The figure's mesh has been edited, so it no longer holds its history. Press Rebuild.")
