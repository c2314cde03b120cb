"""Telling whether an influence may have moved, without playing the scene."""

import hashlib
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Curve, Image, Mesh, Object

from ..blender import compat
from ..blender.meshes import read_mesh
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure, is_figure
from ..masks.mask import find_mask
from ..nodes.builder.parts import Fingerprints
from ..sources.pictures import read_pixels
from .links import Source, list_objects, read_links

_TRANSFORM_PATHS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_TIMELESS_MODIFIERS = {"ARRAY", "BEVEL", "BOOLEAN", "MIRROR", "REMESH", "SOLIDIFY", "SUBSURF", "WEIGHTED_NORMAL"}
_INTERFACE_PROPERTIES = {
    *("rna_type", "name", "show_expanded", "is_active", "active", "execution_time", "use_pin_to_last"),
    *("name_full", "users", "tag", "session_uid", "use_extra_user", "original", "error_location", "error_rotation"),
}


def list_outdated(figure: Figure) -> list[str]:
    """Return the names of the influences that need to be baked again."""
    links = read_links(figure)
    return [
        table["name"]
        for table in figure.stored_recipe.run.influences
        if (link := links.get(table.get("name", "")))
        and link.fingerprint != compute_fingerprint(figure, link.source, table)
    ]


def compute_fingerprint(figure: Figure, source: Source, table: dict[str, Any]) -> str:
    parts: list[object] = [figure.stored_recipe.world, table.get("distance")]
    if isinstance(source, Image):
        parts.append(hashlib.sha256(read_pixels(source).tobytes()).digest() if source.has_data else source.filepath)
    elif isinstance(source, Object) and (name := table.get("vertex_group")):
        number = source.vertex_groups.find(name)
        vertices = getattr(source.data, "vertices", ())
        parts += [(vertex.index, each.weight) for vertex in vertices for each in vertex.groups if each.group == number]
    else:
        parts += map(_describe_object, _list_involved([figure.object, *list_objects(source)]))
        if may_move(figure, source):
            scene = bpy.context.scene
            parts += [figure.generations, scene.render.frame_map_old / scene.render.frame_map_new]
            parts += [_describe_keys(curve) for curve in [figure.playback.curve] if curve]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def fingerprint_object(owner: Object) -> str:
    return hashlib.sha256(repr(_describe_object(owner)).encode()).hexdigest()[:20]


def may_move(figure: Figure, source: Source) -> bool:
    """Return whether a source may touch other cells in one frame than in another."""

    def moves(owner: Object) -> bool:
        if is_figure(owner):
            return bool(owner.constraints) or bool(_list_animated_paths(owner) & {*_TRANSFORM_PATHS})
        return bool(get_animation_data(owner) or owner.constraints or owner.rigid_body) or may_bend(owner)

    is_turning = figure.inputs["view.turn"] or figure.inputs["view.spin"]
    return is_turning or any(map(moves, _list_involved([figure.object, *list_objects(source)])))


def may_bend(owner: Object) -> bool:
    """Return whether an object's own shape may differ from one frame to another."""
    blocks = filter(None, [owner.data, getattr(owner.data, "shape_keys", None)])
    has_keyed_modifier = any(path.startswith("modifiers[") for path in _list_animated_paths(owner))
    has_timed_modifier = any(each.type not in _TIMELESS_MODIFIERS for each in _list_modifiers(owner))
    return any(map(get_animation_data, blocks)) or has_keyed_modifier or has_timed_modifier


def _list_involved(owners: Iterable[Object]) -> list[Object]:
    """Return these objects, with their parents and whatever their constraints, modifiers and drivers read."""
    involved = list(owners)
    for owner in involved:
        targets = [
            getattr(each, name, None)
            for each in [*owner.constraints, *_list_modifiers(owner)]
            for name in ("target", "object")
        ]
        targets += [target.id for curve in _list_drivers(owner) for target in _list_targets(curve)]
        targets += [value for each in _list_modifiers(owner) for value in _list_node_inputs(each)]
        involved += [
            each
            for each in dict.fromkeys([owner.parent, *targets])
            if isinstance(each, Object) and each not in involved
        ]
    return involved


def _list_modifiers(owner: Object) -> list[Any]:
    mask = find_mask(owner)
    return [] if is_figure(owner) else [each for each in owner.modifiers if not (mask and each == mask.modifier)]


def _describe_object(owner: Object) -> list[object]:
    animated = _list_animated_paths(owner)
    parts: list[object] = [getattr(owner, path)[:] for path in _TRANSFORM_PATHS if path not in animated]
    parts += [np.array(owner.matrix_parent_inverse).tolist(), owner.empty_display_size]
    parts += [_describe_settings(each) for each in [*owner.constraints, *_list_modifiers(owner)]]
    if is_figure(owner):
        curves = [curve for curve in compat.get_fcurves(owner) if curve.data_path in _TRANSFORM_PATHS]
        return [*parts, *map(_describe_keys, curves)]
    shape_keys = getattr(owner.data, "shape_keys", None)
    blocks = filter(None, [owner, owner.data, shape_keys])
    parts += [_describe_animation(block) for block in blocks]
    for modifier in _list_modifiers(owner):
        if tree := getattr(modifier, "node_group", None):
            inputs = _list_node_inputs(modifier)
            parts += [Fingerprints()[tree], [getattr(each, "name", None) or np.array(each).tolist() for each in inputs]]
    if shape_keys and not get_animation_data(shape_keys):
        parts += [each.value for each in shape_keys.key_blocks]
    if owner.pose and not animated:
        parts += [np.array(bone.matrix_basis).tolist() for bone in owner.pose.bones]
    if isinstance(owner.data, Mesh):
        parts.append(hashlib.sha256(read_mesh(owner.data).vertices.tobytes()).digest())
    elif isinstance(owner.data, Curve):
        parts.append(_describe_settings(owner.data))
        parts += [point.co[:] for spline in owner.data.splines for point in [*spline.points, *spline.bezier_points]]
    return parts


def _describe_settings(struct: Any) -> list[object]:
    """Return the plain values that the user can set, but for those that keys set."""
    animated = _list_animated_paths(struct.id_data)
    return [
        np.array(getattr(struct, each.identifier)).tolist()
        for each in struct.bl_rna.properties
        if each.type in ("BOOLEAN", "INT", "FLOAT", "STRING")
        and not (each.is_readonly or each.identifier in _INTERFACE_PROPERTIES or "texspace" in each.identifier)
        and not (animated and any(path.endswith(each.identifier) for path in animated))
    ]


def _describe_animation(block: Any) -> list[object]:
    animation: Any = get_animation_data(block)
    tracks = [track for track in animation.nla_tracks if not track.mute] if animation else []
    strips = [strip for track in tracks for strip in track.strips]
    curves = [curve for user in [animation, *strips] for curve in compat.get_action_fcurves(user)]
    parts: list[object] = [_describe_keys(curve) for curve in [*curves, *_list_drivers(block)]]
    parts += [(each.mute, each.frame_start, each.frame_end, each.repeat, each.use_reverse) for each in strips]
    for curve in _list_drivers(block):
        parts += [curve.driver.expression, [(each.data_path, each.transform_type) for each in _list_targets(curve)]]
    return parts


def _list_drivers(block: ID) -> list[Any]:
    animation = get_animation_data(block)
    return list(animation.drivers) if animation and not (isinstance(block, Object) and is_figure(block)) else []


def _list_targets(curve: Any) -> list[Any]:
    return [target for variable in curve.driver.variables for target in variable.targets]


def _list_node_inputs(modifier: Any) -> list[Any]:
    """Return the values of a Geometry Nodes modifier's inputs, but for those that keys set."""
    tree = getattr(modifier, "node_group", None)
    animated = _list_animated_paths(modifier.id_data)
    return [
        compat.get_input(modifier, item.identifier)
        for item in (tree.interface.items_tree if tree else ())
        if hasattr(item, "default_value")
        and item.in_out == "INPUT"
        and compat.get_input_path(modifier, item.identifier) not in animated
    ]


def _describe_keys(curve: Any) -> list[object]:
    keys = [(*key.co, *key.handle_left, *key.handle_right, key.interpolation) for key in curve.keyframe_points]
    return [curve.array_index, curve.mute, keys, *map(_describe_settings, curve.modifiers)]


def _list_animated_paths(owner: ID) -> set[str]:
    animation = get_animation_data(owner)
    if animation is None:
        return set()
    paths = {curve.data_path for curve in [*compat.get_fcurves(owner), *animation.drivers]}
    # A strip may set any of them.
    return paths | {*_TRANSFORM_PATHS} if animation.nla_tracks else paths
