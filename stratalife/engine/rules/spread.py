"""Spread: a living cell infects its neighbours by chance, and each newborn has one parent.

Only the front lives. A cell dies once it has no neighbour left to infect, and then decays until it has recovered.
"""

from dataclasses import dataclass

from ...errors import StratalifeError
from ..arrays import Flags
from .neighbourhoods import Neighbourhood
from .rule import Surroundings

NAME = "Spread"
FOR_EVER = 2**25
"""More generations than a run can have."""


@dataclass(frozen=True)
class SpreadRule:
    neighbourhood: Neighbourhood
    chance: float = 0.12
    irregularity: float = 1.0
    scale: float = 0.12
    """The size of the irregularities, as a share of the world's."""
    recovery: int = 0
    """The generations for which a dead cell cannot be infected, or 0 for ever. If they end, the start never dies."""
    coverage: float = 0.0
    """The share of the world at which a spread with no recovery stops, or 0 for none."""
    range = 1

    @property
    def states(self) -> int:
        return 2 + (self.recovery or FOR_EVER)

    @property
    def min_parents(self) -> int:
        return 1

    def find_next_living(self, surroundings: Surroundings) -> Flags:
        raise StratalifeError("This needs a rule of neighbours, such as B3/S23. Spread goes by chance.")

    def to_text(self, dimensions: int) -> str:
        return NAME
