"""Converting between hex codes, sRGB values and the linear colours that Blender stores."""

from collections.abc import Sequence

import numpy as np

from ..engine.arrays import Floats


def hex_to_srgb(code: str) -> Floats:
    return np.frombuffer(bytes.fromhex(code.lstrip("#")), np.uint8) / 255


def srgb_to_linear(colors: Floats) -> Floats:
    return np.where(colors <= 0.04045, colors / 12.92, ((colors + 0.055) / 1.055) ** 2.4)


def hex_to_linear(code: str) -> tuple[float, ...]:
    return tuple(srgb_to_linear(hex_to_srgb(code)).tolist())


def linear_to_hex(color: Sequence[float]) -> str:
    """Return the `#rrggbb` code of a linear colour. Channels are clamped to 0..1, and alpha is ignored."""
    linear = (min(max(channel, 0.0), 1.0) for channel in color[:3])
    srgb = (12.92 * channel if channel <= 0.0031308 else 1.055 * channel ** (1 / 2.4) - 0.055 for channel in linear)
    return "#" + bytes(round(255 * channel) for channel in srgb).hex()
