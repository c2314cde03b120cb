"""The film's camera, and the pivot that it hangs from."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, cast

import bpy
from bpy.types import ID, Camera, FCurve, Object, Scene

from ...errors import warn_user
from ..blender import compat, keyframes
from ..blender.ownership import Ledger, Notes, claim, find_claimed, get_role, hand_over
from ..blender.untyped import get_animation_data
from ..stage.camera import LENS, add_camera, angles_to_rotation, find_staged_object, fit_sensor, set_clipping, set_lens
from ..stage.ownership import LAMP_ROLE

PIVOT_ROLE = "film pivot"
FILM_CAMERA_ROLE = "film camera"
_FIGURE = "stratalife_figure"
"""On the pivot: the object of the figure that is filmed."""
# Cameras are known by their data, because Blender's Delete leaves an object in the file while a property refers to it.
OWN_CAMERA = "stratalife_camera"
"""On the pivot: the data of the film's camera. The user's duplicate of that has its role, but other data."""
_STILL_CAMERA = "stratalife_still_camera"
"""On the pivot: the data of the camera that the scene had before."""
STILL_CAMERA_NAME = "still camera"
REST_LENS = "stratalife_lens"
"""On the pivot, while the film animates the lens: the focal length without that."""


class _Target(NamedTuple):
    """The property that a camera channel is keyed on."""

    owner: ID
    path: str
    array_index: int
    convert: Callable[[float], float] = float

    def find_curve(self) -> FCurve | None:
        return keyframes.find_fcurve(self.owner, self.path, max(self.array_index, 0))


def find_rigs(objects: Iterable[Object]) -> list["Rig"]:
    return list(map(Rig, find_claimed(objects, PIVOT_ROLE)))


class Rig:
    """A wrapper around a pivot. The rig is made once and then keyed in place, so the user can build on it."""

    def __init__(self, pivot: Object) -> None:
        self.pivot = pivot

    @classmethod
    def create(cls, scene: Scene, figure_size: float) -> "Rig":
        pivot = claim(bpy.data.objects.new("Stratalife Pivot", None), PIVOT_ROLE)
        pivot.empty_display_size = figure_size / 20
        scene.collection.objects.link(pivot)
        return cls(pivot)

    @property
    def figure_object(self) -> Object | None:
        figure_object: Object | None = self.pivot.get(_FIGURE)
        return figure_object

    @property
    def camera(self) -> Object | None:
        """The film's camera, unless the user has deleted it or taken it off the pivot."""
        data = self.pivot.get(OWN_CAMERA)
        return next(
            (each for each in self.pivot.children if get_role(each) == FILM_CAMERA_ROLE and each.data == data), None
        )

    @property
    def is_edited(self) -> bool:
        """Whether a curve on a camera channel is not as it was written."""
        return not all(
            keyframes.is_curve_as_recorded(target.owner, f"{channel} keys", target.find_curve())
            for channel, target in self.list_targets().items()
        )

    def list_curves(self) -> list[FCurve]:
        """Return the curves on the camera channels."""
        return [curve for target in self.list_targets().values() if (curve := target.find_curve())]

    def carries(self, candidate: Object | None) -> bool:
        """Whether an object, such as the user's own camera, moves with the pivot."""
        return candidate in self.pivot.children_recursive

    def find_still_camera(self, scene: Scene) -> Object | None:
        """Return the scene's camera, or the one that it had before one that the pivot carries."""
        if scene.camera is not None and not self.carries(scene.camera):
            return scene.camera
        name = Notes(self.pivot)[STILL_CAMERA_NAME]
        named: Object | None = scene.objects.get(name or "")
        data = self.pivot.get(_STILL_CAMERA)
        if data is None or (named is not None and named.data == data):
            earlier = named
        else:
            earlier = next((each for each in scene.objects if each.data == data), None)
        return earlier or find_staged_object(scene, "CAMERA")

    def attach(self, scene: Scene, figure_object: Object, figure_size: float) -> None:
        """Film a figure, and make the scene look through the rig. A user's camera on the pivot stays in use."""
        self.pivot[_FIGURE] = figure_object
        camera = self.camera or self._add_camera(scene, figure_size)
        set_clipping(camera, figure_size)
        if not self.carries(scene.camera):
            if scene.camera is not None:
                self.pivot[_STILL_CAMERA] = scene.camera.data
                Notes(self.pivot)[STILL_CAMERA_NAME] = scene.camera.name
            scene.camera = camera
        fit_sensor(scene)

    def write_keys(self, keys: Mapping[str, Sequence[keyframes.Key]]) -> None:
        """Key the camera channels. A lens that no shot changes is left for the user to set."""
        data = cast(Camera, self.camera.data)
        rest_lens = self.pivot.pop(REST_LENS, data.lens)
        targets = self.list_targets(rest_lens)
        ledger = Ledger(data)
        if any(key.value != LENS for key in keys["lens"]):
            self.pivot[REST_LENS] = rest_lens
        else:
            del targets["lens"]
            if "lens keys" in ledger:
                keyframes.remove_keys(data, "lens")
                ledger.forget("lens keys")
                data.lens = rest_lens
        for channel, (owner, path, index, convert) in targets.items():
            converted = [key._replace(value=convert(key.value)) for key in keys[channel]]
            keyframes.record_curve(owner, f"{channel} keys", keyframes.replace_keys(owner, path, converted, index))

    def stretch_keys(self, start: float, factor: float) -> None:
        for channel, target in self.list_targets().items():
            if curve := target.find_curve():
                stretched = keyframes.stretch_curve(target.owner, curve, start, factor)
                keyframes.record_curve(target.owner, f"{channel} keys", stretched)

    def remove(self) -> None:
        """Give each scene its still camera again, and delete the rig. One that the user has built on becomes theirs."""
        camera = self.camera
        for scene in self.pivot.users_scene:
            if scene.camera in (camera, None):
                scene.camera = self.find_still_camera(scene)
            fit_sensor(scene)

        parts = self._list_parts()
        if any(self._list_signs_of_use()):
            for name in (_FIGURE, OWN_CAMERA, _STILL_CAMERA, REST_LENS):
                self.pivot.pop(name, None)
            for part in parts:
                hand_over(part)
            warn_user(
                f'You have built on the film\'s rig, so "{self.pivot.name}" stays with its keys. It is yours now.'
            )
        else:
            actions = {animation.action for animation in filter(None, map(get_animation_data, parts))}
            bpy.data.batch_remove(parts)
            bpy.data.batch_remove([action for action in actions if action and not action.users])

    def _add_camera(self, scene: Scene, figure_size: float) -> Object:
        camera = claim(add_camera(scene, "Stratalife Film Camera"), FILM_CAMERA_ROLE)
        camera.parent = self.pivot
        set_lens(camera, figure_size)
        self.pivot[OWN_CAMERA] = camera.data
        self.pivot.pop(REST_LENS, None)
        return camera

    def _list_parts(self) -> list[ID]:
        camera = self.camera
        return [self.pivot, camera, camera.data] if camera else [self.pivot]

    def list_targets(self, rest_lens: float = LENS) -> dict[str, _Target]:
        """Return the target of each camera channel. A shot changes the lens in proportion to `rest_lens`."""
        pivot = self.pivot
        targets = {
            **{channel: _Target(pivot, "location", axis) for axis, channel in enumerate("xyz")},
            "around": _Target(pivot, "rotation_euler", 2, math.radians),
            "up": _Target(pivot, "rotation_euler", 0, lambda up: angles_to_rotation(0, up).x),
        }
        if camera := self.camera:
            targets["distance"] = _Target(camera, "location", 2)
            targets["lens"] = _Target(camera.data, "lens", -1, lambda lens: lens * rest_lens / LENS)
        return targets

    def _list_signs_of_use(self) -> Iterator[object]:
        """Yield something true for each thing that the user has added to the rig, set on it or tied to it."""
        pivot = self.pivot
        camera = self.camera
        parts = self._list_parts()
        for users in bpy.data.user_map(subset=parts).values():
            for user in users.difference(parts):
                yield user.id_type not in ("SCENE", "COLLECTION", "SCREEN") and get_role(user) != LAMP_ROLE

        targets = self.list_targets().items()
        ours = [target.find_curve() for channel, target in targets if f"{channel} keys" in Ledger(target.owner)]
        for part in parts:
            yield from (curve not in ours for curve in compat.get_fcurves(part))
            if animation := get_animation_data(part):
                yield len(animation.drivers) + len(animation.nla_tracks)
        for each in filter(None, (pivot, camera)):
            yield len(each.constraints)
            yield from map(Ledger(each).is_theirs, ("scale", "delta_location", "delta_rotation_euler", "delta_scale"))
        yield pivot.parent or pivot.rotation_euler.y
        if camera is None:
            return

        data = cast(Camera, camera.data)
        yield from (*camera.location[:2], *camera.rotation_euler[:])
        yield from (marker.camera == camera for scene in bpy.data.scenes for marker in scene.timeline_markers)
        yield pivot.get(REST_LENS, data.lens) != LENS or len(data.background_images)
        yield from map(Ledger(data).is_theirs, _list_camera_settings(data))


def _list_camera_settings(data: Camera) -> list[str]:
    """Return the paths of a camera's settings, other than the focal length and the angles that follow from it."""
    # A new camera's fisheye coefficients differ from their defaults. They matter only if its type was changed.
    skipped = ("lens", "angle", "fisheye_polynomial")
    return [
        prefix + setting.identifier
        for prefix, struct in [("", data), ("dof.", data.dof)]
        for setting in struct.bl_rna.properties
        if not (setting.is_readonly or setting.identifier in ID.bl_rna.properties)
        and not setting.identifier.startswith(skipped)
    ]
