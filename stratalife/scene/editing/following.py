"""Putting a figure in the place of the objects that it was made from, and following one that moves."""

from collections.abc import Sequence

from bpy.types import Object

from ...errors import warn_user
from ..blender.ownership import Ledger, is_editable
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure
from .binding import can_deform, get_binding, update_binding
from .veins import update_veins


def can_move(source: Object) -> bool:
    """Return whether anything but its parent moves or deforms an object."""
    return can_deform(source) or bool(get_animation_data(source) or source.constraints or source.rigid_body)


def take_place(figure: Figure, source: Object, as_child: bool) -> None:
    """Give a new figure an object's transform: as that object's child, or else as its sibling."""
    owner = figure.object
    if as_child:
        owner.parent = source
        return
    owner.parent = source.parent
    if source.parent_type in ("OBJECT", "BONE") and not source.constraints:
        owner.parent_type = source.parent_type
        owner.parent_bone = source.parent_bone
        owner.matrix_parent_inverse = source.matrix_parent_inverse
        owner.matrix_basis = source.matrix_basis
    else:
        owner.matrix_world = source.matrix_world


def follow(figure: Figure, source: Object) -> None:
    """Make a new surface bend with an object, if it lies on that object's own faces."""
    figure.inputs.set_object("view.source", source)
    update_binding(figure)
    if get_binding(figure) is None:
        figure.inputs.set_object("view.source", None)
    update_veins(figure)


def hide_sources(sources: Sequence[Object]) -> None:
    for source in sources:
        source.hide_set(True)
        if is_editable(source):
            Ledger(source).write("hide_render", True)
        else:
            warn_user(f"{source.name} is linked from another file, so it still shows in renders.")
