"""A polygon mesh as plain arrays, and its measurements."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...errors import StratalifeError
from ..arrays import Floats, Ints

MAX_FACES = 2**19
MAX_CORNERS = 2**23
_WELD_DISTANCE = 1e-6
"""As a share of the mesh's size."""


@dataclass(frozen=True, eq=False)
class Faces:
    vertices: Floats
    """(vertices, 3)"""
    sizes: Ints
    """(faces,) how many corners each has."""
    corners: Ints
    """(corners,) the vertex of each corner, face by face."""
    uvs: Floats | None = None
    """(faces, 2) the middle of each face in the UV map, if there is one."""

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def first_corners(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def corner_faces(self) -> Ints:
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def next_corners(self) -> Ints:
        """(corners,) the corner that follows each in its face."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.first_corners + self.sizes - 1] = self.first_corners
        return following

    @cached_property
    def centres(self) -> Floats:
        return self.average_corners(self.vertices[self.corners])

    @cached_property
    def area_vectors(self) -> Floats:
        """(faces, 3) each face's normal, with its area as the length."""
        spokes = self.vertices[self.corners] - self.centres[self.corner_faces]
        vectors: Floats = np.add.reduceat(np.cross(spokes, spokes[self.next_corners]), self.first_corners) / 2
        return vectors

    @cached_property
    def areas(self) -> Floats:
        areas: Floats = np.linalg.norm(self.area_vectors, axis=1)
        return areas

    @property
    def normals(self) -> Floats:
        normals: Floats = self.area_vectors / self.areas[:, None].clip(1e-30)
        return normals

    @cached_property
    def middle(self) -> Floats:
        """The middle of the bounding box."""
        middle: Floats = (self.vertices.min(axis=0).astype(float) + self.vertices.max(axis=0)) / 2
        return middle

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.vertices - self.middle, axis=1).max())

    def average_corners(self, values: Floats) -> Floats:
        """Return each face's mean of a (corners, n) array."""
        means: Floats = np.add.reduceat(values.astype(float), self.first_corners) / self.sizes[:, None]
        return means

    def check_vertices(self) -> None:
        """Raise an error unless there are faces, and all their vertices are at real positions."""
        if not len(self):
            raise StratalifeError("The mesh has no faces for Life to play on. Fill, extrude or bevel it.")
        if count := int((~np.isfinite(self.vertices)).any(axis=1).sum()):
            raise StratalifeError(f"The mesh has {count:,} vertices whose positions are not numbers. Delete them.")
        if not self.areas.any():
            raise StratalifeError("The mesh's faces have no area.")

    def check_as_cells(self) -> None:
        """Raise an error unless every face can be a cell."""
        self.check_vertices()
        if len(self) > MAX_FACES or len(self.corners) > MAX_CORNERS:
            raise StratalifeError(
                f"The mesh has {len(self):,} faces with {len(self.corners):,} corners, and the limit is "
                f"{MAX_FACES:,} with {MAX_CORNERS:,}. Remesh it."
            )
        if count := int((self.areas <= (self.radius * _WELD_DISTANCE) ** 2).sum()):
            raise StratalifeError(
                f"The mesh has {count:,} faces with no area. Use Mesh > Clean Up > Degenerate Dissolve, or remesh it."
            )

    def weld(self) -> "Faces":
        """Return the same faces, with one vertex wherever several coincide and none that no face uses."""
        used, corners = np.unique(self.corners, return_inverse=True)
        points = self.vertices[used]
        low = points.min(axis=0)
        steps = np.rint((points - low) / (np.ptp(points, axis=0).max() * _WELD_DISTANCE)).astype(np.int64)
        _, first, welded = np.unique(steps @ [1, 2**21, 2**42], return_index=True, return_inverse=True)
        # The vertices keep their order, which compresses better.
        order = np.argsort(first)
        return replace(self, vertices=points[first[order]], corners=np.argsort(order)[welded[corners]])


def join_faces(parts: list[Faces]) -> Faces:
    offsets = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
    uvs = [part.uvs for part in parts if part.uvs is not None]
    return Faces(
        np.concatenate([part.vertices for part in parts]),
        np.concatenate([part.sizes for part in parts]),
        np.concatenate([part.corners + offset for part, offset in zip(parts, offsets, strict=True)]),
        np.concatenate(uvs) if uvs and len(uvs) == sum(map(bool, parts)) else None,
    )
