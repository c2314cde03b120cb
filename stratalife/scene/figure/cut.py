"""Choosing which side of a figure is cut away, in a world that can be cut."""

from mathutils import Vector

from .figure import Figure


def cut_from(figure: Figure, viewpoint: Vector) -> None:
    """Fix the cut so that it opens toward a point in world space."""
    figure.check_editable()
    side = (figure.object.matrix_world.inverted_safe() @ viewpoint).normalized()
    inputs = figure.inputs
    inputs["view.cut"] = inputs["view.cut_fixed"] = True
    inputs["view.cut_direction"] = tuple(min(max(component, -1.0), 1.0) for component in side[:])
