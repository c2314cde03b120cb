"""Finding the classes that draw and film a world."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ...engine.history import History
from ...tasks import Task
from ..figure.world_attributes import WorldAttributes, compute_no_attributes

if TYPE_CHECKING:
    from ..figure.figure import Figure
    from .camera_moves import CameraMoves
    from .placement import Placement
    from .tree import FigureTree


class WorldDisplay(NamedTuple):
    """The classes that draw and film one world. Each world's folder defines one, named DISPLAY."""

    tree: type[FigureTree]
    placement: type[Placement]
    camera_moves: type[CameraMoves]
    compute_attributes: Callable[[History], Task[WorldAttributes]] = compute_no_attributes
    update_inputs: Callable[[Figure], None] = lambda figure: None
    """Fills the modifier inputs that only this world has, after the mesh has been written."""
    check_inputs: Callable[[Figure], None] = lambda figure: None
    """Raises an error if those inputs need a Rebuild."""


def get_display(world: str) -> WorldDisplay:
    display: WorldDisplay = import_module(f".{world}", __package__).DISPLAY
    return display


def get_placement(figure: Figure) -> Placement:
    return get_display(figure.kind).placement(figure)
