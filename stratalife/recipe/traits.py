"""What each record has from its line: its family's colour, its age, and how much of it began by chance."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.history import History
from ..engine.inheritance import blending, scrambled, voting
from ..engine.lineage import ages
from ..engine.run import Run
from ..engine.sphere import Sphere
from ..formats.colors import srgb, to_linear
from ..work import Work
from .pictures import read_swatch, sampled
from .schema import Recipe
from .worlds import sides_of

_HUES = 4
"""By position, so many families lie between one colour of the palette and the next."""


class Traits(NamedTuple):
    family: Floats
    """(records, 3) linear RGB."""
    age: Ints
    spontaneous: Floats
    """(records,) the share of its descent that is from founders that appeared by chance after generation 0."""


def inheriting(recipe: Recipe, run: Run, history: History) -> Work[Traits]:
    family = yield from family_colors(recipe, history)
    founders = np.flatnonzero(history.founder)
    by_chance = history.generation[founders] > 0
    for generation, drawing in run.drawings.items():
        by_chance &= (history.generation[founders] != generation) | ~np.isin(history.cell[founders], drawing.drawn)
    shares = (yield from blending(history, by_chance[:, None] * 1.0)) if by_chance.any() else np.zeros((len(family), 1))
    return Traits(family, ages(history), shares[:, 0])


def family_colors(recipe: Recipe, history: History) -> Work[Floats]:
    palette, labels = _founder_colors(recipe, history)
    palette = to_linear(palette).astype(np.float32)
    if recipe.family.mixing == "blend":
        return (yield from blending(history, palette[labels]))
    return palette.take((yield from voting(history, labels)), axis=0)


def _founder_colors(recipe: Recipe, history: History) -> tuple[Floats, Ints]:
    """Some sRGB colours, and which of them each founder has."""
    family, world, founders = recipe.family, history.world, np.flatnonzero(history.founder)
    palette, cells = np.array([srgb(code) for code in family.palette]), history.cell[founders]
    if family.source == "picture":
        found = sampled(read_swatch(family.picture), world, sides_of(recipe), cells, outside=None)
        # Colours that are nearly the same vote together.
        colors, labels = np.unique(np.rint(found * 15) / 15, axis=0, return_inverse=True)
        return colors, labels.ravel()
    if family.source == "palette":
        draws = scrambled(scrambled(founders.astype(np.uint32) + np.uint32(recipe.run.seed)))
        return palette, (draws >> np.uint32(8)).astype(int) % len(palette)
    x, y, z = world.centres(cells).T
    # Like a colour wheel: seen from above on a plane, and otherwise from the front.
    turns = np.arctan2(x, z if isinstance(world, Sphere) or world.dimensions == 3 else y) / (2 * np.pi) % 1
    steps = np.arange(len(palette) * _HUES) / _HUES
    wheel = np.column_stack([np.interp(steps, range(len(palette)), part, period=len(palette)) for part in palette.T])
    return wheel, (turns * len(wheel)).astype(int) % len(wheel)
