"""Converting between hex codes, sRGB values and linear colours with the same primaries."""

from collections.abc import Sequence

import numpy as np

from ..engine.arrays import Floats


def hex_to_srgb(code: str) -> Floats:
    return np.frombuffer(bytes.fromhex(code.lstrip("#")), np.uint8) / 255


def srgb_to_linear(colors: Floats) -> Floats:
    return np.where(colors <= 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)


def hex_to_linear(code: str) -> tuple[float, ...]:
    return tuple(srgb_to_linear(hex_to_srgb(code)).tolist())


def linear_to_srgb(colors: Floats) -> Floats:
    """Channels are clamped to 0..1."""
    colors = colors.clip(0, 1)
    return np.where(colors <= 0.0031308, 12.92 * colors, 1.055 * colors ** (1 / 2.4) - 0.055)


def linear_to_hex(color: Sequence[float]) -> str:
    """Return the `#rrggbb` code of a linear colour. Alpha is ignored."""
    return "#" + np.rint(255 * linear_to_srgb(np.array(color[:3]))).astype(np.uint8).tobytes().hex()
