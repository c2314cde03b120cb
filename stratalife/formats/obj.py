"""OBJ files in map coordinates. Their text has more digits than Blender keeps."""

import re

import numpy as np

from ..engine.worlds.faces import FAR

_VERTEX = re.compile(rb"(?m)^[ \t]*v[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)")


def move_near_origin(data: bytes) -> bytes | None:
    """Return the file with its vertices around the origin, or None if they are not far from it or cannot be read."""
    try:
        points = np.array(_VERTEX.findall(data), float)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
    except ValueError:
        return None
    if not np.abs(middle).max() > FAR * np.linalg.norm(points - middle, axis=1).max():
        return None
    moved = iter((points - middle).tolist())
    return _VERTEX.sub(lambda _: b"v %.9g %.9g %.9g" % tuple(next(moved)), data)
