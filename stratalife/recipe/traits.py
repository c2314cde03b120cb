"""What each record has from its line: its family's colour, its age, and how much of it began by chance."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.history import History
from ..engine.inheritance import hash_integers, inherit_by_blending, inherit_by_majority
from ..engine.lineage import compute_ages
from ..engine.run import Run
from ..formats.colors import hex_to_srgb, srgb_to_linear
from ..tasks import Task
from .schema.recipe import Recipe
from .starts.pictures import read_swatch, sample_picture
from .worlds.registry import get_world_type

_HUES = 4
"""By position, so many families lie between one colour of the palette and the next."""


class Traits(NamedTuple):
    family: Floats
    """(records, 3) linear RGB."""
    age: Ints
    spontaneous: Floats
    """(records,) the share of its descent that is from founders that appeared by chance after generation 0."""


def compute_traits(recipe: Recipe, run: Run, history: History) -> Task[Traits]:
    family = yield from compute_family_colors(recipe, history)
    founders = np.flatnonzero(history.founder)
    by_chance = history.generation[founders] > 0
    for generation, drawing in run.drawings.items():
        by_chance &= (history.generation[founders] != generation) | ~np.isin(history.cell[founders], drawing.drawn)
    shares = (
        (yield from inherit_by_blending(history, by_chance[:, None] * 1.0))
        if by_chance.any()
        else np.zeros((len(family), 1))
    )
    return Traits(family, compute_ages(history), shares[:, 0])


def compute_family_colors(recipe: Recipe, history: History) -> Task[Floats]:
    palette, labels = _founder_colors(recipe, history)
    palette = srgb_to_linear(palette).astype(np.float32)
    if recipe.family.mixing == "blend":
        return (yield from inherit_by_blending(history, palette[labels]))
    return palette.take((yield from inherit_by_majority(history, labels)), axis=0)


def _founder_colors(recipe: Recipe, history: History) -> tuple[Floats, Ints]:
    """Some sRGB colours, and which of them each founder has."""
    family, world, founders = recipe.family, history.world, np.flatnonzero(history.founder)
    palette, cells = np.array([hex_to_srgb(code) for code in family.palette]), history.cell[founders]
    if family.source == "picture":
        found = sample_picture(read_swatch(family.picture), recipe, cells, outside=None)
        # Colours that are nearly the same vote together.
        colors, labels = np.unique(np.rint(found * 15) / 15, axis=0, return_inverse=True)
        return colors, labels.ravel()
    if family.source == "palette":
        draws = hash_integers(hash_integers(founders.astype(np.uint32) + np.uint32(recipe.run.seed)))
        return palette, (draws >> np.uint32(8)).astype(int) % len(palette)
    centres = world.centres(cells)
    turns = np.arctan2(centres[:, 0], centres[:, get_world_type(recipe).color_wheel_axis]) / (2 * np.pi) % 1
    steps = np.arange(len(palette) * _HUES) / _HUES
    wheel = np.column_stack([np.interp(steps, range(len(palette)), part, period=len(palette)) for part in palette.T])
    return wheel, (turns * len(wheel)).astype(int) % len(wheel)
