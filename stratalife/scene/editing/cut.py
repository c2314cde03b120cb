"""Choosing which side of a figure is cut away, in a world that can be cut."""

from mathutils import Vector

from ..figure.figure import Figure
from .change import change_figure


def cut_from(figure: Figure, viewpoint: Vector) -> None:
    """Fix the cut so that it opens toward a point in world space."""
    side = (figure.object.matrix_world.inverted_safe() @ viewpoint).normalized()
    direction = tuple(min(max(component, -1.0), 1.0) for component in side[:])
    change_figure(figure, {"view.cut": True, "view.cut_fixed": True, "view.cut_direction": direction})
