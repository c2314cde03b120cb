"""A mesh as text, for a recipe to keep.

The text is Base64 of zlib data, all little-endian: the numbers of vertices, faces and UVs as three uint32; the
vertices as float32; each face's size, and then each corner's vertex less that of the corner before, as int32; and the
UVs within their tiles as uint16. A mesh that has UDIM tiles or has lost faces goes on with the numbers of tiles and of
left-out corners as two uint32, each UV's tile along U and V as uint8, and those corners as int32.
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

_MAX_BYTES = 20 + 20 * MAX_CORNERS + 10 * MAX_FACES
_UV_STEPS = 2**16


def write_faces(faces: Faces) -> str:
    tiles, uvs = np.divmod(np.empty((0, 2)) if faces.uvs is None else faces.uvs, 1)
    parts = [
        np.array([len(faces.vertices), len(faces), len(uvs)], "<u4"),
        faces.vertices.astype("<f4"),
        faces.sizes.astype("<i4"),
        np.diff(faces.corners, prepend=0).astype("<i4"),
        (uvs * _UV_STEPS).clip(0, _UV_STEPS - 1).astype("<u2"),
    ]
    if tiles.any() or len(faces.left_out):
        parts += [np.array([len(tiles), len(faces.left_out)], "<u4"), tiles.astype("u1"), faces.left_out.astype("<i4")]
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
    uvs = read("<u2", uv_count, 2) / _UV_STEPS
    left_out = np.empty(0, np.int64)
    if file.tell() < len(file.getvalue()):
        tile_count, left_out_count = read("<u4", 2).tolist()
        uvs += read("u1", tile_count, 2)
        left_out = read("<i4", left_out_count).astype(np.int64)
        if (np.diff(left_out, prepend=-1, append=len(corners) + left_out_count) <= 0).any():
            raise ValueError
    return Faces(vertices, sizes, corners, uvs if uv_count else None, left_out)
