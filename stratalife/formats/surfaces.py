"""A mesh as text, for a recipe to keep.

The text is Base64 of zlib data, all little-endian: the numbers of vertices, faces and UVs as three uint32; the
vertices as float32; each face's size, and then each corner's vertex less that of the corner before, as int32; and the
UVs as uint16.
"""

import base64
import io
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.worlds.faces import MAX_CORNERS, MAX_FACES, Faces
from ..errors import StratalifeError

_MAX_BYTES = 12 + 16 * MAX_CORNERS + 8 * MAX_FACES
_UV_STEPS = 2**16


def write_faces(faces: Faces) -> str:
    uvs = np.empty((0, 2)) if faces.uvs is None else np.nan_to_num(faces.uvs) % 1 * _UV_STEPS
    parts = [
        np.array([len(faces.vertices), len(faces), len(uvs)], "<u4"),
        faces.vertices.astype("<f4"),
        faces.sizes.astype("<i4"),
        np.diff(faces.corners, prepend=0).astype("<i4"),
        uvs.clip(0, _UV_STEPS - 1).astype("<u2"),
    ]
    return base64.encodebytes(zlib.compress(b"".join(part.tobytes() for part in parts), 1)).decode()


def read_faces(text: str) -> Faces:
    try:
        decompressor = zlib.decompressobj()
        data = decompressor.decompress(base64.b64decode(text), _MAX_BYTES)
        if not decompressor.eof:
            raise ValueError
        faces = _unpack(io.BytesIO(data))
    except (ValueError, zlib.error):
        raise StratalifeError("The text is not a mesh that Stratalife wrote, or it is damaged.") from None
    faces.check_as_cells()
    return faces


def _unpack(file: io.BytesIO) -> Faces:
    def read(dtype: str, *shape: int) -> NDArray[Any]:
        return np.frombuffer(file.read(math.prod(shape) * np.dtype(dtype).itemsize), dtype).reshape(shape)

    vertex_count, face_count, uv_count = read("<u4", 3).tolist()
    vertices = read("<f4", vertex_count, 3)
    sizes = read("<i4", face_count).astype(np.int64)
    corners = np.cumsum(read("<i4", max(int(sizes.sum()), 0)), dtype=np.int64)
    if (sizes < 3).any() or (corners < 0).any() or (corners >= vertex_count).any() or uv_count not in (0, face_count):
        raise ValueError
    return Faces(vertices, sizes, corners, read("<u2", uv_count, 2) / _UV_STEPS if uv_count else None)
