"""Starts from text. The recipe keeps a picture of the letters, which is laid on a world of any size."""

import hashlib
import math
from functools import lru_cache

import numpy as np

from ...engine.arrays import Flags, Floats, Ints
from ...errors import StratalifeError, prefix_errors, warn_user
from ...formats.patterns.pattern import Pattern
from ...formats.patterns.rle import write_rle
from ..schema.recipe import Recipe
from ..schema.run_settings import StartSettings, WorldSettings
from ..worlds.pattern_cells import read_start_pattern
from ..worlds.registry import get_sides, get_world_type, make_world
from .pictures import locate_cells, place_pixels, sample_picture

MAX_LETTERS_SIDE = 1024
"""Pixels along the longer side of the letters' picture."""
_MIN_CELLS_PER_LETTER = 30
"""Five by six cells are about the fewest that can be read."""


def needs_letters(recipe: Recipe) -> bool:
    """Return whether a text start has no picture yet of its present text and font."""
    return recipe.start.kind == "text" and not recipe.start.letters.startswith(_make_heading(recipe.start))


def store_letters(recipe: Recipe, letters: Flags) -> Recipe:
    """Return the recipe with a (height, width) picture of its text, which is true on the letters."""
    pixels = Pattern.from_cells(np.argwhere(letters)[:, ::-1])
    return recipe.updated({"start.letters": _make_heading(recipe.start) + write_rle(pixels)})


def replace_start_font(recipe: Recipe, font: str) -> Recipe:
    """Return the recipe with another name for the same font, which needs no new letters."""
    renamed = recipe.updated({"start.font": font})
    letters = recipe.start.letters.replace(_make_heading(recipe.start), _make_heading(renamed.start), 1)
    return renamed.updated({"start.letters": letters})


def find_lettered_cells(recipe: Recipe) -> Ints:
    """Return the cells that a text start brings to life."""
    if needs_letters(recipe):
        raise StratalifeError("start.text or start.font is new, and only Blender draws letters: see start_from_text.")
    cells, cells_per_letter = _lay_letters(recipe.world, recipe.start)
    if not len(cells):
        advice = "Lower the threshold." if cells_per_letter >= _MIN_CELLS_PER_LETTER else _advise(cells_per_letter)
        raise StratalifeError(f"No cell would live. {advice}")
    return cells


def place_letters(recipe: Recipe, shares: Floats) -> Floats:
    """Return where (n, 2) points lie on a board. They are shares of the letters' size, from the lower left."""
    height, width = _read_letters(recipe.start.letters).shape
    pixels = np.column_stack([shares[:, 0] * width, (1 - shares[:, 1]) * height])
    return place_pixels(recipe, pixels, width, height, ((width - 1) / 2, (height - 1) / 2))


def warn_if_illegible(recipe: Recipe) -> None:
    if recipe.start.kind == "text":
        _, cells_per_letter = _lay_letters(recipe.world, recipe.start)
        if cells_per_letter < _MIN_CELLS_PER_LETTER:
            warn_user(f"The text will be hard to read. {_advise(cells_per_letter)}")


def _advise(cells_per_letter: float) -> str:
    count = f"about {cells_per_letter:.0f}" if cells_per_letter >= 1.5 else "one or fewer"
    factor = math.sqrt(_MIN_CELLS_PER_LETTER / cells_per_letter) if cells_per_letter >= 1 else None
    world = f"a world {math.ceil(factor * 10) / 10:g} times as wide" if factor else "a much larger world"
    return f"A letter needs {_MIN_CELLS_PER_LETTER} cells, and gets {count}. Use fewer letters on a line, or {world}."


def _make_heading(start: StartSettings) -> str:
    return f"#C {hashlib.sha256(repr((start.text, start.font)).encode()).hexdigest()[:12]}\n"


@lru_cache(maxsize=4)
def _lay_letters(world: WorldSettings, start: StartSettings) -> tuple[Ints, float]:
    """Return the living cells, and how many cells there are for each letter in the rectangle around the text."""
    recipe = Recipe(world=world, start=start).updated({"start.region": 0})
    world_type = get_world_type(recipe)
    picture = world_type.frame_lettering(_read_letters(start.letters))
    cells = world_type.list_picture_cells(make_world(recipe), get_sides(recipe))

    (top, bottom), (left, right) = (np.flatnonzero(picture.any(axis=axis))[[0, -1]] for axis in (1, 0))
    areas = locate_cells(recipe, cells, picture.shape[1], picture.shape[0], ((left + right) / 2, (top + bottom) / 2))
    cover = sample_picture(picture[..., None], areas, outside=np.nan)[:, 0]
    is_alive = cover < start.threshold if start.invert else cover >= start.threshold

    is_within = (left <= areas.column) & (areas.column <= right) & (top <= areas.row) & (areas.row <= bottom)
    # A volume has several cells behind each other.
    places = np.unique(areas.column[is_within] + 1j * areas.row[is_within])
    lines = start.text.strip().splitlines()
    return np.sort(cells[is_alive]), len(places) / max(len(lines) * max(map(len, lines), default=0), 1)


def _read_letters(text: str) -> Floats:
    with prefix_errors("start.letters"):
        pattern = read_start_pattern(text)
        if not len(pattern.cells) or pattern.dimensions != 2 or pattern.extent.max() > MAX_LETTERS_SIDE + 1:
            raise StratalifeError("This is no picture of a text. Delete it, and it is drawn again.")
    columns, rows = (pattern.cells - pattern.cells.min(axis=0)).T
    letters = np.zeros((rows.max() + 1, columns.max() + 1), np.float32)
    letters[rows, columns] = 1
    return letters
