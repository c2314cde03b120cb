"""A sparse grid of voxels, each of which lists the points that are nearest to it. It needs no search to be read.

Voxels come in cubic bricks, and only the bricks near a point exist.
"""

from typing import NamedTuple

import numpy as np

from ...tasks import Progress, Task
from ..arrays import NOWHERE, Floats, Ints
from .world import list_block_offsets

BRICK = 4
"""The voxels along a brick's side."""
NEAREST = 8
_VOXEL = 0.62
_REACH = 1.75
"""A voxel's side, and how far from it a point is sure to be found, both as multiples of the points' spacing."""
_MAX_PLACES = 2**20
_MAX_CANDIDATES = 96
_BATCH = 512


class NearbyGrid(NamedTuple):
    corner: Floats
    voxel: float
    sides: Ints
    """The places for bricks along each axis."""
    bricks: Ints
    """For each place, with X running fastest: its brick's number, or NOWHERE."""
    points: Ints
    """(bricks * BRICK**3, NEAREST) by brick and then by voxel, nearest first. NOWHERE pads a row."""

    def find_nearest(self, points: Floats, positions: Floats, lookups: Floats) -> Ints:
        """Return the point nearest to each position, of those that the voxel at its lookup lists, or NOWHERE.

        `points` has one more row, for NOWHERE, which is far away.
        """
        voxels = np.floor((lookups - self.corner) / self.voxel).astype(np.intp).clip(0, self.sides * BRICK - 1)
        bricks = self.bricks[_flatten(voxels // BRICK, self.sides)]
        rows = bricks * BRICK**3 + _flatten(voxels % BRICK, np.full(3, BRICK))
        nearest = np.full(len(positions), NOWHERE, np.int32)
        least = np.full(len(positions), np.inf, np.float32)
        for candidates in self.points.take(rows, axis=0).T:
            offsets = points.take(candidates, axis=0) - positions
            distances = np.einsum("ni,ni->n", offsets, offsets)
            nearest = np.where(distances < least, candidates, nearest)
            least = np.minimum(least, distances)
        return np.where(bricks == NOWHERE, NOWHERE, nearest)


def make_nearby_grid(points: Floats, normals: Floats, spacing: float) -> Task[NearbyGrid]:
    """Points that face a voxel come before those that do not, so the two sides of a thin wall stay apart."""
    voxel = spacing * _VOXEL
    while True:
        reach = voxel / _VOXEL * _REACH
        side = voxel * BRICK
        # The outermost places stay empty, and stand for all that is outside.
        corner = points.min(axis=0) - reach - side * 1.001
        sides = ((points.max(axis=0) + reach - corner) // side).astype(np.intp) + 2
        if sides.astype(float).prod() <= _MAX_PLACES:
            break
        voxel *= 1.1

    local = (points - corner) / side
    places = np.floor(local).astype(np.intp)[:, None] + list_block_offsets((3, 3, 3))
    gaps = np.maximum(np.abs(local[:, None] - places - 0.5) - 0.5, 0)
    distances = np.einsum("nki,nki->nk", gaps, gaps)
    members, slots = np.nonzero(distances < (reach / side) ** 2)
    keys = _flatten(places[members, slots], sides)
    order = np.argsort(keys + distances[members, slots], kind="stable")
    used, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    members = members[order]

    bricks = np.full(sides.prod(), NOWHERE, np.intp)
    bricks[used] = np.arange(len(used))
    origins = np.column_stack(np.unravel_index(used, tuple(sides[::-1]))[::-1])
    nearest = np.empty((len(used), BRICK**3, NEAREST), np.int32)
    by_count = np.argsort(counts)
    for start in range(0, len(used), _BATCH):
        yield Progress("Mapping the cells", start, len(used))
        batch = by_count[start : start + _BATCH]
        slots = np.arange(np.clip(counts[batch].max(), NEAREST, _MAX_CANDIDATES))
        chosen = np.where(slots < counts[batch, None], members.take(first[batch, None] + slots, mode="clip"), NOWHERE)
        nearest[batch] = _find_nearest(chosen, local[chosen] - origins[batch, None], normals[chosen])
    return NearbyGrid(corner, voxel, sides, bricks, nearest.reshape(-1, NEAREST))


def _find_nearest(candidates: Ints, positions: Floats, normals: Floats) -> Ints:
    """Return (bricks, voxels, NEAREST) of the (bricks, n) candidates, whose positions are within a brick of side 1."""
    centres = ((list_block_offsets((BRICK,) * 3) + BRICK // 2 + 0.5) / BRICK).astype(np.float32)
    positions, normals = (each.astype(np.float32).transpose(0, 2, 1) for each in (positions, normals))
    ranks = (positions**2).sum(axis=1, keepdims=True) - 2 * centres @ positions + (centres**2).sum(axis=1)[:, None]
    ranks += centres @ normals < (normals * positions).sum(axis=1, keepdims=True)
    np.copyto(ranks, 100, where=(candidates == NOWHERE)[:, None])
    # One sort of integers is quicker than sorting indices. The lowest byte says which candidate a rank is of.
    keys = (ranks * 2**14).astype(np.int32) << 8 | np.arange(candidates.shape[1], dtype=np.int32)
    keys.sort(axis=2)
    nearest: Ints = candidates[np.arange(len(candidates))[:, None, None], keys[:, :, :NEAREST] & 255]
    return nearest


def _flatten(places: Ints, sides: Ints) -> Ints:
    numbers: Ints = places @ np.array([1, sides[0], sides[0] * sides[1]])
    return numbers
