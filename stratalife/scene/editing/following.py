"""Putting a figure in the place of the objects that it was made from, and following one that moves."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Object

from ...errors import warn_user
from ...recipe.worlds.surface import get_surface
from ..blender import compat
from ..blender.ownership import Ledger, is_editable
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure

_DEFORMING_MODIFIERS = {
    *("ARMATURE", "CLOTH", "CURVE", "HOOK", "LATTICE", "MESH_CACHE", "MESH_DEFORM", "MESH_SEQUENCE_CACHE"),
    *("OCEAN", "SOFT_BODY", "SURFACE_DEFORM", "WAVE"),
}
_FACE_KEEPING_MODIFIERS = {
    *_DEFORMING_MODIFIERS,
    *("CAST", "CORRECTIVE_SMOOTH", "DISPLACE", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "WARP", "WEIGHTED_NORMAL"),
}


def can_deform(source: Object) -> bool:
    """Return whether an object has shape keys, a modifier that is made for animation, or keys on a modifier."""
    animation = get_animation_data(source)
    curves = [*(compat.get_fcurves(source) or []), *(animation.drivers if animation else [])]
    return (
        getattr(source.data, "shape_keys", None) is not None
        or any(modifier.type in _DEFORMING_MODIFIERS for modifier in source.modifiers)
        or any(curve.data_path.startswith("modifiers[") for curve in curves)
    )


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


def hide_sources(sources: Sequence[Object]) -> None:
    for source in sources:
        source.hide_set(True)
        if is_editable(source):
            Ledger(source).write("hide_render", True)
        else:
            warn_user(f"{source.name} is linked from another file, so it still shows in renders.")


def explain_lost_following(figure: Figure) -> str | None:
    """Return why a figure would not bend with the object that it follows, or None if it does or follows none."""
    source = figure.inputs.get_object("view.source")
    if source is None:
        return None
    evaluated: Any = source.evaluated_get(bpy.context.view_layer.depsgraph).data
    faces = get_surface(figure.stored_recipe).faces
    if source.type == "MESH" and len(evaluated.loops) != len(faces.corners) + len(faces.left_out):
        return f"{source.name} does not have this figure's faces, so the figure cannot follow it."
    for modifier in source.modifiers:
        levels = {getattr(modifier, name, None) for name in ("levels", "render_levels")}
        is_switched = modifier.show_viewport != modifier.show_render and modifier.type not in _FACE_KEEPING_MODIFIERS
        if is_switched or (len(levels) > 1 and modifier.show_render):
            return (
                f"A render will not follow {source.name}, because its modifier {modifier.name} gives other faces "
                "there. Give it the same settings for Viewport and Render."
            )
    return None
