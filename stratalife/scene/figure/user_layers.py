"""Keeping the attributes, vertex groups and shape keys that the user has added, while a figure's mesh is rewritten.

Their values stay with the records and links that both histories have: the same cell in the same generation.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

import bmesh
import numpy as np
from bpy.types import Attribute, Mesh, Object
from numpy.typing import NDArray

from ...engine.arrays import NOWHERE, Floats, Ints
from ...engine.worlds.world import World
from ...errors import warn_user
from ..untyped import get_attribute_data
from . import storage


class _UserAttribute(NamedTuple):
    name: str
    data_type: Any
    domain: Any
    rows: NDArray[Any] | None
    """None if its values cannot be carried over."""


class _VertexGroup(NamedTuple):
    name: str
    is_locked: bool
    vertices_by_weight: dict[float, list[int]]


class _Matches(NamedTuple):
    """For each old vertex and edge, the new one that is the same record or link, or NOWHERE."""

    vertices: Ints
    edges: Ints


def has_user_layers(owner: Object) -> bool:
    mesh = cast(Mesh, owner.data)
    return bool(_list_user_attributes(mesh) or owner.vertex_groups or mesh.shape_keys)


def _list_user_attributes(mesh: Mesh) -> list[Attribute]:
    return [
        attribute
        for attribute in mesh.attributes
        if not (attribute.name in storage.OWN_ATTRIBUTES or attribute.is_internal or attribute.name.startswith("."))
    ]


@contextmanager
def keep_user_layers(owner: Object, old_world: World, new_world: World, layout: storage.Layout) -> Iterator[None]:
    """Put the user's layers back after the block has written `layout` to the mesh, and warn of what they lose."""
    mesh = cast(Mesh, owner.data)
    own_names = {column.name for column in layout.columns}
    attributes = [_read_attribute(each) for each in _list_user_attributes(mesh) if each.name not in own_names]
    counts = {"faces": len(mesh.polygons), "skin radii": len(mesh.skin_vertices)}
    lost = [name for name, count in counts.items() if count]
    if attributes or owner.vertex_groups or mesh.shape_keys:
        matches = _match_elements(mesh, old_world, new_world, layout)
        groups = _read_vertex_groups(owner, mesh)
        active_group = owner.vertex_groups.active_index
        colors = mesh.color_attributes
        color_names = colors.active_color_name, colors.default_color_name
        offsets = _read_shape_offsets(mesh)
        if offsets:
            _resize_shape_keys(mesh, len(layout.cell))
        yield
        lost += [each.name for each in attributes if not _write_attribute(mesh, each, matches)]
        lost += [each.name for each in groups if not _write_vertex_group(owner, each, matches.vertices)]
        lost += [name for name, each in offsets.items() if not _write_shape_key(mesh, name, each, matches.vertices)]
        if groups:
            owner.vertex_groups.active_index = active_group
        colors.active_color_name, colors.default_color_name = color_names
        mesh.update()
    else:
        yield
    if lost:
        warn_user(
            f"Some of what you added to the mesh of {owner.name} has no place in its new history, and is lost: "
            f"{', '.join(lost)}. Undo brings it back."
        )


def _match_elements(mesh: Mesh, old_world: World, new_world: World, layout: storage.Layout) -> _Matches:
    vertices = np.full(len(mesh.vertices), NOWHERE)
    if {"generation", *(["cell"] if old_world.cell_count else [])} <= set(mesh.attributes.keys()):
        cells = storage.read_cells(mesh, old_world)
        if old_world.has_coordinates and new_world.has_coordinates and old_world.dimensions == new_world.dimensions:
            cells = new_world.cells_at(old_world.coordinates(cells))
        elif old_world.describe() != new_world.describe():
            cells = np.full(len(cells), NOWHERE)
        generations = storage.read_values(mesh, "generation", mesh.vertices)
        vertices = _find_pairs(np.column_stack([generations, cells]), np.column_stack([layout.generation, layout.cell]))
    ends = vertices[storage.read_values(mesh, ".edge_verts", mesh.edges).reshape(-1, 2)]
    return _Matches(vertices, _find_pairs(np.sort(ends, axis=1), layout.links))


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


def _move_rows(old: NDArray[Any], new: NDArray[Any], targets: Ints) -> bool:
    """Copy rows into an array of default values, and return whether those left behind had only the default."""
    is_kept = targets != NOWHERE
    is_whole = bool((old[~is_kept] == (new[0] if len(new) else 0)).all())
    new[targets[is_kept]] = old[is_kept]
    return is_whole


def _read_attribute(attribute: Attribute) -> _UserAttribute:
    is_portable = attribute.domain in ("POINT", "EDGE") and attribute.data_type in storage.VALUE_FORMATS
    rows = _read_rows(attribute) if is_portable else None
    return _UserAttribute(attribute.name, attribute.data_type, attribute.domain, rows)


def _read_rows(attribute: Attribute) -> NDArray[Any]:
    field, dtype, width = storage.VALUE_FORMATS[attribute.data_type]
    values = get_attribute_data(attribute)
    rows = np.empty((len(values), width), dtype)
    values.foreach_get(field, rows.ravel())
    return rows


def _write_attribute(mesh: Mesh, old: _UserAttribute, matches: _Matches) -> bool:
    """Add an attribute again, and return whether it has kept all its values."""
    attribute = mesh.attributes.new(old.name, old.data_type, old.domain)
    if old.rows is None:
        # A face or a corner has no values to lose unless the mesh had faces, which are named themselves.
        return old.domain in ("FACE", "CORNER")
    rows = _read_rows(attribute)
    is_whole = _move_rows(old.rows, rows, matches.vertices if old.domain == "POINT" else matches.edges)
    get_attribute_data(attribute).foreach_set(storage.VALUE_FORMATS[old.data_type][0], rows.ravel())
    return is_whole


def _read_vertex_groups(owner: Object, mesh: Mesh) -> list[_VertexGroup]:
    groups = [_VertexGroup(group.name, group.lock_weight, defaultdict(list)) for group in owner.vertex_groups]
    # Blender has no way to read weights in bulk.
    for index, vertex in enumerate(mesh.vertices if groups else ()):
        for member in vertex.groups:
            if member.group < len(groups):
                groups[member.group].vertices_by_weight[member.weight].append(index)
    return groups


def _write_vertex_group(owner: Object, old: _VertexGroup, targets: Ints) -> bool:
    """Add a vertex group again, and return whether it has kept all its vertices."""
    group = owner.vertex_groups.get(old.name) or owner.vertex_groups.new(name=old.name)
    is_whole = True
    for weight, vertices in old.vertices_by_weight.items():
        kept = [target for target in targets[vertices].tolist() if target != NOWHERE]
        group.add(kept, weight, "REPLACE")
        is_whole &= len(kept) == len(vertices)
    group.lock_weight = old.is_locked
    return is_whole


def _read_shape_offsets(mesh: Mesh) -> dict[str, Floats]:
    """Return how far each shape key moves each vertex, by its name."""
    offsets = {}
    for key in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        positions = storage.read_values(mesh, "position", mesh.vertices)
        shape = positions.copy()
        # Release 0.1.0 left a key at its old length when it rewrote the mesh.
        if len(key.data) == len(mesh.vertices):
            key.data.foreach_get("co", shape)
        offsets[key.name] = (shape - positions).reshape(-1, 3)
    return offsets


def _resize_shape_keys(mesh: Mesh, vertex_count: int) -> None:
    """Only BMesh can do this in place, which keeps the keys' settings, keyframes and drivers.

    Blender notes on the console that the BMesh lacks the keys. Loading the mesh into it first can crash Blender.
    """
    editable = bmesh.new()
    for _ in range(vertex_count):
        editable.verts.new()
    editable.to_mesh(mesh)
    editable.free()


def _write_shape_key(mesh: Mesh, name: str, old_offsets: Floats, targets: Ints) -> bool:
    """Fill a resized shape key, and return whether it has kept all its offsets."""
    positions = storage.read_values(mesh, "position", mesh.vertices)
    offsets = np.zeros((len(mesh.vertices), 3), np.float32)
    is_whole = _move_rows(old_offsets, offsets, targets)
    mesh.shape_keys.key_blocks[name].data.foreach_set("co", (positions + offsets.ravel()).astype(np.float32))
    return is_whole
