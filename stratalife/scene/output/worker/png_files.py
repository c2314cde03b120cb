"""Checking and finishing the PNG files that Blender has written."""

import struct
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_MAX_COLOR_PER_ALPHA = 10
"""Laid over any background, a picture changes by at most 1 / 4 of 1 / this: about 6 of 255."""


def read_png_size(path: Path) -> tuple[int, int] | None:
    """Return a PNG file's width and height, or None if it is missing, cut short or fails a checksum."""
    with suppress(OSError, ValueError, struct.error):
        return struct.unpack_from(">II", _read_chunks(path.read_bytes())[0][1])
    return None


def darken_clear_pixels(path: Path) -> None:
    """Make an RGBA file's nearly clear pixels nearly black, for the players that drop alpha.

    Under straight alpha, the faintest glow has its colour at full strength.
    """
    chunks = _read_chunks(path.read_bytes())
    pixels = _read_pixels(path)
    ceiling = pixels[..., 3:] * _MAX_COLOR_PER_ALPHA
    pixels[..., :3] *= (ceiling / pixels[..., :3].max(axis=2, keepdims=True).clip(1e-9)).clip(0, 1)

    bits = chunks[0][1][8]
    rows = np.rint(pixels * (2**bits - 1)).astype(f">u{bits // 8}").view(np.uint8).reshape(len(pixels), -1)
    # PNG's filter 2 stores each row as its difference from the one above.
    filtered = np.pad(np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1])), ((0, 0), (1, 0)), constant_values=2)
    *before, end = (chunk for chunk in chunks if chunk[0] != b"IDAT")
    chunks = [*before, (b"IDAT", zlib.compress(filtered.tobytes(), 3)), end]
    path.write_bytes(_PNG_SIGNATURE + b"".join(_write_chunk(*chunk) for chunk in chunks))


def _read_chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    """Return the type and the contents of each chunk."""
    chunks: list[tuple[bytes, bytes]] = []
    start = len(_PNG_SIGNATURE)
    while not chunks or chunks[-1][0] != b"IEND":
        length, chunk_type = struct.unpack_from(">I4s", data, start)
        chunks.append((chunk_type, data[start + 8 : start + 8 + length]))
        if not (data.startswith(_PNG_SIGNATURE) and data.startswith(_write_chunk(*chunks[-1]), start)):
            raise ValueError("The PNG file is damaged.")
        start += length + 12
    return chunks


def _write_chunk(chunk_type: bytes, contents: bytes) -> bytes:
    return (
        struct.pack(">I4s", len(contents), chunk_type) + contents + struct.pack(">I", zlib.crc32(chunk_type + contents))
    )


def _read_pixels(path: Path) -> NDArray[np.float32]:
    """Return (height, width, 4) values from 0 to 1 as the file has them, top row first."""
    image: Any = bpy.data.images.load(str(path.resolve()))
    try:
        image.colorspace_settings.is_data = True
        image.alpha_mode = "CHANNEL_PACKED"
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        return pixels[::-1].copy()
    finally:
        bpy.data.images.remove(image)
