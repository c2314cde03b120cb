"""The staged camera: where it stands, and the settings that say so."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...engine.arrays import Floats
from ...recipe.schema.scene_settings import CameraSettings
from ..figure.figure import Figure, find_figures
from ..worlds.lookup import get_placement

STAGE_MARK = "stratalife_stage"
LENS, _SENSOR = 70.0, 27.0
FRAME_SLOPE = 0.92 * _SENSOR / 2 / LENS
"""How far from the line of sight a framed figure reaches, for each unit of distance."""

DEFAULT_VIEW = CameraSettings()


def find_staged_object(scene: Any, kind: str) -> Any:
    return next(
        (each for each in scene.objects if STAGE_MARK in each and each.type == kind and each.parent is None), None
    )


def aim_camera(scene: Any, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW) -> None:
    bpy.context.evaluated_depsgraph_get()
    placements = [get_placement(figure) for figure in figures]
    outline = np.concatenate([placement.compute_outline() for placement in placements])
    camera = find_staged_object(scene, "CAMERA") or add_camera(scene, "Stratalife Camera")
    around, up = placements[0].best_view
    camera.rotation_mode, camera.rotation_euler = "XYZ", angles_to_rotation(around + view.around, up + view.up)
    axes = np.array(camera.rotation_euler.to_matrix())
    whole, back = _viewpoint(outline, axes, get_aspect_ratio(scene)), axes[:, 2]
    offset = whole - _middle(outline)
    away = back * (offset @ back)
    # A camera that moves in also turns its attention from the outline to the middle.
    camera.location = _middle(outline) + away / view.zoom + (offset - away) / max(view.zoom, 1) ** 8
    camera[STAGE_MARK] = _pose(camera)
    set_lens(camera, float(np.ptp(outline, axis=0).max()))
    scene.camera = camera
    fit_sensor(scene)


def measure_view(camera: Any, figure: Figure, scene: Any) -> CameraSettings:
    """The reverse of `aim_camera`. It cannot tell of a camera that looks past the figure, or is rolled."""
    if not _looks_at(camera, figure):
        return DEFAULT_VIEW
    placement, turn = get_placement(figure), _placed(camera).to_quaternion()
    tilt, _, around = turn.to_euler("XYZ")
    outline, axes = placement.compute_outline(), np.array(turn.to_matrix())
    whole, actual = (
        (place - _middle(outline)) @ axes[:, 2]
        for place in (_viewpoint(outline, axes, get_aspect_ratio(scene)), np.array(_placed(camera).translation))
    )
    zoom = whole / actual * (camera.data.lens / LENS if STAGE_MARK in camera else 1) if actual > 0 else 1
    angles = (math.degrees(around) - placement.best_view[0], 90 - math.degrees(tilt) - placement.best_view[1])
    right, up = (round((angle + 180) % 360 - 180, 1) + 0.0 for angle in angles)
    return CameraSettings(right, up, round(float(np.clip(zoom, 0.01, 100)), 2))


def angles_to_rotation(around: float, up: float) -> Euler:
    """The rotation of a camera that is so many degrees round from the front, and up."""
    return Euler((math.radians(90 - up), 0, math.radians(around)))


def angles_to_direction(around: float, up: float) -> Vector:
    return angles_to_rotation(around, up).to_matrix() @ Vector((0, 0, 1))


def add_camera(scene: Any, name: str) -> Any:
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    camera[STAGE_MARK] = ""
    scene.collection.objects.link(camera)
    return camera


def set_lens(camera: Any, figure_size: float) -> None:
    lens = camera.data
    lens.lens, lens.clip_start, lens.clip_end = LENS, figure_size / 200, max(figure_size * 100, 1000)
    lens.sensor_width = lens.sensor_height = _SENSOR


def set_resolution(scene: Any, resolution: Sequence[int]) -> None:
    """A camera that stands as it was staged moves, to frame the same figures in the new shape."""
    camera, render = scene.camera, scene.render
    bpy.context.evaluated_depsgraph_get()
    framed = [each for each in find_figures(scene.objects) if is_camera_unmoved(scene) and _looks_at(camera, each)]
    view = measure_view(camera, framed[0], scene) if len(framed) == 1 else DEFAULT_VIEW
    before = get_aspect_ratio(scene)
    render.resolution_x, render.resolution_y = resolution
    if framed and get_aspect_ratio(scene) != before:
        aim_camera(scene, framed, view)
    fit_sensor(scene)


def fit_sensor(scene: Any) -> None:
    """Make our camera's angle of view that of the picture's shorter side."""
    if scene.camera is not None and STAGE_MARK in scene.camera and scene.camera.type == "CAMERA":
        scene.camera.data.sensor_fit = "VERTICAL" if get_aspect_ratio(scene) >= 1 else "HORIZONTAL"


def is_camera_unmoved(scene: Any) -> bool:
    """Whether it can be staged again without undoing any work of the user's."""
    camera = scene.camera
    return camera is not None and camera.animation_data is None and camera.get(STAGE_MARK) == _pose(camera)


def get_aspect_ratio(scene: Any) -> float:
    render = scene.render
    return float(render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y))


def _looks_at(camera: Any, figure: Figure) -> bool:
    offset = _placed(camera).inverted_safe() @ figure.object.matrix_world.translation
    return bool(offset.xy.length < -offset.z * 2 * FRAME_SLOPE)


def _viewpoint(outline: Floats, axes: Floats, aspect: float) -> Floats:
    """The nearest place from which a camera with these axes has all the points in its picture."""
    right, up, back = (outline @ axes).T
    slopes = FRAME_SLOPE * np.array([max(aspect, 1), max(1 / aspect, 1)])
    # Along each axis, the two sides of the view close in until they touch a point. They meet at the camera.
    high, low = (
        np.array([(sign * along + slope * back).max() for along, slope in zip((right, up), slopes, strict=True)])
        for sign in (1, -1)
    )
    place: Floats = axes @ [*(high - low) / 2, ((high + low) / 2 / slopes).max()]
    return place


def _middle(outline: Floats) -> Floats:
    middle: Floats = (outline.min(axis=0) + outline.max(axis=0)) / 2
    return middle


def _placed(camera: Any) -> Any:
    """Unlike `matrix_world`, the basis is right before the scene has been evaluated."""
    return camera.matrix_world if camera.parent or camera.constraints else camera.matrix_basis


def _pose(camera: Any) -> str:
    return " ".join(f"{part:.3f}" for part in (*camera.location, *camera.rotation_euler))
