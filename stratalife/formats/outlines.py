"""Filling outlines, such as those of letters, as pixels."""

import math

import numpy as np

from ..engine.arrays import Flags, Floats


def fill_outlines(edges: Floats, width: int, height: int) -> Flags:
    """Return a (height, width) mask of the pixels whose centres the outlines wind around.

    `edges` is (n, 2, 2): the start and the end of each, in pixels. Outlines may overlap and cross, as a font's do.
    """
    (x0, y0), (x1, y1) = edges.transpose(1, 2, 0)
    first, stop = (np.ceil(y - 0.5).clip(0, height).astype(int) for y in (np.minimum(y0, y1), np.maximum(y0, y1)))
    counts = stop - first
    edge = np.repeat(np.arange(len(edges)), counts)
    rows = np.arange(len(edge)) - (counts.cumsum() - counts - first)[edge]
    crossings = x0[edge] + (rows + 0.5 - y0[edge]) / (y1 - y0)[edge] * (x1 - x0)[edge]

    turns = np.zeros((height, width + 1), np.int32)
    np.add.at(turns, (rows, np.ceil(crossings - 0.5).clip(0, width).astype(int)), np.where(y1 > y0, 1, -1)[edge])
    is_inside: Flags = turns.cumsum(axis=1)[:, :-1] != 0
    return is_inside


def embolden(mask: Flags, radius: float) -> Flags:
    """Return a mask with all the pixels that are within a distance of this one's."""
    reach = math.floor(radius)
    height, width = mask.shape
    sums = np.pad(mask, ((reach, reach), (reach + 1, reach))).cumsum(axis=1, dtype=np.int32)
    bold = np.zeros_like(mask)
    for row in range(-reach, reach + 1):
        half = math.floor(math.sqrt(radius**2 - row**2))
        shifted = sums[reach + row : reach + row + height]
        bold |= shifted[:, reach + 1 + half :][:, :width] > shifted[:, reach - half :][:, :width]
    return bold
