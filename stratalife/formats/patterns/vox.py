"""MagicaVoxel's files, for volumes. Its axes are Blender's, with z up."""

import struct

import numpy as np

from ...errors import StratalifeError
from .pattern import Pattern, check_size

MAGIC = b"VOX "
MAX_SIDE = 256
_CHUNK = struct.Struct("<4sII")
_VERSION = 150
_MAX_CHUNKS = 100_000
_CELL_COLOR = bytes([168, 230, 255, 255])


def read_vox(data: bytes) -> Pattern:
    """Read the first model, about the middle of its box. Every voxel is a living cell, whatever its colour."""
    chunks = _list_chunks(data)
    sizes = [content for name, content in chunks if name == b"SIZE"]
    models = [content for name, content in chunks if name == b"XYZI"]
    if not sizes or not models:
        raise StratalifeError("The .vox file has no model.")
    count = int.from_bytes(models[0][:4], "little")
    if len(sizes[0]) < 12 or len(models[0]) < 4 + 4 * count:
        raise StratalifeError("The .vox file is damaged: its model is cut short.")
    check_size(1, count, 0)

    voxels = np.frombuffer(models[0], np.uint8, 4 * count, 4).reshape(-1, 4)
    places = np.unique(np.ravel_multi_index(tuple(voxels.T[:3]), (MAX_SIDE,) * 3))
    size = np.frombuffer(sizes[0], "<u4", 3).astype(int).clip(1, MAX_SIDE)
    pattern = Pattern.from_cells(np.column_stack(np.unravel_index(places, (MAX_SIDE,) * 3)) - size // 2)
    if len(models) > 1:
        return pattern.with_warning(f"The file has {len(models):,} models, and only the first was read.")
    return pattern


def _list_chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    """Return each chunk's name and content. A chunk's children follow its content, so they are simply the next."""
    chunks: list[tuple[bytes, bytes]] = []
    offset = len(MAGIC) + 4
    while offset + _CHUNK.size <= len(data) and len(chunks) < _MAX_CHUNKS:
        name, length, _ = _CHUNK.unpack_from(data, offset)
        offset += _CHUNK.size + length
        chunks.append((name, data[offset - length : offset]))
    return chunks


def write_vox(pattern: Pattern) -> bytes:
    """Return one model in the volume's box, or in the cells' own if the volume is too large."""
    fits = pattern.bounds is not None and max(pattern.bounds.size) <= MAX_SIDE
    size = np.array(pattern.bounds.size) if pattern.bounds and fits else pattern.extent.clip(1)
    if size.max() > MAX_SIDE:
        raise StratalifeError(f"The cells are {size.max():,} across, and a .vox file holds {MAX_SIDE}. Use .rle3.")
    places = pattern.cells + size // 2 if fits else pattern.cells - pattern.corner
    voxels = np.column_stack([places, np.ones(len(places), int)]).astype(np.uint8)
    contents = {
        b"SIZE": size.astype("<u4").tobytes(),
        b"XYZI": struct.pack("<I", len(voxels)) + voxels.tobytes(),
        b"RGBA": _CELL_COLOR * 256,
    }
    children = b"".join(_CHUNK.pack(name, len(content), 0) + content for name, content in contents.items())
    return MAGIC + struct.pack("<I", _VERSION) + _CHUNK.pack(b"MAIN", 0, len(children)) + children
