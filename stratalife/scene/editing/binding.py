"""Binding a surface to the object that it follows."""

from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Floats
from ...errors import StratalifeError
from ...recipe.worlds.surface import get_surface
from ..blender import compat
from ..blender.attributes import read_attribute
from ..blender.meshes import SURFACE_TYPES, evaluate_mesh
from ..blender.ownership import Ledger, Notes, find_claimed, is_editable, remove_if_unused
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure, find_figures
from ..figure.rendered import copy_as_rendered
from ..masks.mask import find_mask
from ..nodes.builder.geometry import store_attributes
from ..nodes.builder.sockets import Socket, node
from ..nodes.temporary import add_node_object, evaluate
from ..storage.inputs import BINDING_OBJECT, find_modifier
from ..worlds.surface import binding as bindings
from ..worlds.surface.binding import Shape
from ..worlds.surface.groups import bound_places

_DEFORMING_MODIFIERS = {
    *("ARMATURE", "CLOTH", "CURVE", "HOOK", "LATTICE", "MESH_CACHE", "MESH_DEFORM", "MESH_SEQUENCE_CACHE"),
    *("OCEAN", "SOFT_BODY", "SURFACE_DEFORM", "WAVE"),
}
_FACE_KEEPING_MODIFIERS = {
    *_DEFORMING_MODIFIERS,
    *("CAST", "CORRECTIVE_SMOOTH", "DISPLACE", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "WARP", "WEIGHTED_NORMAL"),
}
_LEDGER = "binding"
_MAX_RENDER_VERTICES = 2**21
_RENDER_SETTINGS = {"levels": "render_levels", "steps": "render_steps", "viewport_resolution": "resolution"}
"""A modifier's settings for the viewport, and the ones that take their place in a render."""


def can_deform(source: Object) -> bool:
    """Return whether an object has shape keys, a modifier that is made for animation, or keys on a modifier."""
    animation = get_animation_data(source)
    curves = [*(compat.get_fcurves(source) or []), *(animation.drivers if animation else [])]
    return (
        getattr(source.data, "shape_keys", None) is not None
        or any(modifier.type in _DEFORMING_MODIFIERS for modifier in source.modifiers)
        or any(curve.data_path.startswith("modifiers[") for curve in curves)
    )


def get_binding(figure: Figure) -> Object | None:
    binding = figure.inputs.get_object(BINDING_OBJECT) if figure.source else None
    return binding if binding and bindings.is_binding_of(binding, get_surface(figure.stored_recipe)) else None


def bind(figure: Figure) -> None:
    """Bind a figure to the faces that its source has now. It is an error if they do not fit."""
    source = figure.source
    assert source
    surface = get_surface(figure.stored_recipe)
    old = get_binding(figure)
    misfit = StratalifeError(
        f"{source.name} does not have the shape of {figure.object.name}. Put it in the pose that the figure was made "
        "from, or use Life on Selected again."
    )
    if source.type not in SURFACE_TYPES:
        raise misfit

    shape, found = read_shape(source, old, as_rendered=False)
    places = bindings.find_own_places(surface, shape.faces) if bindings.has_own_faces(surface, shape.faces) else found
    anchors = bindings.anchor_corners(surface, shape, places) if len(shape.faces) else None
    if anchors is None:
        raise misfit

    # In another pose than the surface's, the render's vertices do not tell their places.
    is_at_rest = np.allclose(places, shape.faces.vertices, atol=surface.faces.radius * 1e-4)
    render_places = places[:0]
    if (is_at_rest or old) and _differs_in_render(source):
        _, rendered = read_shape(source, None if is_at_rest else old, as_rendered=True)
        render_places = rendered if len(places) != len(rendered) <= _MAX_RENDER_VERTICES else render_places

    binding = bindings.make_binding(surface, shape, places, render_places, anchors)
    Notes(binding)["stack"] = _describe_stack(source)
    _set_binding(figure, binding)
    if source.type == "MESH" and is_editable(source) and not source.add_rest_position_attribute:
        Ledger(source, _LEDGER).write("add_rest_position_attribute", True)


def update_binding(figure: Figure, is_new_source: bool = False) -> None:
    """Bind a figure that follows an object of its shape, and unbind any other."""
    if BINDING_OBJECT not in figure.inputs or (get_binding(figure) and not is_new_source):
        return
    if figure.inputs.get_object(BINDING_OBJECT):
        _set_binding(figure, None)
    source = figure.source
    # Trying takes time, and changes the scene, which would ask for another try. The sidebar says so if it has failed.
    attempt = source and [source.name, *_describe_stack(source), figure.world.describe()]
    if source and (is_new_source or Notes(figure.object)["failed binding"] != attempt):
        try:
            bind(figure)
        except StratalifeError:
            Notes(figure.object)["failed binding"] = attempt


def restore_unbound_objects() -> None:
    """Put back what binding has set on objects that no figure follows any more."""
    changed = [each for each in bpy.data.objects if each.add_rest_position_attribute and len(Ledger(each, _LEDGER))]
    figures = find_figures(each for each in bpy.data.objects if each.users_collection) if changed else []
    sources = {figure.source for figure in figures if find_modifier(figure.object)}
    for owner in filter(is_editable, set(changed) - sources):
        Ledger(owner, _LEDGER).restore_all()


def explain_lost_binding(figure: Figure) -> str | None:
    """Return why a figure needs to be bound again, or None if it does not. This is quick enough for a redraw."""
    source = figure.source
    if source is None or source.mode == "EDIT":
        return None
    binding = get_binding(figure)
    if binding is None:
        return f"The figure is not bound to {source.name}, so it may not bend with it."
    if Notes(binding)["stack"] != _describe_stack(source):
        return f"The faces of {source.name} have changed since the figure was bound to it."
    return None


def _set_binding(figure: Figure, binding: Object | None) -> None:
    old = figure.inputs.get_object(BINDING_OBJECT)
    figure.inputs.set_object(BINDING_OBJECT, binding)
    if old and find_claimed([old], bindings.ROLE):
        remove_if_unused(old)


def _list_modifiers_before_mask(owner: Object) -> list[Any]:
    """What comes after a mask may be made from Life, as grass is, and is no part of the object's shape."""
    mask = find_mask(owner)
    return owner.modifiers[: owner.modifiers.find(mask.modifier.name) if mask else None]


def _describe_stack(source: Object) -> list[object]:
    """Return what decides the number of an object's faces."""
    modifiers = [each for each in _list_modifiers_before_mask(source) if each.type not in _FACE_KEEPING_MODIFIERS]
    counts = [len(source.data.vertices), len(source.data.loops)] if isinstance(source.data, Mesh) else []
    return [
        *counts,
        getattr(source.data, "body", ""),
        *(
            [each.type, each.show_viewport, *(getattr(each, name, 0) for name in ("levels", "count", "segments"))]
            for each in modifiers
        ),
    ]


def _differs_in_render(source: Object) -> bool:
    return any(
        each.show_viewport != each.show_render
        or any(getattr(each, old) != getattr(each, new) for old, new in _list_render_settings(each))
        for each in _list_modifiers_before_mask(source)
    )


def _list_render_settings(modifier: Any) -> list[tuple[str, str]]:
    return [pair for pair in _RENDER_SETTINGS.items() if all(hasattr(modifier, name) for name in pair)]


def read_shape(source: Object, old: Object | None, as_rendered: bool) -> tuple[Shape, Floats]:
    """Return an object's shape and its vertices' places: by an earlier binding, or else where they are now."""
    if source.type == "META":
        # A copy would melt into its original.
        with evaluate_mesh(source) as mesh:
            shape = Shape.read(mesh)
        return shape, shape.faces.vertices

    with copy_as_rendered(source) as copy:
        for modifier in copy.modifiers[len(_list_modifiers_before_mask(source)) :]:
            copy.modifiers.remove(modifier)
        for modifier, original in zip(copy.modifiers, source.modifiers, strict=False):
            modifier.show_viewport = original.show_render if as_rendered else original.show_viewport
            for in_viewport, in_render in _list_render_settings(modifier) if as_rendered else ():
                setattr(modifier, in_viewport, getattr(modifier, in_render))
        copy.add_rest_position_attribute = source.add_rest_position_attribute or is_editable(source)
        with evaluate_mesh(copy) as mesh:
            shape = Shape.read(mesh)
        if old is None or not (len(shape.faces) and can_deform(source)):
            return shape, shape.faces.vertices

        def store_places(_: Socket) -> Socket:
            mesh, binding = (node("GeometryNodeObjectInfo", each)["Geometry"] for each in (copy, old))
            mesh = node("GeometryNodeSeparateComponents", mesh)["Mesh"]
            return store_attributes(mesh, place=bound_places(mesh, binding))

        with add_node_object("Places", bpy.data.meshes.new("Places"), store_places) as owner:
            return shape, read_attribute(cast(Mesh, evaluate(owner).data).attributes["place"])
