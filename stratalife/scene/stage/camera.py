"""Placing the stage's camera from a recipe's camera settings, and reading those settings back from it."""

import math
from collections.abc import Sequence
from typing import cast

import bpy
import numpy as np
from bpy.types import Camera, Object, Scene
from mathutils import Euler, Matrix, Vector

from ...engine.arrays import Floats
from ...recipe.schema.scene_settings import CameraSettings
from ..figure.figure import Figure, find_figures
from ..untyped import has_custom_property
from ..worlds.lookup import get_placement

STAGE_MARK = "stratalife_stage"
"""The custom property that marks the stage's objects and world. On the camera, it holds the transform as staged."""
LENS = 70.0
_SENSOR_SIZE = 27.0
FRAME_SLOPE = 0.92 * _SENSOR_SIZE / 2 / LENS
"""How far from the line of sight a framed figure reaches, for each unit of distance."""

DEFAULT_VIEW = CameraSettings()


def find_staged_object(scene: Scene, object_type: str) -> Object | None:
    """Return the stage's object of a type, such as "CAMERA", that has no parent."""
    return next(
        (
            candidate
            for candidate in scene.objects
            if has_custom_property(candidate, STAGE_MARK) and candidate.type == object_type and candidate.parent is None
        ),
        None,
    )


def aim_camera(scene: Scene, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW) -> None:
    """Frame the figures with the stage's camera, adding it if necessary, and make it the scene's camera."""
    bpy.context.evaluated_depsgraph_get()
    placements = [get_placement(figure) for figure in figures]
    outline = np.concatenate([placement.compute_outline() for placement in placements])
    camera = find_staged_object(scene, "CAMERA") or add_camera(scene, "Stratalife Camera")
    around, up = placements[0].best_view
    camera.rotation_mode = "XYZ"
    camera.rotation_euler = angles_to_rotation(around + view.around, up + view.up)

    axes = np.array(camera.rotation_euler.to_matrix())
    framing_position = _compute_framing_position(outline, axes, get_aspect_ratio(scene))
    back = axes[:, 2]
    offset = framing_position - _compute_centre(outline)
    depth_offset = back * (offset @ back)
    # As the camera zooms in, it also moves sideways, from framing the outline to facing the figure's centre.
    camera.location = (
        _compute_centre(outline) + depth_offset / view.zoom + (offset - depth_offset) / max(view.zoom, 1) ** 8
    )
    camera[STAGE_MARK] = _summarize_transform(camera)
    set_lens(camera, float(np.ptp(outline, axis=0).max()))
    scene.camera = camera
    fit_sensor(scene)


def measure_view(camera: Object, figure: Figure, scene: Scene) -> CameraSettings:
    """Return the settings with which `aim_camera` would give this camera's view.

    They cannot describe a camera that is rolled. One that looks past the figure gives the default view.
    """
    if not _is_looking_at(camera, figure):
        return DEFAULT_VIEW
    placement = get_placement(figure)
    matrix = _get_camera_matrix(camera)
    rotation = matrix.to_quaternion()
    axes = np.array(rotation.to_matrix())
    outline = placement.compute_outline()
    centre = _compute_centre(outline)

    framing_distance = (_compute_framing_position(outline, axes, get_aspect_ratio(scene)) - centre) @ axes[:, 2]
    distance = (np.array(matrix.translation) - centre) @ axes[:, 2]
    lens_zoom = cast(Camera, camera.data).lens / LENS if has_custom_property(camera, STAGE_MARK) else 1
    zoom = framing_distance / distance * lens_zoom if distance > 0 else 1

    tilt, _, around = rotation.to_euler("XYZ")[:]
    angles = (math.degrees(around) - placement.best_view[0], 90 - math.degrees(tilt) - placement.best_view[1])
    # Adding 0.0 turns -0.0 into 0.0.
    right, up = (round((angle + 180) % 360 - 180, 1) + 0.0 for angle in angles)
    return CameraSettings(right, up, round(float(np.clip(zoom, 0.01, 100)), 2))


def angles_to_rotation(around: float, up: float) -> Euler:
    """Return the rotation of a camera that is `around` degrees from the front and `up` degrees high."""
    return Euler((math.radians(90 - up), 0, math.radians(around)))


def angles_to_direction(around: float, up: float) -> Vector:
    """Return the unit vector from the subject toward a camera at these angles."""
    return angles_to_rotation(around, up).to_matrix() @ Vector((0, 0, 1))


def add_camera(scene: Scene, name: str) -> Object:
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    camera[STAGE_MARK] = ""
    scene.collection.objects.link(camera)
    return camera


def set_lens(camera: Object, figure_size: float) -> None:
    """Set the stage's focal length and sensor, and a clipping range that suits a figure of this size."""
    data = cast(Camera, camera.data)
    data.lens = LENS
    data.clip_start = figure_size / 200
    data.clip_end = max(figure_size * 100, 1000)
    data.sensor_width = data.sensor_height = _SENSOR_SIZE


def set_resolution(scene: Scene, resolution: Sequence[int]) -> None:
    """Set the render size. If the user has not moved the stage's camera, frame the same figures again."""
    camera = scene.camera
    render = scene.render
    bpy.context.evaluated_depsgraph_get()
    framed = [
        figure for figure in find_figures(scene.objects) if is_camera_unmoved(scene) and _is_looking_at(camera, figure)
    ]
    view = measure_view(camera, framed[0], scene) if len(framed) == 1 else DEFAULT_VIEW
    old_aspect = get_aspect_ratio(scene)
    render.resolution_x, render.resolution_y = resolution
    if framed and get_aspect_ratio(scene) != old_aspect:
        aim_camera(scene, framed, view)
    fit_sensor(scene)


def fit_sensor(scene: Scene) -> None:
    """Make the stage camera's angle of view apply to the picture's shorter side."""
    if scene.camera is not None and has_custom_property(scene.camera, STAGE_MARK) and scene.camera.type == "CAMERA":
        cast(Camera, scene.camera.data).sensor_fit = "VERTICAL" if get_aspect_ratio(scene) >= 1 else "HORIZONTAL"


def is_camera_unmoved(scene: Scene) -> bool:
    """Return whether the camera is as it was staged, so that aiming it again undoes none of the user's work."""
    camera = scene.camera
    return (
        camera is not None and camera.animation_data is None and camera.get(STAGE_MARK) == _summarize_transform(camera)
    )


def get_aspect_ratio(scene: Scene) -> float:
    render = scene.render
    return float(render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y))


def _is_looking_at(camera: Object, figure: Figure) -> bool:
    offset = _get_camera_matrix(camera).inverted_safe() @ figure.object.matrix_world.translation
    return bool(offset.xy.length < -offset.z * 2 * FRAME_SLOPE)


def _compute_framing_position(outline: Floats, axes: Floats, aspect: float) -> Floats:
    """Return the nearest position from which a camera with these axes has the whole outline in its picture."""
    right, up, back = (outline @ axes).T
    slopes = FRAME_SLOPE * np.array([max(aspect, 1), max(1 / aspect, 1)])
    # Along each axis, the two sides of the view close in until they touch a point. They meet at the camera.
    high, low = (
        np.array([(sign * along + slope * back).max() for along, slope in zip((right, up), slopes, strict=True)])
        for sign in (1, -1)
    )
    position: Floats = axes @ [*(high - low) / 2, ((high + low) / 2 / slopes).max()]
    return position


def _compute_centre(outline: Floats) -> Floats:
    """Return the centre of the outline's bounding box."""
    centre: Floats = (outline.min(axis=0) + outline.max(axis=0)) / 2
    return centre


def _get_camera_matrix(camera: Object) -> Matrix:
    """Return the camera's transform. Unlike `matrix_world`, `matrix_basis` is right before the scene is evaluated."""
    return camera.matrix_world if camera.parent or camera.constraints else camera.matrix_basis


def _summarize_transform(camera: Object) -> str:
    return " ".join(f"{value:.3f}" for value in (*camera.location[:], *camera.rotation_euler[:]))
