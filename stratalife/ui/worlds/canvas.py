"""A small software renderer for thumbnails, in numpy alone."""

import math

import numpy as np

from ...engine.arrays import Floats, Ints
from ...recipe.presets.user_presets import THUMBNAIL_PIXELS

_CANVAS_PIXELS = 2 * THUMBNAIL_PIXELS
"""The canvas is drawn at twice the thumbnail's size and then averaged, which smooths edges."""
_PIXELS_PER_UNIT = 0.46 * _CANVAS_PIXELS
_MAX_DOT_PIXELS = 24


class Canvas:
    """An orthographic picture of the space from -1 to 1. Each pixel shows the nearest dot, and far dots fade."""

    def __init__(self, background: Floats, spectrum: Floats, around: float, up: float) -> None:
        """`around` and `up` are the viewer's angles in degrees. `spectrum` runs from the deepest colour outward."""
        azimuth = math.radians(around)
        elevation = math.radians(up)
        right = [math.cos(azimuth), math.sin(azimuth), 0]
        toward_viewer = [
            math.sin(azimuth) * math.cos(elevation),
            -math.cos(azimuth) * math.cos(elevation),
            math.sin(elevation),
        ]
        self._axes = np.array([right, np.cross(toward_viewer, right), toward_viewer])
        self._background = background
        self._spectrum = spectrum
        self._pixels = np.tile(background, (_CANVAS_PIXELS**2, 1))
        self._nearness = np.full(_CANVAS_PIXELS**2, -np.inf)

    def to_view(self, positions: Floats) -> Floats:
        """Return positions in the viewer's axes: right, up and toward the viewer."""
        view_positions: Floats = positions @ self._axes.T
        return view_positions

    def color_at_depth(self, depths: Floats) -> Floats:
        """Return the spectrum's colour for each depth, from 0 for the deepest to 1 for the nearest."""
        stops = np.linspace(0, 1, len(self._spectrum))
        return np.column_stack([np.interp(depths**0.8, stops, channel) for channel in self._spectrum.T])

    def draw_globe(self, color: Floats) -> None:
        """Tint a disc of radius 1, most strongly at its rim."""
        coordinates = (np.arange(_CANVAS_PIXELS) + 0.5 - _CANVAS_PIXELS / 2) / _PIXELS_PER_UNIT
        radius = np.hypot(*np.meshgrid(coordinates, coordinates)).reshape(-1, 1)
        self._pixels += (color - self._background) * (radius < 1) * (0.15 + 0.85 * radius**6)

    def draw_dots(self, positions: Floats, colors: Floats, half_size: float, lift: float = 0) -> None:
        """Draw a square of at least one pixel at each position. `lift` moves the squares toward the viewer."""
        right, up, toward_viewer = self.to_view(positions).T
        dot_pixels = min(round(half_size * _PIXELS_PER_UNIT * 2), _MAX_DOT_PIXELS) or 1
        row_offsets, column_offsets = np.indices((dot_pixels, dot_pixels)).reshape(2, -1, 1) - dot_pixels // 2
        pixels = (_to_pixels(-up, row_offsets) * _CANVAS_PIXELS + _to_pixels(right, column_offsets)).ravel()

        nearness = np.tile(toward_viewer + lift, dot_pixels**2)
        np.maximum.at(self._nearness, pixels, nearness)
        visible = np.flatnonzero(nearness >= self._nearness[pixels])

        strength = np.clip(0.8 + 0.75 * nearness[visible, None], 0.22, 1)
        visible_colors = colors[visible % len(positions)]
        self._pixels[pixels[visible]] = self._background + (visible_colors - self._background) * strength

    def get_pixels(self) -> Floats:
        """Return the picture at the thumbnail's size, as rows of RGB with the top row first."""
        picture: Floats = self._pixels.reshape(THUMBNAIL_PIXELS, 2, THUMBNAIL_PIXELS, 2, 3).mean(axis=(1, 3))
        return picture


def _to_pixels(coordinates: Floats, offsets: Ints) -> Ints:
    """Return the row or column of each coordinate, moved by each offset and kept on the canvas."""
    centres = (_CANVAS_PIXELS / 2 + coordinates * _PIXELS_PER_UNIT).astype(int)
    pixels: Ints = np.clip(centres + offsets, 0, _CANVAS_PIXELS - 1)
    return pixels
