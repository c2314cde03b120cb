"""What a film needs to know of its figure, in the world's space."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats
from ..recipe.running import picked_records
from .camera import SLOPE, facing, toward_camera
from .figure import Figure
from .shapes import VolumeShape, shape_of


class Star(NamedTuple):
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
        self._figure, self.shape = figure, shape_of(figure)
        self.scale, self.centre = self.shape.scale, np.array(self.shape.matrix.translation)
        self.cell_width = self.shape.cell_width * self.scale

    @cached_property
    def star(self) -> Star:
        history = self._figure.history()
        record = max(picked_records(self._figure.stored, history))
        picked, born = history.generation[[record, history.first_of_life(record)]].tolist()
        return Star(self.shape.world_places(history.cell[[record]])[0], picked, born)

    @property
    def seed_radius(self) -> float:
        """Of a volume's first generation."""
        assert isinstance(self.shape, VolumeShape)
        return self.shape.spread(self._figure.history().alive(0)) * self.cell_width

    def whole_distance(self, up: float) -> float:
        """From which a square picture holds the figure from every side, so that every other shape of picture does."""
        right, above, back = ((self.shape.outline(turning=True) - self.centre) @ np.array(facing(0, up).to_matrix())).T
        return float((np.maximum(np.abs(right), np.abs(above)) / SLOPE + back).max())

    def clearest_way(self, around: float, up: float) -> dict[str, float]:
        """The way into a sphere, near this one, along which the later generations keep farthest from the camera."""
        history = self._figure.history()
        cells, counts = np.unique(history.cell[history.starts[history.last // 3] :], return_counts=True)
        directions = (self.shape.world_places(cells) - self.centre) / self.scale
        ways = [(around + right, up + above) for right in range(-24, 25, 4) for above in range(-16, 17, 4)]
        crowds = [np.exp(150 * (directions @ np.array(toward_camera(*way)) - 1)) @ counts for way in ways]
        return dict(zip(("around", "up"), ways[int(np.argmin(crowds))], strict=True))
