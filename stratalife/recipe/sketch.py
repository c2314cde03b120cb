"""A quick picture of a history for a thumbnail, in numpy alone."""

import math

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.history import History
from ..engine.sphere import Sphere
from ..engine.stepping import LimitError, simulating
from ..formats.colors import srgb
from ..work import finish
from .running import run_of
from .schema import Recipe
from .views import USUAL_VIEWS, box_depths, shell_radii, suited_horizon
from .worlds import sides_of

PIXELS = 128
_FINE = 2 * PIXELS
_MOST_LINKS = 25_000


def sketch_of_run(recipe: Recipe) -> Floats:
    """A long or large run is sketched as far as it gets in about a second."""
    try:
        history = finish(simulating(run_of(recipe), min(recipe.run.generations, 2000), most=4_000_000))
    except LimitError as stop:
        history = stop.history
    return sketch(recipe, history)


def sketch(recipe: Recipe, history: History) -> Floats:
    """(PIXELS, PIXELS, 3) sRGB, top row first: the last generation in the recipe's colours."""
    look, kind = recipe.look, recipe.world.kind
    spectrum = np.array([srgb(recipe[f"look.color_{number}"]) for number in range(1, 8)])
    canvas = _Canvas(
        srgb(look.background), USUAL_VIEWS[kind][0] + recipe.camera.around, USUAL_VIEWS[kind][1] + recipe.camera.up
    )

    def shade(depth: Floats) -> Floats:
        return np.column_stack([np.interp(depth**0.8, np.linspace(0, 1, 7), part) for part in spectrum.T])

    if kind == "volume":
        places = history.world.centres(history.alive(history.last))
        radii = np.linalg.norm(places, axis=1)
        extent = max(float(radii.max(initial=0)), 4)
        # The near right quarter is left out, to show the inside.
        kept = (canvas.seen(places)[:, [0, 2]] < 0).any(axis=1) | (len(places) < 500)
        canvas.dots(places[kept] / extent, shade(radii[kept] / extent), 0.42 / extent)
        return canvas.finished()

    last, horizon = history.last, recipe.view.horizon or suited_horizon(kind, sides_of(recipe))
    links = history.links[history.link_starts[max(last - round(horizon * (1.5 if kind == "sphere" else 1)), 0)] :]
    links = links[history.reach[links[:, 1]] == last][:: len(links) // _MOST_LINKS + 1]
    living = np.arange(history.starts[-2], history.starts[-1])
    records = np.concatenate([links.ravel(), living])
    centres, generations = history.world.centres(history.cell[records]), history.generation[records]
    if isinstance(history.world, Sphere):
        depth = shell_radii(generations, last, horizon, recipe.view.gradient)
        places, half_cell = centres * depth[:, None], 0.5 / history.world.n
        canvas.globe(srgb(look.skin_color))
    else:
        depth = box_depths(generations, last, horizon).clip(0, 1)
        low, high = centres.min(axis=0, initial=0), centres.max(axis=0, initial=0)
        side = max(float((high - low).max()), 8)
        places, half_cell = (centres - (low + high) / 2) * 1.4 / side + np.outer(depth - 0.5, (0, 0, 0.95)), 0.6 / side
    ends, along = places[: links.size].reshape(-1, 2, 3), np.linspace(0, 1, 6)[:, None, None]
    short = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) < 0.6
    strands = (ends[short, 0] * (1 - along) + ends[short, 1] * along).reshape(-1, 3)
    canvas.dots(strands, np.tile(shade(depth[1 : links.size : 2][short]), (len(along), 1)), 0)
    cells = places[links.size :]
    cells = cells[canvas.seen(cells)[:, 2] > 0] if kind == "sphere" else cells
    canvas.dots(cells, np.tile(srgb(look.cell_color), (len(cells), 1)), half_cell, lift=0.1)
    return canvas.finished()


class _Canvas:
    """An orthographic picture of the space from -1 to 1. The nearest thing wins each pixel, and far things fade."""

    def __init__(self, background: Floats, around: float, up: float) -> None:
        a, u = math.radians(around), math.radians(up)
        right, back = (
            [math.cos(a), math.sin(a), 0],
            [math.sin(a) * math.cos(u), -math.cos(a) * math.cos(u), math.sin(u)],
        )
        self._axes = np.array([right, np.cross(back, right), back])
        self._background = background
        self._pixels, self._nearness = np.tile(background, (_FINE**2, 1)), np.full(_FINE**2, -np.inf)

    def seen(self, places: Floats) -> Floats:
        """As right, up and toward the viewer."""
        seen: Floats = places @ self._axes.T
        return seen

    def globe(self, color: Floats) -> None:
        along = (np.arange(_FINE) + 0.5 - _FINE / 2) / (0.46 * _FINE)
        radius = np.hypot(*np.meshgrid(along, along)).reshape(-1, 1)
        self._pixels += (color - self._background) * (radius < 1) * (0.15 + 0.85 * radius**6)

    def dots(self, places: Floats, colors: Floats, half: float, lift: float = 0) -> None:
        right, up, back = self.seen(places).T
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

    def finished(self) -> Floats:
        picture: Floats = self._pixels.reshape(PIXELS, 2, PIXELS, 2, 3).mean(axis=(1, 3))
        return picture
