"""A polygon mesh as plain arrays, and its measurements."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...errors import StratalifeError
from ..arrays import Flags, Floats, Ints

MAX_FACES = 2**19
MAX_CORNERS = 2**23
UDIM_TILES = (10, 100)
"""How many there are along U and V."""
_WELD_DISTANCE = 1e-6
"""As a share of the mesh's size."""
FAR = 100
"""A mesh is far from its origin at this many times its own radius."""


@dataclass(frozen=True, eq=False)
class Faces:
    vertices: Floats
    """(vertices, 3)"""
    sizes: Ints
    """(faces,) how many corners each has."""
    corners: Ints
    """(corners,) the vertex of each corner, face by face."""
    uvs: Floats | None = None
    """(faces, 2) the middle of each face in the UV map, if there is one. Past 1, it lies in another UDIM tile."""
    left_out: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The corners that the object had besides these, in ascending order."""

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

    @property
    def is_far(self) -> bool:
        """Whether the mesh lies far from its origin for its size, as one in map coordinates does."""
        return bool(np.abs(self.middle).max() > FAR * self.radius)

    @cached_property
    def source_corners(self) -> Ints:
        """(corners,) the number that each has in the object."""
        return np.delete(np.arange(len(self.corners) + len(self.left_out)), self.left_out)

    def average_corners(self, values: Floats) -> Floats:
        """Return each face's mean of a (corners, n) array."""
        means: Floats = np.add.reduceat(values.astype(float), self.first_corners) / self.sizes[:, None]
        return means

    def sample_by_area(self, count: int) -> Ints:
        """Return faces that are spread so that a few large ones count for as much as many small ones."""
        areas = np.cumsum(self.areas)
        sample: Ints = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
        return sample

    def list_edges(self) -> tuple[Ints, Ints]:
        """Return the (edges, 2) vertices of each edge, and how many faces each has."""
        ends = np.sort(np.column_stack([self.corners, self.corners[self.next_corners]]), axis=1).astype(np.int64)
        keys, face_counts = np.unique(ends[:, 0] * len(self.vertices) + ends[:, 1], return_counts=True)
        return np.column_stack(np.divmod(keys, len(self.vertices))), face_counts

    def count_open_edges(self) -> int:
        """Return how many edges of a welded mesh border a hole."""
        edges, face_counts = self.list_edges()
        return int((face_counts[edges[:, 0] != edges[:, 1]] % 2).sum())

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
            raise StratalifeError(f"The mesh has {count:,} faces with no area.")

    def check_precision(self) -> None:
        """Raise an error if the mesh lies so far from its origin that single precision has spoilt its faces."""
        distance = float(np.abs(self.middle).max())
        if self.is_far and np.spacing(np.float32(distance)) > math.sqrt(self.areas.mean()) / 8:
            raise StratalifeError(
                f"The mesh lies {distance:,.0f} units from its origin, where Blender's single precision loses detail "
                "as fine as its faces. Move it near the origin in the program that made it, and import it again."
            )

    def select(self, is_kept: Flags) -> "Faces":
        """Return some of the faces, with all the vertices."""
        is_corner_kept = is_kept[self.corner_faces]
        uvs = None if self.uvs is None else self.uvs[is_kept]
        left_out = np.union1d(self.left_out, self.source_corners[~is_corner_kept])
        return Faces(self.vertices, self.sizes[is_kept], self.corners[is_corner_kept], uvs, left_out)

    def extract(self, is_kept: Flags) -> tuple["Faces", Ints]:
        """Return some of the faces with only their own vertices, and the numbers that those had."""
        vertices, corners = np.unique(self.corners[is_kept[self.corner_faces]], return_inverse=True)
        return Faces(self.vertices[vertices], self.sizes[is_kept], corners), vertices

    def flip(self, is_flipped: Flags) -> "Faces":
        """Return the same faces, with the corners of some in the opposite order."""
        order = np.arange(len(self.corners))
        opposite = (2 * self.first_corners + self.sizes - 1)[self.corner_faces] - order
        return replace(self, corners=self.corners[np.where(is_flipped[self.corner_faces], opposite, order)])

    def clean(self) -> "Faces":
        """Return the faces welded, without those that have no area, and with one of those that lie on each other."""
        self.check_vertices()
        welded = self.weld()
        # A sum of random numbers tells sets of vertices apart, in whichever order they are.
        numbers = np.random.PCG64(0).random_raw(len(welded.vertices))
        is_kept = np.zeros(len(self), bool)
        is_kept[np.unique(np.add.reduceat(numbers[welded.corners], self.first_corners), return_index=True)[1]] = True
        is_kept &= welded.areas > 2 * (welded.radius * _WELD_DISTANCE) ** 2
        if not is_kept.any():
            raise StratalifeError("The mesh's faces have no area.")
        return welded if is_kept.all() else welded.select(is_kept).weld()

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
