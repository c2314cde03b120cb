"""Painting a figure for the camera, which renders faster, whenever the picture cannot tell.

A painted figure is right only along the camera's own lines of sight. It would be wrong in a mirror, in a shadow, out of
focus or as an instanced copy, and it lights nothing.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from bpy.types import Camera, Object, Scene

from ..blender.ownership import is_editable
from ..figure.figure import Figure, get_placement, is_figure
from ..figure.rendered import list_rendered_objects
from ..nodes.builder.parts import Fingerprints
from ..stage.backdrop import read_background
from ..stage.glow import is_glow_only_effect
from ..storage.inputs import PAINTED, PAINTED_BACKGROUND, find_modifier
from ..worlds.painted_tree import PaintedTree
from ..worlds.registry import get_display
from .worker.frames import get_frame_size

_UNSEEN_TYPES = {"ARMATURE", "CAMERA", "EMPTY", "LATTICE", "LIGHT", "SPEAKER"}
_USER_DATA_KEYS = ("look.cell_material", "look.link_material", "look.cell_object")
_MIN_CAMERA_RAYS = 300_000
"""For fewer rays, painting takes longer than it saves."""


@contextmanager
def paint_if_alone(scene: Scene) -> Iterator[None]:
    """Within this block, the scene's figure is painted if that gives the same picture of the current frame."""
    figure = find_paintable_figure(scene)
    if figure is None:
        yield
        return
    is_on_own_background = read_background(scene) == figure.inputs["look.background"]
    try:
        _set_painted(figure, True, is_on_own_background and not scene.render.film_transparent)
        yield
    finally:
        _set_painted(figure, False, False)


def find_paintable_figure(scene: Scene) -> Figure | None:
    """Return the figure if a plain view shows it alone, as Stratalife draws it, and painting would save time."""
    seen = [
        owner
        for owner in list_rendered_objects(scene)
        if owner.type not in _UNSEEN_TYPES or owner.instance_type != "NONE"
    ]
    if len(seen) != 1 or not _is_plain_view(scene) or _count_camera_rays(scene) < _MIN_CAMERA_RAYS:
        return None
    if not _is_plain_figure(seen[0]):
        return None
    # A script may just have moved the camera.
    scene.view_layers[0].update()
    figure = Figure(seen[0])
    tree = get_display(figure.kind).tree
    placement = get_placement(figure)
    camera = placement.matrix.inverted_safe() @ scene.camera.matrix_world.translation
    return figure if issubclass(tree, PaintedTree) and tree.can_paint(placement, camera) else None


def _count_camera_rays(scene: Scene) -> int:
    return math.prod(get_frame_size(scene)) * int(scene.cycles.samples)


def _is_plain_view(scene: Scene) -> bool:
    """Return whether Cycles sends straight rays from one point to the stage's world, and only their colour is used."""
    if scene.camera is None or scene.camera.type != "CAMERA" or str(scene.render.engine) != "CYCLES":
        return False
    camera = cast(Camera, scene.camera.data)
    render = scene.render
    return (
        camera.type == "PERSP"
        and not (camera.dof.use_dof or render.use_motion_blur or render.use_multiview or render.use_freestyle)
        and not any(layer.material_override or layer.world_override for layer in scene.view_layers)
        and scene.background_set is None
        and read_background(scene) is not None
        and is_glow_only_effect(scene)
    )


def _is_plain_figure(owner: Object) -> bool:
    """Return whether an object is a figure that the user has not stretched, dressed or given other nodes."""
    if not (is_figure(owner) and is_editable(owner) and list(owner.modifiers) == [find_modifier(owner)]):
        return False
    inputs = Figure(owner).inputs
    scales = owner.matrix_world.to_scale()[:]
    return (
        PAINTED in inputs
        and not any(inputs[key] for key in _USER_DATA_KEYS)
        and max(scales) < min(scales) * 1.001
        and Fingerprints().is_unedited(inputs.modifier.node_group)
    )


def _set_painted(figure: Figure, is_painted: bool, has_background: bool) -> None:
    figure.inputs[PAINTED] = is_painted
    figure.inputs[PAINTED_BACKGROUND] = has_background
