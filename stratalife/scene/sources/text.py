"""Drawing a start's text as pixels."""

import numpy as np

from ...engine.arrays import Flags
from ...engine.worlds.faces import Faces
from ...errors import StratalifeError
from ...formats.outlines import embolden, fill_outlines
from ...formats.writing_systems import normalize_text
from ...recipe.run import resolve_rule_and_bounds
from ...recipe.schema.recipe import Recipe
from ...recipe.starts.lettering import MAX_LETTERS_SIDE, find_lettered_cells, needs_letters, store_letters
from ..blender.meshes import read_mesh
from .glyphs import check_drawable, open_font, read_outlines, set_text

# The letters are made bolder and spaced wider, or thin strokes would fall between the cells.
BOLDNESS = 0.012
_SPACING = 1.08
_MIN_PIXELS_PER_LINE = 12
_ADVICE = "You can write the text in another program, save it as an image, and start from that."


def rasterize_text(text: str, font: str = "") -> Flags:
    """Return a (height, width) mask of the letters, top row first."""
    text = _tidy(text)
    with open_font(font) as loaded:
        check_drawable(text, loaded, _ADVICE)
        edges = read_outlines(text, loaded, _SPACING)
    if not len(edges):
        raise StratalifeError("The text has no letters. Type some.")
    low = edges.min(axis=(0, 1)) - BOLDNESS
    size = edges.max(axis=(0, 1)) + BOLDNESS - low
    scale = MAX_LETTERS_SIDE / size.max()
    if scale < _MIN_PIXELS_PER_LINE:
        advice = "Use fewer letters on a line" if size[0] > size[1] else "Use fewer lines"
        raise StratalifeError(f"The text is too long to be read. {advice}.")
    width, height = np.ceil(size * scale).astype(int).tolist()
    return embolden(fill_outlines((edges - low) * scale, width, height), BOLDNESS * scale)[::-1]


def read_letter_faces(text: str, font: str) -> Faces:
    """Return the letters in their true weight, with the rectangle of `rasterize_text` reaching from 0 to 1."""
    with open_font(font) as loaded, set_text(_tidy(text), loaded, _SPACING, "BOTH") as mesh:
        faces = read_mesh(mesh)
    if not len(faces):
        raise StratalifeError("The text has no letters. Type some.")
    low, high = faces.vertices.min(axis=0) - BOLDNESS, faces.vertices.max(axis=0) + BOLDNESS
    return Faces((faces.vertices - low) / (high - low), faces.sizes, faces.corners)


def _tidy(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in normalize_text(text).strip().split("\n"))


def draw_letters(recipe: Recipe) -> Recipe:
    """Return the recipe with a picture of its start's text, if it has a text start that lacks one."""
    if not needs_letters(recipe):
        return recipe
    return store_letters(recipe, rasterize_text(recipe.start.text, recipe.start.font))


def start_from_text(recipe: Recipe, text: str, font: str, threshold: float, invert: bool) -> Recipe:
    """Return a recipe that starts from a text, without the old start's changes and picks."""
    values = {"start.text": text, "start.font": font, "start.threshold": threshold, "start.invert": invert}
    cleared = {"start.pattern": "", "start.letters": "", "run.changes": [], "highlight.cells": []}
    recipe = draw_letters(resolve_rule_and_bounds(recipe).updated({"start.kind": "text", **values, **cleared}))
    find_lettered_cells(recipe)  # Raises if no cell would live.
    return recipe
