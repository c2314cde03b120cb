"""A binding: a hidden object that ties a surface to places on the object that it was made from, its source.

A point's place is where it was when it was bound, in the surface's own space. The binding's vertices are, in order:
the source's as the viewport had them, with their faces; the source's as a render had them, if those differ; and one for
each corner of the skin. A mesh that has either number of vertices is taken to be that one. On any other, as after a
change of subdivision, places are found through Blender's `rest_position`, which passes through modifiers.

position  the `rest_position`
place     for a corner, that of the source's point under it
ends      for a corner, with `weights`: the vertices of the viewport's triangle there
height    for a corner, with `offset`: how far it lies from that point along the normal, and what is left of the way
copy      on faces: the modifiers' copies of a face all have one rest position, so each gets its own number
cell      on faces: the nearest cell
counts    all alike: the viewport's vertices, the render's, and the first corner's vertex
facts     all alike: the share of all corners in one copy, 1 if there are rest positions, and 1 if the faces are cells
"""

from typing import NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Attribute, Mesh, Object

from ....engine.arrays import Floats, Ints
from ....engine.worlds.faces import Faces
from ....engine.worlds.surface import Surface
from ....recipe.worlds.surface import measure_cell_width
from ...blender.attributes import get_values, read_attribute, write_attribute
from ...blender.meshes import (
    find_nearest,
    interpolate_in_triangles,
    make_mesh,
    read_mesh,
    read_normals,
    read_triangles,
    read_uvs,
)
from ...blender.ownership import Ledger, claim, get_role
from .skin import compute_fingerprint

REST_POSITION = "rest_position"
ROLE = "binding"
_FACES = "faces"
_MAX_MISS = 2.5
_MIN_FITTING_SHARE = 0.9
"""A shape fits a surface if this share of the surface's corners is within `_MAX_MISS` cell widths of it."""


class Shape(NamedTuple):
    """An object's mesh after its modifiers."""

    faces: Faces
    triangle_corners: Ints
    normals: Floats
    rest: Floats | None
    uvs: Floats | None
    """(corners, 2)"""

    @property
    def triangles(self) -> Ints:
        """(triangles, 3) vertices."""
        return self.faces.corners[self.triangle_corners]

    @classmethod
    def read(cls, mesh: Mesh | None) -> "Shape":
        if mesh is None:
            return cls(read_mesh(None), np.empty((0, 3), int), np.empty((0, 3)), None, None)
        rest: Attribute | None = mesh.attributes.get(REST_POSITION)
        is_usable = rest is not None and (rest.domain, rest.data_type) == ("POINT", "FLOAT_VECTOR")
        return cls(
            read_mesh(mesh),
            read_triangles(mesh, "loops"),
            read_normals(mesh),
            read_attribute(rest) if is_usable else None,
            read_uvs(mesh),
        )


class Anchors(NamedTuple):
    """The attributes of the skin's corners."""

    ends: Ints
    weights: Floats
    height: Floats
    offset: Floats

    def locate(self, vertices: Floats, normals: Floats) -> Floats:
        """Return where the corners are on a source that has the viewport's vertices."""
        point, normal = (np.einsum("ni,nij->nj", self.weights, each[self.ends]) for each in (vertices, normals))
        corners: Floats = point + normal * self.height[:, None] + self.offset
        return corners


def has_own_faces(surface: Surface, source: Faces) -> bool:
    """Return whether an object's faces are the surface's cells, going by their corners."""
    return len(source.corners) == len(surface.faces.corners) + len(surface.faces.left_out)


def find_own_places(surface: Surface, source: Faces) -> Floats:
    """Return the places of the vertices of an object that `has_own_faces`, in whichever pose it is."""
    places = source.vertices.copy()
    places[source.corners[surface.faces.source_corners]] = surface.faces.vertices[surface.faces.corners]
    return places


def anchor_corners(surface: Surface, shape: Shape, places: Floats) -> Anchors | None:
    """Tie the skin's corners to a shape whose vertices have these places. Return None if it does not fit."""
    faces = surface.faces
    if has_own_faces(surface, shape.faces):
        ends = shape.faces.corners[faces.source_corners, None].repeat(3, axis=1)
        return Anchors(ends, np.full(ends.shape, 1 / 3), np.zeros(len(ends)), np.zeros(ends.shape))
    if not len(shape.triangles):
        return None

    triangles = Faces(places, np.full(len(shape.triangles), 3), shape.triangles.ravel())
    found, points = find_nearest(triangles, faces.vertices)
    misses = np.linalg.norm(points - faces.vertices, axis=1) / (measure_cell_width(faces) * faces.radius)
    if (misses < _MAX_MISS).mean() < _MIN_FITTING_SHARE:
        return None
    ends = shape.triangles[found]
    weights = interpolate_in_triangles(places[ends], points)
    normals = np.einsum("ni,nij->nj", weights, shape.normals[ends])
    height = np.einsum("ni,ni->n", faces.vertices - points, normals)
    offset = faces.vertices - points - normals * height[:, None]
    return Anchors._make(each[faces.corners] for each in (ends, weights, height, offset))


def make_binding(surface: Surface, shape: Shape, places: Floats, render_places: Floats, anchors: Anchors) -> Object:
    faces = shape.faces
    rest = places if shape.rest is None else shape.rest
    corner_places = np.einsum("ni,nij->nj", anchors.weights, places[anchors.ends])
    vertices = np.concatenate([rest, render_places, corner_places])
    mesh = make_mesh("Stratalife Binding", Faces(vertices, faces.sizes, faces.corners))

    at_rest = Faces(rest, faces.sizes, faces.corners)
    share = _measure_copy(at_rest)
    copies = np.floor((faces.first_corners + 0.5) / len(faces.corners) / share)
    write_attribute(mesh, "FACE", "INT", "copy", copies)
    centres = Faces(places, faces.sizes, faces.corners).centres
    write_attribute(mesh, "FACE", "INT", "cell", find_nearest(surface.faces, centres)[0])

    first_corner = len(places) + len(render_places)
    values = {
        name: np.pad(each.T, [(0, 0)] * (each.ndim - 1) + [(first_corner, 0)]).T
        for name, each in anchors._asdict().items()
    }
    values["place"] = np.concatenate([places, render_places, corner_places])
    values["counts"] = np.tile([len(places), len(render_places), first_corner], (len(vertices), 1))
    values["facts"] = np.tile([share, shape.rest is not None, has_own_faces(surface, faces)], (len(vertices), 1))
    for name, each in values.items():
        write_attribute(mesh, "POINT", "FLOAT_VECTOR" if each.ndim > 1 else "FLOAT", name, each)

    binding = claim(bpy.data.objects.new(mesh.name, mesh), ROLE)
    # Appending a figure puts the objects that it uses into the scene.
    binding.hide_viewport = binding.hide_render = binding.hide_select = True
    Ledger(binding).record(_FACES, compute_fingerprint(surface))
    return binding


def is_binding_of(binding: Object | None, surface: Surface) -> bool:
    if binding is None or get_role(binding) != ROLE or "counts" not in cast(Mesh, binding.data).attributes:
        return False
    return Ledger(binding).get_fingerprint(_FACES) == compute_fingerprint(surface)


def read_counts(binding: Object) -> list[int]:
    return [int(count) for count in get_values(cast(Mesh, binding.data).attributes["counts"])[0].vector]


def read_anchors(binding: Object) -> Anchors:
    *_, first_corner = read_counts(binding)
    attributes = cast(Mesh, binding.data).attributes
    ends, *others = (read_attribute(attributes[name])[first_corner:] for name in Anchors._fields)
    return Anchors(ends.astype(np.intp), *others)


def _measure_copy(at_rest: Faces) -> float:
    """Return the share of the corners before the first face that repeats an earlier one, as a mirrored copy does.

    Modifiers put their copies one after another, and subdivision keeps each face's share of the corners.
    """
    steps = np.rint((at_rest.centres - at_rest.middle) / at_rest.radius * 1e5).astype(np.int64)
    _, first, inverse = np.unique(steps @ [1, 2**20, 2**40], return_index=True, return_inverse=True)
    repeats = np.flatnonzero((first[inverse] < np.arange(len(steps))) & (at_rest.areas > (at_rest.radius * 1e-5) ** 2))
    # A few doubled faces are no copy.
    is_copied = len(repeats) > len(steps) / 4
    return float(at_rest.first_corners[repeats[0]] / len(at_rest.corners)) if is_copied else 1.0
