"""sRGB as people write it, and linear colour as Blender holds it."""

from collections.abc import Sequence


def linear(code: str, strength: float = 1.0) -> tuple[float, ...]:
    parts = (byte / 255 for byte in bytes.fromhex(code.lstrip("#")))
    return tuple(strength * (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4) for x in parts)


def hex_code(color: Sequence[float]) -> str:
    parts = (min(max(x, 0.0), 1.0) for x in color[:3])
    return (
        "#" + bytes(round(255 * (12.92 * x if x <= 0.0031308 else 1.055 * x ** (1 / 2.4) - 0.055)) for x in parts).hex()
    )
