"""Where a figure's tree draws things, worked out again in numpy for clicks and for framing.

Casting a ray at the evaluated tubes can take seconds. Tests hold the two to the same places.
"""

from typing import Any

from ..figure import Figure
from .lattices import PlaneShape, VolumeShape
from .shape import Shape
from .sphere import SphereShape

__all__ = ["Shape", "VolumeShape", "shape_of"]

_SHAPES: dict[str, Any] = {"sphere": SphereShape, "plane": PlaneShape, "volume": VolumeShape}


def shape_of(figure: Figure) -> Shape:
    shape: Shape = _SHAPES[figure.kind](figure)
    return shape
