"""The measurements of a figure that a film needs, in world space."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats
from ...recipe.run import find_picked_records
from ..figure.figure import Figure, get_placement
from ..stage.camera import FRAME_SLOPE, angles_to_rotation


class PickedCell(NamedTuple):
    """The picked record of the latest generation."""

    cell: int
    position: Floats
    generation: int
    born: int
    """The generation in which its life began."""
    first_generation: int
    """The first that the figure holds."""

    def compute_traced(self, generation: float) -> float:
        """Return the value of the Traced input that lights the ancestry back to a generation."""
        return min((self.generation - generation) / (self.generation - self.first_generation + 1), 1)


class Subject:
    """The figure that is filmed, as it is without the film and at its last generation."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.placement = get_placement(figure)
        self.scale = self.placement.scale
        self.centre = np.array(self.placement.matrix.translation)
        self.cell_width = self.placement.cell_width * self.scale
        self.is_flat = "view.flat" in figure.inputs and figure.inputs["view.flat"]

    @cached_property
    def picked(self) -> PickedCell:
        history = self.figure.read_history()
        record = max(find_picked_records(self.figure.stored_recipe, history))
        picked, born = history.generation[[record, history.find_birth_record(record)]].tolist()
        (position,) = self.placement.compute_world_positions(history.cell[[record]])
        return PickedCell(int(history.cell[record]), position, picked, born, history.first_generation)

    def compute_square_on_distance(self, around: float, up: float, aspect: float) -> float:
        """Return the distance from which the figure, seen from one side, fills a picture of this aspect ratio."""
        offsets = self.placement.compute_outline() - self.centre
        right, above, back = (offsets @ np.array(angles_to_rotation(around, up).to_matrix())).T
        reach = np.maximum(np.abs(right) / max(aspect, 1), np.abs(above) / max(1 / aspect, 1))
        return float((reach / FRAME_SLOPE + back).max())

    def compute_framing_distance(self, up: float) -> float:
        """Return the distance from which the figure fits a square picture from every side, at `up` degrees.

        It then fits a picture of any other shape too.
        """
        offsets = self.placement.compute_outline(turning=True) - self.centre
        camera_axes = np.array(angles_to_rotation(0, up).to_matrix())
        right, above, back = (offsets @ camera_axes).T
        return float((np.maximum(np.abs(right), np.abs(above)) / FRAME_SLOPE + back).max())
