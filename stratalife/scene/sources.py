"""Reading the user's pictures, text and meshes as arrays."""

import math
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import ID, Object, TextCurve, VectorFont

from ..engine.arrays import Floats
from ..errors import StratalifeError
from ..files import check_readable
from ..formats.voxels import count_open_edges, find_covered_columns
from ..recipe.run import resolve_rule_and_bounds
from ..recipe.schema.recipe import Recipe
from ..recipe.starts.lettering import MAX_LETTERS_SIDE, find_lettered_cells, needs_letters, store_letters

_MAX_PICTURE_SIDE = 2048
"""Larger pictures are scaled down to at most this many pixels along each side."""


def read_picture(path: Path) -> Floats:
    """Return a picture as a (height, width, 4) array of sRGB and alpha, top row first."""
    check_readable(path)
    image = bpy.data.images.load(str(path.resolve()))
    try:
        width, height = image.size
        if not width * height:
            raise StratalifeError(
                f"Cannot read {path}: it is not a picture that Blender knows. Save it as PNG or JPEG."
            )
        if (step := math.ceil(max(width, height) / _MAX_PICTURE_SIDE)) > 1:
            image.scale(max(width // step, 1), max(height // step, 1))
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        cast(Any, image.pixels).foreach_get(pixels.ravel())
        if image.is_float:
            pixels[..., :3] = pixels[..., :3].clip(0, 1) ** (1 / 2.2)
        return pixels[::-1]
    finally:
        bpy.data.images.remove(image)


def rasterize_text(text: str, font: Path | None = None) -> Floats:
    """Return a (height, width) array that is 1 on the letters and 0 around them, top row first."""
    curve = cast(TextCurve, bpy.data.curves.new("Stratalife Text", "FONT"))
    owner = bpy.data.objects.new(curve.name, curve)
    temporary: list[ID] = [owner, curve]
    try:
        # The letters are made bolder and spaced wider, or thin strokes would fall between the cells.
        curve.body = "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
        curve.align_x = "CENTER"
        curve.offset = 0.012
        curve.space_character = 1.08
        if font:
            curve.font = load_font(font)
            temporary.append(curve.font)
        triangles = _read_triangles(owner)
    finally:
        bpy.data.batch_remove(temporary)
    if not len(triangles):
        raise StratalifeError("The text has no letters that the font can draw. Type some, or choose another font.")
    low = triangles.min(axis=(0, 1))
    size = np.ptp(triangles, axis=(0, 1))
    scale = MAX_LETTERS_SIDE / size[:2].max()
    width, height = np.ceil(size[:2] * scale).astype(int).tolist()
    letters = find_covered_columns((triangles - low) * scale, (width, height)).T[::-1].astype(np.float32)
    if not letters.any():
        raise StratalifeError(f"The text is too long to be read: it has {len(text):,} letters. Use a few words.")
    return letters


def draw_letters(recipe: Recipe) -> Recipe:
    """Return the recipe with a picture of its start's text, if it has a text start that lacks one."""
    if not needs_letters(recipe):
        return recipe
    font = Path(bpy.path.abspath(recipe.start.font)) if recipe.start.font else None
    return store_letters(recipe, rasterize_text(recipe.start.text, font))


def start_from_text(recipe: Recipe, text: str, font: str, threshold: float, invert: bool) -> Recipe:
    """Return a recipe that starts from a text, without the old start's changes and picks."""
    values = {"start.text": text, "start.font": font, "start.threshold": threshold, "start.invert": invert}
    cleared = {"start.pattern": "", "start.letters": "", "run.changes": [], "highlight.cells": []}
    recipe = draw_letters(resolve_rule_and_bounds(recipe).updated({"start.kind": "text", **values, **cleared}))
    find_lettered_cells(recipe)  # Raises if no cell would live.
    return recipe


def read_closed_surface(owner: Object) -> Floats:
    """Return an object's triangles as an (n, 3, 3) array, in world space and with its modifiers applied."""
    if owner.type not in ("MESH", "CURVE", "SURFACE", "FONT", "META"):
        raise StratalifeError(f"{owner.name} has no surface. Choose a mesh object.")
    triangles = _read_triangles(owner.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    if not len(triangles):
        raise StratalifeError(f"{owner.name} has no faces. Choose a closed mesh.")
    if open_edges := count_open_edges(triangles):
        raise StratalifeError(
            f"{owner.name} is open along {open_edges:,} edges, so it has no inside. "
            "Close its holes, or add a Remesh or a Solidify modifier."
        )
    transformed: Floats = triangles @ np.array(owner.matrix_world.to_3x3()).T
    return transformed


def load_font(path: Path) -> VectorFont:
    check_readable(path)
    try:
        return bpy.data.fonts.load(str(path.resolve()))
    except RuntimeError:
        raise StratalifeError(f"Cannot read {path}: it is not a font. Choose a .ttf or .otf file.") from None


def _read_triangles(owner: Object) -> Floats:
    mesh = owner.to_mesh()
    if mesh is None:
        return np.empty((0, 3, 3))
    points = np.empty((len(mesh.vertices), 3), np.float32)
    corners = np.empty((len(mesh.loop_triangles), 3), np.intc)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", corners.ravel())
    owner.to_mesh_clear()
    return points[corners].astype(float)
