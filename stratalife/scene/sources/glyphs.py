"""The outlines of letters, as Blender's fonts give them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Mesh, TextCurve, VectorFont

from ...engine.arrays import Floats
from ...errors import StratalifeError
from ...files import check_readable
from ...formats.writing_systems import check_settable, name_character
from ...recipe.fonts import find_font_file

_UNASSIGNED = "\u0378"
_LIKE_MISSING = "?\u25a1\u25af\ufffd"
"""Some fonts draw one of these for the letters that they lack."""
_MIN_LAST_RESORT_EDGES = 1000


def load_font(font: str) -> VectorFont:
    """Load a font by its path or its file's name. An empty one stands for Blender's own, which is loaded only once."""
    if not font:
        return bpy.data.fonts.load("<builtin>", check_existing=True)
    path = find_font_file(bpy.path.abspath(font))
    check_readable(path)
    try:
        return bpy.data.fonts.load(str(path.resolve()))
    except RuntimeError:
        raise StratalifeError(f"Cannot read {path}: it is not a font. Choose a .ttf or .otf file.") from None


@contextmanager
def open_font(font: str) -> Iterator[VectorFont]:
    """Yield a font as `load_font` gives it, and leave the file's fonts as they were."""
    earlier = set(bpy.data.fonts)
    try:
        yield load_font(font)
    finally:
        bpy.data.batch_remove(set(bpy.data.fonts) - earlier)


@contextmanager
def set_text(text: str, font: VectorFont, spacing: float, fill: Any) -> Iterator[Mesh | None]:
    """Yield a mesh of some centred lines. `fill` is a curve's fill mode."""
    curve = cast(TextCurve, bpy.data.curves.new("Stratalife Text", "FONT"))
    owner = bpy.data.objects.new(curve.name, curve)
    try:
        curve.body = text
        curve.font = font
        curve.align_x = "CENTER"
        curve.space_character = spacing
        curve.fill_mode = fill
        yield owner.to_mesh()
    finally:
        bpy.data.batch_remove([owner, curve])


def read_outlines(text: str, font: VectorFont, spacing: float = 1) -> Floats:
    """Return (edges, 2, 2) the start and the end of each edge around the letters of some centred lines."""
    with set_text(text, font, spacing, "NONE") as mesh:
        if mesh is None:
            return np.empty((0, 2, 2))
        points = np.empty((len(mesh.vertices), 3), np.float32)
        ends = np.empty((len(mesh.edges), 2), np.intc)
        mesh.vertices.foreach_get("co", points.ravel())
        mesh.edges.foreach_get("vertices", ends.ravel())
        return points[ends, :2].astype(float)


def check_drawable(text: str, font: VectorFont, advice: str) -> None:
    """Raise an error if a normalized text would be misspelt in a font. `advice` names the way round that."""
    check_settable(text, advice)
    stand_in = read_outlines(_UNASSIGNED, font)
    for character in dict.fromkeys("".join(text.split())):
        if character not in _LIKE_MISSING and _is_stand_in(read_outlines(character, font), stand_in):
            raise StratalifeError(f"The font has no {name_character(character)}. Choose a font that has. {advice}")


def _is_stand_in(outline: Floats, stand_in: Floats) -> bool:
    """Whether a letter is drawn as one that no font has: as nothing, as the font's box, or in Last Resort's frame."""
    if not (len(outline) and len(stand_in)):
        return not len(outline)
    if len(stand_in) < _MIN_LAST_RESORT_EDGES:
        return np.array_equal(outline, stand_in)
    # Last Resort, which ends Blender's list of fonts, has another sign for each script within the same frame.
    return all(np.allclose(end(outline, (0, 1)), end(stand_in, (0, 1)), atol=2e-3) for end in (np.min, np.max))
