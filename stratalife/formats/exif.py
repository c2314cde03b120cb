"""The orientation tag, with which a camera says how a photo is to be turned. Blender ignores it."""

import re
import struct

from ..engine.arrays import Floats

_ORIENTATION = 0x0112
_TIFF_HEADER = re.compile(rb"(?s)(?:\A|Exif\0\0|eXIf|EXIF.{4})(II\*\0|MM\0\*)")
"""The tags are in TIFF's form. These stand before them in a TIFF, JPEG, PNG and WebP file."""


def read_orientation(data: bytes) -> int:
    """Return a picture file's orientation, from 1 to 8. Without a tag that can be read, it is 1."""
    header = _TIFF_HEADER.search(data)
    if header is None:
        return 1
    order = "<" if header[1].startswith(b"II") else ">"
    try:
        table = header.start(1) + struct.unpack_from(f"{order}I", data, header.end(1))[0]
        for entry in range(struct.unpack_from(f"{order}H", data, table)[0]):
            tag, _, _, value = struct.unpack_from(f"{order}HHIH", data, table + 2 + 12 * entry)
            if tag == _ORIENTATION and 1 <= value <= 8:
                return int(value)
    except struct.error:
        pass
    return 1


def turn_upright(pixels: Floats, orientation: int) -> Floats:
    """Return a (height, width, channels) picture, top row first, as a viewer shows it."""
    if orientation > 4:
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels
