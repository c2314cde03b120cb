"""A history as a mesh: vertices are records, edges are links, and attributes carry the rest."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.history import History
from ..engine.world import World
from ..errors import StratalifeError
from .easing import Eased

MOST_ELEMENTS = 2**24
"""Nodes count in single-precision floats, which are exact up to here."""

RECIPE = "stratalife_recipe"
_COUNTS = "stratalife_counts"
_LAYOUTS: dict[str, tuple[str, Any, int]] = {
    "INT": ("value", np.int32, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "INT32_2D": ("value", np.int32, 2),
}


class Highlight(IntEnum):
    """Values of the `highlight` attribute. Any one record tells whether there is a highlight."""

    NONE = 0
    DIMMED = 1
    LIT = 2
    PICKED = 3


def write_history(mesh: Any, history: History, eased: Eased) -> None:
    survives = np.zeros(len(history.cell), bool)
    survives[history.links[history.survival, 0]] = True
    mesh.clear_geometry()
    mesh.vertices.add(len(history.cell))
    mesh.edges.add(len(history.links))
    for domain, data_type, name, values in [
        ("POINT", "FLOAT_VECTOR", "position", history.world.centres(history.cell)),
        ("POINT", "INT", "cell", history.cell),
        ("POINT", "INT", "generation", history.generation),
        ("POINT", "INT", "reach", history.reach),
        ("POINT", "BOOLEAN", "newborn", history.newborn),
        ("POINT", "BOOLEAN", "survives", survives),
        ("POINT", "FLOAT_VECTOR", "eased", eased.place),
        ("POINT", "FLOAT_VECTOR", "eased_tangent", eased.tangent),
        ("EDGE", "INT32_2D", ".edge_verts", history.links),
        ("EDGE", "INT", "parent", history.links[:, 0]),
        ("EDGE", "INT", "child", history.links[:, 1]),
        ("EDGE", "INT", "link_generation", history.generation[history.links[:, 1]]),
    ]:
        _write(mesh, domain, data_type, name, values)
    mesh[_COUNTS] = history.counts.ravel().tolist()
    mesh.update()


def write_highlight(mesh: Any, history: History, picked: Iterable[int]) -> None:
    records = list(picked)
    states = np.full(len(history.cell), Highlight.DIMMED if records else Highlight.NONE)
    states[history.ancestry(records)] = Highlight.LIT
    states[records] = Highlight.PICKED
    _write(mesh, "POINT", "INT", "highlight", states)
    mesh.update_tag()


def read_history(mesh: Any, world: World) -> History:
    starts = np.concatenate([[0], np.cumsum(np.asarray(mesh[_COUNTS])[::3])])
    if starts[-1] != len(mesh.vertices):
        raise _edited()
    links = np.column_stack([_read(mesh, "parent", mesh.edges), _read(mesh, "child", mesh.edges)])
    return History(world, starts, _read(mesh, "cell", mesh.vertices), links)


def read_eased(mesh: Any) -> Eased:
    return Eased(*(_read(mesh, name, mesh.vertices).reshape(-1, 3) for name in ("eased", "eased_tangent")))


def last_generation(mesh: Any) -> int:
    return len(mesh[_COUNTS]) // 3 - 1


def read_counts(mesh: Any, generation: int) -> list[int]:
    """A row of `History.counts`, without reading the history."""
    return list(mesh[_COUNTS][3 * generation : 3 * generation + 3])


def _write(mesh: Any, domain: str, data_type: str, name: str, values: NDArray[Any]) -> None:
    if len(values):
        field, dtype, _ = _LAYOUTS[data_type]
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
    return StratalifeError("The figure's mesh has been edited, so it no longer holds its history. Press New Sphere.")
