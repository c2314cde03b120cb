"""A small software renderer for thumbnails, in numpy alone."""

import math

import numpy as np

from ..engine.arrays import Floats, Ints

THUMBNAIL_PIXELS = 128


_FINE = 2 * THUMBNAIL_PIXELS


class Canvas:
    """An orthographic picture of the space from -1 to 1. The nearest thing wins each pixel, and far things fade."""

    def __init__(self, background: Floats, spectrum: Floats, around: float, up: float) -> None:
        a, u = math.radians(around), math.radians(up)
        right, back = (
            [math.cos(a), math.sin(a), 0],
            [math.sin(a) * math.cos(u), -math.cos(a) * math.cos(u), math.sin(u)],
        )
        self._axes = np.array([right, np.cross(back, right), back])
        self._background = background
        self._spectrum = spectrum
        self._pixels, self._nearness = np.tile(background, (_FINE**2, 1)), np.full(_FINE**2, -np.inf)

    def to_view(self, places: Floats) -> Floats:
        """As right, up and toward the viewer."""
        seen: Floats = places @ self._axes.T
        return seen

    def color_at_depth(self, depths: Floats) -> Floats:
        stops = np.linspace(0, 1, len(self._spectrum))
        return np.column_stack([np.interp(depths**0.8, stops, channel) for channel in self._spectrum.T])

    def draw_globe(self, color: Floats) -> None:
        along = (np.arange(_FINE) + 0.5 - _FINE / 2) / (0.46 * _FINE)
        radius = np.hypot(*np.meshgrid(along, along)).reshape(-1, 1)
        self._pixels += (color - self._background) * (radius < 1) * (0.15 + 0.85 * radius**6)

    def draw_dots(self, places: Floats, colors: Floats, half: float, lift: float = 0) -> None:
        right, up, back = self.to_view(places).T
        reach = min(round(half * 0.46 * _FINE * 2), 24) or 1
        square: Ints = np.indices((reach, reach)).reshape(2, -1, 1) - reach // 2
        row, column = (
            np.clip((_FINE / 2 + part * 0.46 * _FINE).astype(int) + by, 0, _FINE - 1)
            for part, by in zip((-up, right), square, strict=True)
        )
        pixel, nearness = (row * _FINE + column).ravel(), np.tile(back + lift, reach**2)
        np.maximum.at(self._nearness, pixel, nearness)
        shown = np.flatnonzero(nearness >= self._nearness[pixel])
        strength = np.clip(0.8 + 0.75 * nearness[shown, None], 0.22, 1)
        self._pixels[pixel[shown]] = self._background + (colors[shown % len(places)] - self._background) * strength

    def get_pixels(self) -> Floats:
        picture: Floats = self._pixels.reshape(THUMBNAIL_PIXELS, 2, THUMBNAIL_PIXELS, 2, 3).mean(axis=(1, 3))
        return picture
