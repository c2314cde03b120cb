"""Finishing the video files that Blender has written, so that every player shows the same colours and starts at once.

A video stores brightness and two differences, and a tag says which matrix made those of red, green and blue. Without
one, players guess. Blender uses BT.601 before 4.4 and leaves the tag out, and it never tags ProRes frames.
"""

import mmap
import re
import shutil
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

_BT709 = 1
_BT601 = 6
_VP9_BT601 = 1
_BYTES_BEFORE_CHILDREN = {b"moov": 0, b"trak": 0, b"mdia": 0, b"minf": 0, b"stbl": 0, b"stsd": 8, b"avc1": 78}
"""The boxes of an MP4 file that lead to those that change."""


def finish_video(encoded: Path, path: Path, width: int, height: int) -> None:
    """Write a copy of a video that has its tags, and for an .mp4 its index at the front. `encoded` may be changed."""
    if encoded.suffix == ".mp4":
        with encoded.open("rb") as source, path.open("wb") as target:
            _copy_with_index_first(source, target)
        return
    if encoded.suffix == ".webm":
        # The header of a VP9 key frame: a marker, 3 bits for the colour space, 1 for its range, and the size.
        size = ((width - 1) << 12 | (height - 1) >> 4).to_bytes(4)
        _patch(encoded, rb"\x82\x49\x83\x42(?=%b)" % re.escape(size), bytes([size[0] | _VP9_BT601 << 5]))
    elif encoded.suffix == ".mov":
        # The header of a ProRes frame, up to its primaries, its transfer function and its matrix.
        _patch(
            encoded,
            rb"(?s)icpf.{8}%b..(?=\x02\x02\x02)" % re.escape(struct.pack(">HH", width, height)),
            bytes([_BT709] * 3),
        )
    # On Windows, a file that is moved out of a temporary folder can be read only by its owner.
    shutil.copyfile(encoded, path)


def _patch(path: Path, pattern: bytes, following: bytes) -> None:
    """Overwrite the bytes that follow each match."""
    with path.open("rb+") as file, mmap.mmap(file.fileno(), 0) as data:
        for start in [match.end() for match in re.finditer(pattern, data)]:
            data[start : start + len(following)] = following


def _copy_with_index_first(source: BinaryIO, target: BinaryIO) -> None:
    with mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ) as data:
        boxes = {name: slice(start, end) for name, start, end in _list_boxes(data)}
        index = data[boxes[b"moov"]]
        length = len(_rewrite_boxes(index, 0))
        # The index has 32 bits for each place in a file that was below 4 GB.
        is_moved = boxes[b"mdat"].start < boxes[b"moov"].start and not 2**32 - length < boxes[b"moov"].start < 2**32
        place = boxes[b"mdat" if is_moved else b"moov"].start
        with memoryview(data) as view:
            target.write(view[:place])
            target.write(_rewrite_boxes(index, length * is_moved))
            target.write(view[place : boxes[b"moov"].start])
            target.write(view[boxes[b"moov"].stop :])


def _list_boxes(data: bytes | mmap.mmap) -> Iterator[tuple[bytes, int, int]]:
    """Yield the name, the start and the end of each box."""
    start = 0
    while start + 8 <= len(data):
        length, name = struct.unpack_from(">I4s", data, start)
        if length == 1:
            (length,) = struct.unpack_from(">Q", data, start + 8)
        yield name, start, start + length
        start += max(length, 8)


def _rewrite_boxes(data: bytes, shift: int) -> bytes:
    """Return boxes of the index with a colour tag, and with the places of the frames and the sound so much later."""
    boxes = []
    for name, start, end in _list_boxes(data):
        contents = data[start + 8 : end]
        if (skipped := _BYTES_BEFORE_CHILDREN.get(name)) is not None:
            contents = contents[:skipped] + _rewrite_boxes(contents[skipped:], shift)
        if name == b"avc1" and b"colrnclx" not in contents:
            contents += struct.pack(">I8s3HB", 19, b"colrnclx", _BT709, _BT709, _BT601, 0)
        if number_type := {b"stco": ">u4", b"co64": ">u8"}.get(name):
            contents = contents[:8] + (np.frombuffer(contents[8:], number_type) + shift).astype(number_type).tobytes()
        boxes.append(struct.pack(">I4s", 8 + len(contents), name) + contents)
    return b"".join(boxes)
