"""What the interface needs of a world."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from ...engine.history import History
from ...recipe.schema.recipe import Recipe
from .canvas import Canvas


class WorldInterface(ABC):
    icon: ClassVar[Any]
    button_label: ClassVar[str]
    button_description: ClassVar[str]
    runs_when_added: ClassVar[bool] = False

    @abstractmethod
    def draw_thumbnail(self, canvas: Canvas, recipe: Recipe, history: History) -> None:
        """Draw the history's last generation."""
