"""What a user would see: evaluated geometry and rendered pixels."""

from collections import defaultdict
from typing import NamedTuple

import bpy
import numpy as np

from stratalife.scene.output.stills import render_still
from stratalife.scene.stage.render_settings import apply_render_settings


class Part(NamedTuple):
    matrix: np.ndarray
    vertices: np.ndarray
    """In world space."""


def parts(figure):
    """The figure's evaluated pieces, by the name of their first material."""
    found = defaultdict(list)
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        data = instance.object.data
        if instance.is_instance and instance.parent.original == figure.object and hasattr(data, "attributes"):
            stored = data.attributes.get("position")
            if stored is not None and len(stored.data):
                local = np.empty((len(stored.data), 3), np.float32)
                stored.data.foreach_get("vector", local.ravel())
                matrix = np.array(instance.matrix_world)
                name = next((each.name for each in data.materials if each), "").removeprefix("Stratalife ")
                kind = (
                    " Points" if instance.object.type == "POINTCLOUD" or isinstance(data, bpy.types.PointCloud) else ""
                )
                found[name + kind].append(Part(matrix, local @ matrix[:3, :3].T + matrix[:3, 3]))
    return found


def vertices(figure, material):
    return np.concatenate([np.empty((0, 3)), *(part.vertices for part in parts(figure)[material])])


def origins(figure, material):
    return np.array([part.matrix[:3, 3] for part in parts(figure)[material]]).reshape(-1, 3)


def read_picture(path, channels=3):
    """(height, width, channels) sRGB from 0 to 1."""
    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[::-1, :, :channels]
    bpy.data.images.remove(image)
    return pixels


def picture(scene, path, size=96, samples=8, engine="cycles"):
    apply_render_settings(scene, size if isinstance(size, tuple) else (size, size), samples, engine)
    render_still(scene, path)
    return read_picture(path)


def difference(a, b, block=8):
    """The largest difference between two pictures, after averaging blocks of pixels to leave out the grain."""
    height, width, _ = a.shape
    return np.abs((a - b).reshape(height // block, block, width // block, block, 3).mean(axis=(1, 3))).max()
