"""Covering any mesh with small, even triangles, in time proportional to their number.

The mesh is cut finer, points are chosen on it at about one distance apart, and each takes the vertices that are
nearest to it along the edges. Wherever three such patches meet, their points make a triangle. Since all goes along
edges, no triangle spans a thin wall or the gap between two fingers.
"""

import math
from typing import NamedTuple

import numpy as np

from ...errors import StratalifeError
from ...tasks import Progress, Task
from ..arrays import NOWHERE, Floats, Ints
from .faces import Faces

_DENSITY = 0.63
"""The points that fit in a square whose side is their least distance."""
_LONGEST_EDGE = 0.85
_TOUCHING = 0.7
"""Both as shares of that distance."""
_MAX_TRIANGLES = 2**23


class _Graph(NamedTuple):
    starts: Ints
    neighbours: Ints
    """Those of vertex n are from `starts[n]` up to `starts[n + 1]`."""

    @classmethod
    def join(cls, triangles: Ints, count: int) -> "_Graph":
        first, second = _list_edges(triangles, count).T
        sources, targets = np.concatenate([first, second]), np.concatenate([second, first])
        return cls(
            np.cumsum(np.bincount(sources + 1, minlength=count + 1)), targets[np.argsort(sources, kind="stable")]
        )

    def follow(self, vertices: Ints) -> tuple[Ints, Ints]:
        """Return both ends of each edge that leaves these vertices."""
        counts = self.starts[vertices + 1] - self.starts[vertices]
        edges = np.arange(counts.sum()) + np.repeat(self.starts[vertices] - counts.cumsum() + counts, counts)
        return vertices.repeat(counts), self.neighbours.take(edges)


def cover(mesh: Faces, count: int) -> Task[Faces]:
    """Return about so many triangles whose corners lie on a welded mesh of triangles. Pieces that touch are joined."""
    spacing = math.sqrt(_DENSITY * 2 * mesh.areas.sum() / count)
    # Whole numbers make every machine choose the same points.
    scale = 2**10 / float(np.float32(spacing))
    origin = mesh.vertices[0].astype(float)
    vertices, triangles = yield from _cut_finer(
        np.rint((mesh.vertices - origin) * scale), mesh.corners.reshape(-1, 3).astype(np.int64), 2**10 * _LONGEST_EDGE
    )
    graph = _Graph.join(triangles, len(vertices))
    patches = yield from _choose_points(vertices, graph, 2**10)

    yield Progress("Laying cells", 2, 3)
    corners = patches[triangles]
    is_whole = (corners != np.roll(corners, 1, axis=1)).all(axis=1)
    cells = corners[is_whole]
    # Along a part that is thinner than a cell, patches meet only in twos.
    meeting = _list_edges(corners, len(vertices))
    unjoined = meeting[~np.isin(meeting @ (len(vertices), 1), _list_edges(cells, len(vertices)) @ (len(vertices), 1))]
    pairs = np.concatenate([unjoined, _find_touching_pieces(vertices, patches, meeting, 2**10 * _TOUCHING)])
    bridges = np.column_stack([pairs, len(vertices) + np.arange(len(pairs))])
    vertices = np.concatenate([vertices, _raise_between(vertices[pairs[:, 0]], vertices[pairs[:, 1]], 2**8)])
    cells = np.concatenate([cells, bridges])
    return Faces(vertices / scale + origin, np.full(len(cells), 3), cells.ravel()).clean()


def _cut_finer(vertices: Floats, triangles: Ints, longest: float) -> Task[tuple[Floats, Ints]]:
    """Halve the edges that are too long until none is."""
    finished = []
    while len(triangles):
        yield Progress("Laying cells", 0, 3)
        if len(triangles) > _MAX_TRIANGLES:
            raise StratalifeError("The mesh has too many long, thin faces for cells this fine. Use fewer cells.")
        following = np.roll(triangles, -1, axis=1)
        lengths = _square(vertices.take(following, axis=0) - vertices.take(triangles, axis=0))
        is_long = lengths > longest**2
        is_cut = is_long.any(axis=1)
        finished.append(triangles[~is_cut])
        triangles, following, lengths, is_long = triangles[is_cut], following[is_cut], lengths[is_cut], is_long[is_cut]

        keys = np.minimum(triangles, following) << 32 | np.maximum(triangles, following)
        edges, numbers = np.unique(keys[is_long], return_inverse=True)
        middles = np.full(triangles.shape, NOWHERE)
        middles[is_long] = len(vertices) + numbers
        vertices = np.concatenate([vertices, (vertices[edges >> 32] + vertices[edges & 2**32 - 1]) / 2])

        # The longest edge is cut first, and then each half's other one.
        order = (lengths.argmax(axis=1)[:, None] + np.arange(3)) % 3
        (a, b, c), (ab, bc, ca) = (np.take_along_axis(each, order, axis=1).T for each in (triangles, middles))
        halves = [(c, a, ab, ca), (b, c, ab, bc)]
        triangles = np.concatenate([part for half in halves for part in _halve(*half)])
    return vertices, np.concatenate(finished)


def _halve(a: Ints, b: Ints, c: Ints, middle: Ints) -> list[Ints]:
    """Return triangles, with those cut in two whose edge from a to b has a middle."""
    is_cut = middle != NOWHERE
    whole, first, second = (np.column_stack(corners) for corners in [(a, b, c), (a, middle, c), (middle, b, c)])
    return [whole[~is_cut], first[is_cut], second[is_cut]]


def _choose_points(vertices: Floats, graph: _Graph, spacing: float) -> Task[Ints]:
    """Return for each vertex the chosen one whose patch it is in."""
    patches = np.full(len(vertices), NOWHERE)
    distances = np.full(len(vertices), float(spacing) ** 2)
    # Boxes whose places are all even, or all odd along the same axes, lie far enough apart for a point in each.
    boxes = _find_boxes(vertices, spacing, 0)
    kinds = (boxes & 1) @ (1, 2, 4)
    keys = boxes @ (1, 2**21, 2**42)
    waiting = np.argsort(np.random.PCG64(0).random_raw(len(vertices)), kind="stable")
    while len(waiting := waiting[patches[waiting] == NOWHERE]):
        for kind in range(8):
            yield Progress("Laying cells", 1, 3)
            free = waiting[(kinds[waiting] == kind) & (patches[waiting] == NOWHERE)]
            reached = free[np.unique(keys[free], return_index=True)[1]]
            patches[reached] = reached
            distances[reached] = 0
            while len(reached):
                sources, targets = graph.follow(reached)
                offered = patches.take(sources)
                gaps = _square(vertices.take(targets, axis=0) - vertices.take(offered, axis=0))
                (nearer,) = np.nonzero(gaps < distances.take(targets))
                # Of the values that are assigned to one element, the last stays.
                nearer = nearer[np.argsort(-gaps[nearer], kind="stable")]
                patches[targets[nearer]] = offered[nearer]
                distances[targets[nearer]] = gaps[nearer]
                reached = np.unique(targets[nearer])
    return patches


def _find_touching_pieces(vertices: Floats, patches: Ints, meeting: Ints, gap: float) -> Ints:
    """Return pairs of chosen vertices whose patches are in separate pieces, and come about this close."""
    pieces = _number_pieces(meeting, len(vertices))[patches]
    pairs: list[Ints] = [np.empty((0, 2), np.int64)]
    for shift in (0, 1 / 3, 2 / 3) if np.ptp(pieces) else ():
        keys = _find_boxes(vertices, gap, shift) @ (1, 2**21, 2**42)
        order = np.lexsort([pieces, keys])
        (touching,) = np.nonzero((np.diff(keys[order]) == 0) & (np.diff(pieces[order]) != 0))
        pairs.append(patches[np.column_stack([order[touching], order[touching + 1]])])
    joined = np.concatenate(pairs)
    # One bridge from a patch is enough.
    single: Ints = joined[np.unique(joined[:, 0], return_index=True)[1]]
    return single


def number_face_pieces(faces: Faces) -> Ints:
    """Return for each face a number that it shares with all those that hang together with it."""
    pairs = np.column_stack([faces.corners, faces.corners[faces.next_corners]])
    return _number_pieces(pairs, len(faces.vertices))[faces.corners[faces.first_corners]]


def _number_pieces(pairs: Ints, count: int) -> Ints:
    """Return for each of so many items the lowest one that a chain of pairs joins it to."""
    pieces = np.arange(count)
    while len(pairs := pieces[pairs]) and len(pairs := pairs[pairs[:, 0] != pairs[:, 1]]):
        pieces[pairs.max(axis=1)] = pairs.min(axis=1)
        while not np.array_equal(lower := pieces[pieces], pieces):
            pieces = lower
    return pieces


def _raise_between(starts: Floats, ends: Floats, height: float) -> Floats:
    """Return points that make triangles with these pairs."""
    along = ends - starts
    across = np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)])
    points: Floats = (starts + ends) / 2 + across * (height / np.sqrt(_square(across)).clip(1e-9))[:, None]
    return points


def _find_boxes(vertices: Floats, side: float, shift: float) -> Ints:
    """The boxes are turned, so that they line up with no flat side of a model."""
    x, y, z = vertices.T
    turned = np.column_stack([2 * x + 3 * y + 6 * z, 3 * x - 6 * y + 2 * z, 6 * x + 2 * y - 3 * z]) / 7
    boxes: Ints = np.floor(turned / side + shift).astype(np.int64)
    return boxes


def _list_edges(triangles: Ints, count: int) -> Ints:
    """Return each pair of different corners once, the lower first."""
    following = np.roll(triangles, -1, axis=1)
    keys = np.minimum(triangles, following) * count + np.maximum(triangles, following)
    return np.column_stack(np.divmod(np.unique(keys[triangles != following]), count))


def _square(vectors: Floats) -> Floats:
    squares: Floats = vectors[..., 0] ** 2 + vectors[..., 1] ** 2 + vectors[..., 2] ** 2
    return squares
