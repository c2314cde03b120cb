"""Making a mesh's faces agree on which side is their front."""

import numpy as np

from ..arrays import Flags, Ints
from .faces import Faces


def find_flipped_faces(faces: Faces) -> Flags:
    """Return the faces that run the other way round from most of their piece of a welded mesh."""
    pairs, disagree = _list_joined_faces(faces)
    is_flipped = np.zeros(len(faces), bool)
    if not disagree.any():
        return is_flipped

    joined: list[list[tuple[int, bool]]] = [[] for _ in range(len(faces))]
    for (first, second), differs in zip(pairs.tolist(), disagree.tolist(), strict=True):
        joined[first].append((second, differs))
        joined[second].append((first, differs))
    sides: dict[int, bool] = {}
    for seed in pairs[disagree, 0].tolist():
        if seed in sides:
            continue
        sides[seed] = False
        piece = [seed]
        for face in piece:
            for other, differs in joined[face]:
                if other not in sides:
                    sides[other] = sides[face] != differs
                    piece.append(other)
        is_other_side = np.array([sides[face] for face in piece])
        is_flipped[piece] = is_other_side != (np.average(is_other_side, weights=faces.areas[piece]) > 0.5)

    # A Moebius strip has a seam wherever it is put, so it keeps its own.
    remaining = disagree != (is_flipped[pairs[:, 0]] != is_flipped[pairs[:, 1]])
    return is_flipped if remaining.sum() < disagree.sum() else np.zeros_like(is_flipped)


def _list_joined_faces(faces: Faces) -> tuple[Ints, Flags]:
    """Return the (n, 2) faces at each edge that has just two, and whether they run along it in the same direction."""
    starts = faces.corners.astype(np.int64)
    ends = starts[faces.next_corners]
    edges = np.minimum(starts, ends) * len(faces.vertices) + np.maximum(starts, ends)
    order = np.argsort(edges, kind="stable")
    _, firsts, counts = np.unique(edges[order], return_index=True, return_counts=True)
    corners = order[np.add.outer(firsts[counts == 2], np.arange(2))]
    return faces.corner_faces[corners], starts[corners[:, 0]] == starts[corners[:, 1]]
