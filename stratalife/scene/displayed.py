"""The records that a figure has on display, and where."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.history import History
from . import storage
from .shapes import Shape


class Displayed(NamedTuple):
    records: Ints
    places: Floats
    """(records, 3) in the shape's own space."""
    depths: Floats


def displayed(shape: Shape, history: History) -> Displayed:
    figure, inputs = shape.figure, shape.inputs
    depths = shape.depths(np.arange(history.last + 1))
    generations = np.flatnonzero(depths >= 0)
    records = np.arange(*history.starts[[generations[0], generations[-1] + 1]] if len(generations) else [0])
    if figure.kind == "volume":
        return Displayed(
            records, shape.at_depth(history.world.centres(history.cell[records]), depths), np.ones(len(records))
        )
    mesh, highlighted = figure.object.data, bool(figure.stored.highlight.cells and inputs["view.highlight"])
    if len(records) and (highlighted or not inputs["view.fur"]):
        on_line = storage.read_attribute(mesh, "reach")[records, 0] > figure.present - 1
        records = records[on_line | (storage.read_attribute(mesh, "highlight")[records, 0] > storage.Highlight.DIMMED)]
    centres = history.world.centres(history.cell[records])
    if len(records) and inputs["look.links"] == "eased":
        share = np.clip((figure.present - history.generation[records]) / 3, 0, 1)[:, None]
        centres = centres + (storage.read_attribute(mesh, "eased")[records] - centres) * share**2 * (3 - 2 * share)
    depths = depths[history.generation[records]]
    return Displayed(records, shape.at_depth(centres, depths), depths)
