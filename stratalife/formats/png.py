"""Small pictures as PNG."""

import struct
import zlib
from pathlib import Path

import numpy as np

from ..engine.arrays import Floats

_END = b"\0\0\0\0IEND\xaeB`\x82"


def write_png(picture: Floats) -> bytes:
    """From (height, width, 3) sRGB values between 0 and 1, top row first."""
    height, width, _ = picture.shape
    rows = np.pad(np.rint(picture * 255).astype(np.uint8).reshape(height, -1), ((0, 0), (1, 0)))
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + _chunk(b"IDAT", zlib.compress(rows.tobytes())) + _END


def is_whole_png(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_END), 0))
        return file.read() == _END


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
