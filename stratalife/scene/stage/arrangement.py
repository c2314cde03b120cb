"""Placing a new figure where it can be seen."""

from bpy.types import Scene
from mathutils import Vector

from ..figure.figure import Figure, find_figures

_SPACING = 5.0
"""The distance between figures. It is large enough that a staged picture of one figure does not show the next."""


def place_figure(figure: Figure, scene: Scene) -> None:
    """Move a figure to the 3D cursor, or beside any figures that are there already."""
    taken = [
        other.object.matrix_world.translation for other in find_figures(scene.objects) if other.object != figure.object
    ]
    location = scene.cursor.location.copy()
    while any((location - other).length < _SPACING - 0.01 for other in taken):
        location += Vector((_SPACING, 0, 0))
    figure.object.location = location
