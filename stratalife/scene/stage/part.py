"""What each part of the stage can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from bpy.types import Scene

from ...recipe.schema.scene_settings import CameraSettings
from ..figure.figure import Figure


class StagePart(ABC):
    @abstractmethod
    def is_theirs(self, scene: Scene) -> bool:
        """Return whether the user has their own, which applying the part would replace."""

    @abstractmethod
    def apply(self, scene: Scene, figures: Sequence[Figure], view: CameraSettings) -> None:
        """Set the part up for these figures. Doing it again reuses what it made."""

    def match_look(self, scene: Scene, figure: Figure) -> None:  # noqa: B027
        """If the part is staged, give it what a figure's look needs."""

    def remove(self, scene: Scene) -> list[str]:
        """Remove what the part made, and return the names of what has to stay. The stage's ledger restores the rest."""
        return []
