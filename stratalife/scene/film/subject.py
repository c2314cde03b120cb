"""What a film needs to know of its figure, in the world's space."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats
from ...recipe.run import find_picked_records
from ..figure.figure import Figure
from ..stage.camera import FRAME_SLOPE, angles_to_rotation
from ..worlds.lookup import get_placement


class PickedCell(NamedTuple):
    """The newest picked record."""

    place: Floats
    generation: int
    born: int
    """The generation in which its life began."""

    def traced_to(self, generation: float) -> float:
        """The value of Traced at which its ancestry is lit back to a generation."""
        return min((self.generation - generation) / (self.generation + 1), 1)


class Subject:
    """A figure at rest, at its last generation."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.placement = figure, get_placement(figure)
        self.scale, self.centre = self.placement.scale, np.array(self.placement.matrix.translation)
        self.cell_width = self.placement.cell_width * self.scale

    @cached_property
    def picked(self) -> PickedCell:
        history = self.figure.history()
        record = max(find_picked_records(self.figure.stored_recipe, history))
        picked, born = history.generation[[record, history.first_of_life(record)]].tolist()
        return PickedCell(self.placement.world_positions(history.cell[[record]])[0], picked, born)

    def whole_distance(self, up: float) -> float:
        """From which a square picture holds the figure from every side, so that every other shape of picture does."""
        right, above, back = (
            (self.placement.compute_outline(turning=True) - self.centre)
            @ np.array(angles_to_rotation(0, up).to_matrix())
        ).T
        return float((np.maximum(np.abs(right), np.abs(above)) / FRAME_SLOPE + back).max())
