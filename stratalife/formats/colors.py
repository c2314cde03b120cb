"""sRGB as people write it, and linear colour as Blender holds it."""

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
    parts = (min(max(x, 0.0), 1.0) for x in color[:3])
    return (
        "#" + bytes(round(255 * (12.92 * x if x <= 0.0031308 else 1.055 * x ** (1 / 2.4) - 0.055)) for x in parts).hex()
    )
