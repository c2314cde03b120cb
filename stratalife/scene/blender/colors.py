"""Between sRGB's primaries, in which recipes and exported files have their colours, and Blender's working space.

The two differ under a studio's ACES configuration, and in a Blender 5 file that has chosen ACEScg or Rec.2020.
"""

from collections.abc import Sequence

import numpy as np
from mathutils import Color

from ...engine.arrays import Floats
from ...formats.colors import hex_to_linear, linear_to_hex


def find_rec709_matrix() -> Floats | None:
    """Return the matrix that leads rows of working colours to linear Rec.709, or None if they are that already."""
    matrix = np.array(
        [Color(primary).from_scene_linear_to_rec709_linear() for primary in np.eye(3).tolist()], np.float32
    )
    return None if np.allclose(matrix, np.eye(3), atol=2e-3) else matrix


def to_rec709(colors: Floats) -> Floats:
    """Convert (..., 3) working colours. Those that sRGB cannot show are clipped."""
    matrix = find_rec709_matrix()
    return colors if matrix is None else (colors @ matrix).clip(0)


def to_working_space(colors: Floats) -> Floats:
    """Convert (..., 3) linear Rec.709 colours."""
    matrix = find_rec709_matrix()
    return colors if matrix is None else colors @ np.linalg.inv(matrix)


def hex_to_working_color(code: str) -> tuple[float, ...]:
    return tuple(to_working_space(np.array(hex_to_linear(code))).tolist())


def working_color_to_hex(color: Sequence[float]) -> str:
    return linear_to_hex(to_rec709(np.array(color[:3])).tolist())
