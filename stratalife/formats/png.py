"""Encoding pictures as PNG, and recognising those."""

import struct
import zlib

import numpy as np

from ..engine.arrays import Floats

_END_CHUNK = b"\0\0\0\0IEND\xaeB`\x82"
_ROWS_START = 41
_ROWS_END = -16


def encode_png(picture: Floats, bits: int = 8) -> bytes:
    """Return the bytes of a PNG file. `picture` is (height, width, 3) values from 0 to 1, top row first."""
    height, width, _ = picture.shape
    # Each row begins with its filter type, and 0 means no filter.
    samples = np.rint(picture * (2**bits - 1)).astype(f">u{bits // 8}").reshape(height, -1)
    rows = np.pad(samples.view(np.uint8), ((0, 0), (1, 0)))
    return _make_png(width, height, zlib.compress(rows.tobytes()), bits)


def is_encoded_png(data: bytes, width: int, height: int) -> bool:
    """Return whether `encode_png` made these bytes, at this size. Other programs add chunks, or filter the rows."""
    compressed_rows = data[_ROWS_START:_ROWS_END]
    if data != _make_png(width, height, compressed_rows):
        return False
    row_size = 1 + 3 * width
    try:
        return zlib.decompressobj().decompress(compressed_rows, row_size * height)[::row_size] == bytes(height)
    except zlib.error:
        return False


def _make_png(width: int, height: int, compressed_rows: bytes, bits: int = 8) -> bytes:
    header = _make_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + _make_chunk(b"IDAT", compressed_rows) + _END_CHUNK


def _make_chunk(chunk_type: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + chunk_type + data + struct.pack(">I", zlib.crc32(chunk_type + data))
