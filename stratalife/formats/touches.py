"""An influence's cells as text, for a recipe to keep.

The text is Base64 of zlib data, all little-endian: the number of sets as a uint32; their generations and their sizes as
uint32; each cell's number less that of the one before, as int64; and each cell's weight as a uint8.
"""

import base64
import zlib

import numpy as np

from ..engine.influences import Touches
from ..errors import StratalifeError

MAX_CELLS = 2**25
_MAX_BYTES = 4 + 17 * MAX_CELLS


def write_touches(touches: Touches) -> str:
    if len(touches.cells) > MAX_CELLS:
        raise StratalifeError(
            f"The influence touches {len(touches.cells):,} cells in all, and the limit is {MAX_CELLS:,}. "
            "Use fewer cells or generations."
        )
    parts = [
        np.array([len(touches.generations), *touches.generations, *np.diff(touches.starts)], "<u4"),
        np.diff(touches.cells, prepend=0).astype("<i8"),
        np.rint(touches.weights * 255).astype("u1"),
    ]
    return base64.b64encode(zlib.compress(b"".join(part.tobytes() for part in parts))).decode()


def read_touches(text: str) -> Touches:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(text), _MAX_BYTES)
        count = int(np.frombuffer(data, "<u4", 1)[0])
        generations, sizes = np.frombuffer(data, "<u4", 2 * count, 4).astype(np.int64).reshape(2, count)
        starts = np.append(0, sizes.cumsum())
        total = int(starts[-1])
        steps = np.frombuffer(data, "<i8", total, 4 + 8 * count)
        weights = np.frombuffer(data, "u1", total, 4 + 8 * count + 8 * total)
        if not count or (np.diff(generations) <= 0).any() or (np.delete(steps, starts[starts < total]) <= 0).any():
            raise ValueError
    except (ValueError, zlib.error):
        raise StratalifeError("The text is not cells that Stratalife wrote, or it is damaged.") from None
    return Touches(generations.tolist(), starts, steps.cumsum(), weights / 255)


NO_TOUCHES = write_touches(Touches.collect({0: (np.arange(0), np.zeros(0))}))
