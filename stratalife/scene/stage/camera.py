"""Placing the stage's camera from a recipe's camera settings, and reading those settings back from it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

import bpy
import numpy as np
from bpy.types import Camera, Object, Scene
from mathutils import Euler, Matrix, Vector

from ...engine.arrays import Floats
from ...recipe.schema.scene_settings import CameraSettings
from ..blender.ownership import Ledger, Notes, claim, get_role, hand_over
from ..figure.figure import Figure, find_figures, get_placement
from .ownership import CAMERA_ROLE, find_stage_objects, is_rigged, remove_object
from .part import StagePart
from .startup import is_startup_camera

LENS = 70.0
_SENSOR_SIZE = 27.0
FRAME_SLOPE = 0.92 * _SENSOR_SIZE / 2 / LENS
"""How far from the line of sight a framed figure reaches, for each unit of distance."""

DEFAULT_VIEW = CameraSettings()

_EARLIER_CAMERA = "earlier camera"
_FRAMING_PATHS = ("lens", "sensor_width", "sensor_height", "shift_x", "shift_y", "type", "dof.use_dof")


class CameraPart(StagePart):
    def is_theirs(self, scene: Scene) -> bool:
        return is_camera_theirs(scene)

    def apply(self, scene: Scene, figures: Sequence[Figure], view: CameraSettings) -> None:
        aim_camera(scene, figures, view)

    def remove(self, scene: Scene) -> list[str]:
        """Give the scene its earlier camera again, and remove the stage's. Return its name if it has to stay."""
        cameras = find_stage_objects(scene, CAMERA_ROLE)
        if is_film_camera(scene.camera):
            # The film starts from the stage's camera, and goes back to it when it is cleared.
            return [camera.name for camera in cameras]
        if scene.camera in [None, *cameras] and (earlier := _find_earlier_camera(scene)):
            scene.camera = earlier
        Notes(scene)[_EARLIER_CAMERA] = None
        return [name for camera in cameras for name in remove_object(scene, camera, _is_changed(camera))]


def find_staged_object(scene: Scene, object_type: str) -> Object | None:
    """Return the stage's object of a type, such as "CAMERA", that has no parent."""
    return next(
        (
            candidate
            for candidate in scene.objects
            if get_role(candidate) == CAMERA_ROLE
            and candidate.type == object_type
            and candidate.parent is None
            and candidate.library is None
        ),
        None,
    )


def aim_camera(scene: Scene, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW) -> None:
    """Frame the figures with a camera, adding it if necessary, and make it the scene's camera.

    While a film is keyed, the scene keeps the film's camera.
    """
    bpy.context.evaluated_depsgraph_get()
    placements = [get_placement(figure) for figure in figures]
    outline = np.concatenate([placement.compute_outline() for placement in placements])
    camera = _ensure_camera(scene)
    ledger = Ledger(camera)
    around, up = placements[0].best_view
    camera.rotation_mode = "XYZ"
    ledger.write("rotation_euler", angles_to_rotation(around + view.around, up + view.up))

    axes = np.array(camera.rotation_euler.to_matrix())
    framing_position = _compute_framing_position(outline, axes, get_aspect_ratio(scene))
    back = axes[:, 2]
    offset = framing_position - _compute_centre(outline)
    depth_offset = back * (offset @ back)
    # As the camera zooms in, it also moves sideways, from framing the outline to facing the figure's centre.
    sideways = (offset - depth_offset) / max(view.zoom, 1) ** 8
    ledger.write("location", _compute_centre(outline) + depth_offset / view.zoom + sideways)
    set_lens(camera, float(np.ptp(outline, axis=0).max()))
    if scene.camera is None or not is_our_camera(scene.camera):
        Notes(scene)[_EARLIER_CAMERA] = scene.camera.name if scene.camera else None
    if not is_film_camera(scene.camera):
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
    lens_zoom = cast(Camera, camera.data).lens / LENS if is_our_camera(camera) else 1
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
    camera = claim(bpy.data.objects.new(name, bpy.data.cameras.new(name)), CAMERA_ROLE)
    scene.collection.objects.link(camera)
    return camera


def set_lens(camera: Object, figure_size: float) -> None:
    """Set the stage's focal length and sensor, and a clipping range that suits a figure of this size."""
    ledger = Ledger(camera.data)
    ledger.write("lens", LENS)
    ledger.write("sensor_width", _SENSOR_SIZE)
    ledger.write("sensor_height", _SENSOR_SIZE)
    set_clipping(camera, figure_size)


def set_clipping(camera: Object, figure_size: float) -> None:
    """Set a clipping range that suits a figure of this size, unless the user has set their own."""
    ledger = Ledger(camera.data)
    ledger.write_unless_theirs("clip_start", figure_size / 200)
    ledger.write_unless_theirs("clip_end", max(figure_size * 100, 1000))


@contextmanager
def keep_framed(scene: Scene) -> Iterator[None]:
    """Frame the same figures again if the block changes the picture's shape, unless the user has moved the camera."""
    camera = scene.camera
    bpy.context.evaluated_depsgraph_get()
    framed = [
        figure for figure in find_figures(scene.objects) if is_camera_unmoved(scene) and _is_looking_at(camera, figure)
    ]
    view = measure_view(camera, framed[0], scene) if len(framed) == 1 else DEFAULT_VIEW
    old_aspect = get_aspect_ratio(scene)
    yield
    if framed and get_aspect_ratio(scene) != old_aspect:
        aim_camera(scene, framed, view)
    fit_sensor(scene)


def fit_sensor(scene: Scene) -> None:
    """Make the stage camera's angle of view apply to the picture's shorter side."""
    camera = scene.camera
    if camera is not None and is_our_camera(camera) and camera.data.library is None:
        fit = "VERTICAL" if get_aspect_ratio(scene) >= 1 else "HORIZONTAL"
        Ledger(camera.data).write_unless_theirs("sensor_fit", fit, "AUTO", "VERTICAL", "HORIZONTAL")


def is_camera_unmoved(scene: Scene) -> bool:
    """Return whether the camera is as it was staged, so that aiming it again undoes none of the user's work."""
    return scene.camera in find_stage_objects(scene, CAMERA_ROLE) and not _is_changed(scene.camera)


def is_camera_theirs(scene: Scene) -> bool:
    """Return whether the user has chosen or placed the scene's camera, or the one that a film stands in for."""
    camera = scene.camera
    if is_film_camera(camera):
        still_camera = find_staged_object(scene, "CAMERA")
        return still_camera is None or _is_changed(still_camera)
    return camera is not None and not is_startup_camera(camera) and not is_camera_unmoved(scene)


def is_our_camera(camera: Object) -> bool:
    """Return whether Stratalife made a camera, for the stage or for a film."""
    return camera.type == "CAMERA" and get_role(camera) is not None


def is_film_camera(camera: Object | None) -> bool:
    return camera is not None and is_our_camera(camera) and get_role(camera) != CAMERA_ROLE


def get_aspect_ratio(scene: Scene) -> float:
    render = scene.render
    return float(render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y))


def _ensure_camera(scene: Scene) -> Object:
    """Return the stage's camera. One that the user has rigged, or changed and set aside, becomes theirs."""
    for camera in sorted(find_stage_objects(scene, CAMERA_ROLE), key=lambda each: each != scene.camera):
        is_in_use = camera == scene.camera or is_film_camera(scene.camera)
        if not is_rigged(camera) and (is_in_use or not _is_changed(camera)):
            return camera
        hand_over(camera)
    return add_camera(scene, "Stratalife Camera")


def _is_changed(camera: Object) -> bool:
    """Return whether the user has moved or rigged one of our cameras, or changed its lens."""
    return (
        is_rigged(camera)
        or Ledger(camera).has_theirs("location", "rotation_euler", "rotation_mode")
        or Ledger(camera.data).has_theirs(*_FRAMING_PATHS)
    )


def _find_earlier_camera(scene: Scene) -> Object | None:
    """Return the camera that the scene had before the stage's. If it was renamed, return the first of the user's."""
    name = Notes(scene)[_EARLIER_CAMERA]
    if not name:
        return None
    theirs = (each for each in scene.objects if each.type == "CAMERA" and not is_our_camera(each))
    return scene.objects.get(name) or next(theirs, None)


def _is_looking_at(camera: Object, figure: Figure) -> bool:
    offset = _get_camera_matrix(camera).inverted_safe() @ get_placement(figure).matrix.translation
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
