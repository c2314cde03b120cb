"""Keeping the attributes, vertex groups and shape keys that the user has added, while a figure's mesh is rewritten.

A value belongs to a record or a link: a cell in a generation, or two of those. When the new history lacks that, the
value is put aside on the mesh, and it comes back with the next history that has it.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import bmesh
import numpy as np
from bpy.types import Attribute, Mesh, Object
from numpy.typing import NDArray

from ...engine.arrays import NOWHERE, Floats, Ints
from ...engine.worlds.world import World
from ...errors import warn_user
from ..blender.attributes import VALUE_FORMATS, read_attribute, write_attribute
from . import history_mesh

_PUT_ASIDE = "stratalife_put_aside"
"""On the mesh: an .npz file that has the places and the values of each layer."""
_NO_WEIGHT = -1.0


@contextmanager
def keep_user_layers(owner: Object, old_world: World, new_world: World, layout: history_mesh.Layout) -> Iterator[None]:
    """Put the user's layers back after the block has written `layout` to the mesh, and warn of what cannot be kept."""
    mesh = cast(Mesh, owner.data)
    attributes = [
        (each.name, each.data_type, each.domain, _read_portable(each)) for each in _list_user_attributes(mesh)
    ]
    counts = {"faces": len(mesh.polygons), "skin radii": len(mesh.skin_vertices)}
    lost = [name for name, count in counts.items() if count]
    if attributes or owner.vertex_groups or mesh.shape_keys:
        mover = _Mover(mesh, old_world, new_world, layout)
        groups = _read_vertex_groups(owner, mesh)
        active_group = owner.vertex_groups.active_index
        colors = mesh.color_attributes
        color_names = colors.active_color_name, colors.default_color_name
        offsets = _read_shape_offsets(mesh)
        if offsets:
            _resize_shape_keys(mesh, len(layout.cell))
        yield
        for name, data_type, domain, values in attributes:
            _write_user_attribute(mesh, mover, name, data_type, domain, values)
        for name, (is_locked, weights) in groups.items():
            _write_vertex_group(owner, mover, name, is_locked, weights)
        for name, old in offsets.items():
            moved = mover.move("shape key", name, old, np.zeros((len(mesh.vertices), 3), np.float32))
            shape = history_mesh.read_values(mesh, "position", mesh.vertices) + moved.ravel()
            mesh.shape_keys.key_blocks[name].data.foreach_set("co", shape.astype(np.float32))
        mover.store(mesh)
        lost += mover.lost
        if groups:
            owner.vertex_groups.active_index = active_group
        colors.active_color_name, colors.default_color_name = color_names
        mesh.update()
    else:
        mesh.pop(_PUT_ASIDE, None)
        yield
    if lost:
        warn_user(
            f"Some of what you added to the mesh of {owner.name} has no place in its new history, and is lost: "
            f"{', '.join(lost)}. Undo brings it back."
        )


class _Mover:
    """Moves values to the records and links of a new history. A record's place is its generation and its cell."""

    def __init__(self, mesh: Mesh, old_world: World, new_world: World, layout: history_mesh.Layout) -> None:
        self._worlds = old_world, new_world
        self._new_places = np.column_stack([layout.generation, layout.cell])
        self._new_links = layout.links
        self._old_aside = dict(np.load(io.BytesIO(mesh[_PUT_ASIDE]))) if mesh.get(_PUT_ASIDE) else {}
        self._aside: dict[str, Any] = {}
        self.lost: list[str] = []
        """The names of the layers that had values on cells which the new world does not have."""

        places = np.full((len(mesh.vertices), 2), NOWHERE, np.int64)
        if {"generation", *(["cell"] if old_world.cell_count else [])} <= set(mesh.attributes.keys()):
            places[:, 0] = history_mesh.read_values(mesh, "generation", mesh.vertices)
            places[:, 1] = self._renumber(history_mesh.read_cells(mesh, old_world))
        ends = history_mesh.read_values(mesh, ".edge_verts", mesh.edges).reshape(-1, 2)
        self._old_places = {"POINT": places[:, None], "EDGE": places[ends]}
        self._targets: dict[str, Ints] = {}

    def move(self, kind: str, name: str, old: NDArray[Any], new: NDArray[Any], domain: str = "POINT") -> NDArray[Any]:
        """Fill an array of default values with a layer's old ones, and return it."""
        key = f"{kind} {domain} {name.encode().hex()}"
        places = self._old_places[domain]
        if domain not in self._targets:
            self._targets[domain] = self._find(places)
        targets = self._targets[domain]
        if key in self._old_aside:
            aside = self._old_aside[f"places of {key}"]
            aside[..., 1] = self._renumber(aside[..., 1].ravel()).reshape(aside.shape[:2])
            places, targets = np.concatenate([aside, places]), np.concatenate([self._find(aside), targets])
            old = np.concatenate([self._old_aside[key], old])

        is_set = (old != (new[0] if len(new) else 0)).any(axis=tuple(range(1, old.ndim)))
        is_left = is_set & (targets == NOWHERE)
        has_place = (places[..., 1] != NOWHERE).all(axis=1)
        if (is_left & ~has_place).any():
            self.lost.append(name)
        if (is_left & has_place).any():
            self._aside |= {key: old[is_left & has_place], f"places of {key}": places[is_left & has_place]}
        new[targets[is_set & ~is_left]] = old[is_set & ~is_left]
        return new

    def store(self, mesh: Mesh) -> None:
        mesh.pop(_PUT_ASIDE, None)
        if self._aside:
            file = io.BytesIO()
            np.savez_compressed(file, **self._aside)
            mesh[_PUT_ASIDE] = file.getvalue()

    def _renumber(self, cells: Ints) -> Ints:
        old, new = self._worlds
        if old.has_coordinates and new.has_coordinates and old.dimensions == new.dimensions:
            return new.cells_at(old.coordinates(cells))
        return cells if old.describe() == new.describe() else np.full(len(cells), NOWHERE)

    def _find(self, places: Ints) -> Ints:
        """Return the new vertex or edge at each of (n, 1 or 2, 2) places, or NOWHERE."""
        vertices = _find_pairs(places.reshape(-1, 2), self._new_places).reshape(places.shape[:2])
        return vertices[:, 0] if places.shape[1] == 1 else _find_pairs(np.sort(vertices, axis=1), self._new_links)


def _list_user_attributes(mesh: Mesh) -> list[Attribute]:
    return [
        attribute
        for attribute in mesh.attributes
        if not (
            attribute.name in history_mesh.OWN_ATTRIBUTES or attribute.is_internal or attribute.name.startswith(".")
        )
    ]


def _read_portable(attribute: Attribute) -> NDArray[Any] | None:
    is_portable = attribute.domain in ("POINT", "EDGE") and attribute.data_type in VALUE_FORMATS
    return read_attribute(attribute) if is_portable else None


def _write_user_attribute(
    mesh: Mesh, mover: _Mover, name: str, data_type: Any, domain: Any, old: NDArray[Any] | None
) -> None:
    attribute = mesh.attributes.new(name, data_type, domain)
    if old is not None:
        write_attribute(
            mesh, domain, data_type, name, mover.move(data_type, name, old, read_attribute(attribute), domain)
        )
    # A face or a corner has no values to lose unless the mesh had faces, which are named themselves.
    elif domain in ("POINT", "EDGE"):
        mover.lost.append(name)


def _read_vertex_groups(owner: Object, mesh: Mesh) -> dict[str, tuple[bool, Floats]]:
    """Return whether each group is locked, and its weights, by its name."""
    weights = np.full((len(owner.vertex_groups), len(mesh.vertices)), _NO_WEIGHT, np.float32)
    # Blender has no way to read weights in bulk.
    for index, vertex in enumerate(mesh.vertices if len(weights) else ()):
        for member in vertex.groups:
            if member.group < len(weights):
                weights[member.group, index] = member.weight
    return {group.name: (group.lock_weight, weights[group.index]) for group in owner.vertex_groups}


def _write_vertex_group(owner: Object, mover: _Mover, name: str, is_locked: bool, old: Floats) -> None:
    group = owner.vertex_groups.get(name) or owner.vertex_groups.new(name=name)
    # One more than there are vertices, so that an empty mesh too has the default to compare with.
    weights = mover.move("group", name, old, np.full(len(cast(Mesh, owner.data).vertices) + 1, _NO_WEIGHT, np.float32))
    order = np.argsort(weights)
    values, starts = np.unique(weights[order], return_index=True)
    for weight, vertices in list(zip(values.tolist(), np.split(order, starts[1:]), strict=True))[1:]:
        group.add(vertices.tolist(), weight, "REPLACE")
    group.lock_weight = is_locked


def _read_shape_offsets(mesh: Mesh) -> dict[str, Floats]:
    """Return how far each shape key moves each vertex, by its name. A key of another length moves none."""
    offsets = {}
    for key in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        positions = history_mesh.read_values(mesh, "position", mesh.vertices).astype(np.float32)
        shape = positions.copy()
        if len(key.data) == len(mesh.vertices):
            key.data.foreach_get("co", shape)
        offsets[key.name] = (shape - positions).reshape(-1, 3)
    return offsets


def _find_pairs(wanted: Ints, pairs: Ints) -> Ints:
    """Return the index of each wanted row in `pairs`, or NOWHERE. Both are (n, 2)."""
    both = np.concatenate([wanted, pairs]).astype(np.int64)
    # An open plane's cell numbers are too large to combine with another number, so their ranks stand for them.
    keys = both[:, 0] * len(both) + np.unique(both[:, 1], return_inverse=True)[1]
    ranks = np.unique(keys, return_inverse=True)[1]
    indices_by_rank = np.full(len(both), NOWHERE)
    indices_by_rank[ranks[len(wanted) :]] = np.arange(len(pairs))
    indices: Ints = indices_by_rank[ranks[: len(wanted)]]
    return indices


def _resize_shape_keys(mesh: Mesh, vertex_count: int) -> None:
    """Only BMesh can do this in place, which keeps the keys' settings, keyframes and drivers.

    Blender notes on the console that the BMesh lacks the keys. Loading the mesh into it first can crash Blender.
    """
    editable = bmesh.new()
    for _ in range(vertex_count):
        editable.verts.new()
    editable.to_mesh(mesh)
    editable.free()
