"""The user's pictures, text and meshes as arrays."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..engine.arrays import Floats
from ..errors import StratalifeError
from ..files import check_readable
from ..formats.voxels import count_open_edges, find_covered_columns

_LARGEST_SIDE = 2048
_LETTERING_WIDTH = 1024


def read_picture(path: Path) -> Floats:
    """(height, width, 4) sRGB and alpha, top row first."""
    check_readable(path)
    image: Any = bpy.data.images.load(str(path.resolve()))
    try:
        width, height = image.size
        if not width * height:
            raise StratalifeError(
                f"Cannot read {path}: it is not a picture that Blender knows. Save it as PNG or JPEG."
            )
        if (step := -(-max(width, height) // _LARGEST_SIDE)) > 1:
            image.scale(max(width // step, 1), max(height // step, 1))
        pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        if image.is_float:
            pixels[..., :3] = pixels[..., :3].clip(0, 1) ** (1 / 2.2)
        return pixels[::-1]
    finally:
        bpy.data.images.remove(image)


def rasterize_text(text: str, font: Path | None = None) -> Floats:
    """(height, width) 1 on the letters and 0 around them, top row first."""
    curve: Any = bpy.data.curves.new("Stratalife Text", "FONT")
    owner = bpy.data.objects.new(curve.name, curve)
    try:
        # Bolder and wider spaced, or thin strokes would fall between the cells.
        curve.body, curve.offset, curve.space_character = " ".join(text.split()), 0.012, 1.08
        if font:
            curve.font = _load_font(font)
        triangles = _triangles(owner)
    finally:
        bpy.data.batch_remove([owner, curve])
    if not len(triangles):
        raise StratalifeError("The text has no letters that the font can draw. Type some, or choose another font.")
    low, size = triangles.min(axis=(0, 1)), np.ptp(triangles, axis=(0, 1))
    scale = _LETTERING_WIDTH / size[:2].max()
    width, height = np.ceil(size[:2] * scale).astype(int).tolist()
    return find_covered_columns((triangles - low) * scale, (width, height)).T[::-1].astype(np.float32)


def read_closed_surface(owner: Any) -> Floats:
    """(n, 3, 3) an object's triangles in world space, with its modifiers applied."""
    if owner.type not in ("MESH", "CURVE", "SURFACE", "FONT", "META"):
        raise StratalifeError(f"{owner.name} has no surface. Choose a mesh object.")
    triangles = _triangles(owner.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    if not len(triangles):
        raise StratalifeError(f"{owner.name} has no faces. Choose a closed mesh.")
    if holes := count_open_edges(triangles):
        raise StratalifeError(
            f"{owner.name} is open along {holes:,} edges, so it has no inside. "
            "Close its holes, or add a Remesh or a Solidify modifier."
        )
    placed: Floats = triangles @ np.array(owner.matrix_world.to_3x3()).T
    return placed


def _load_font(path: Path) -> Any:
    check_readable(path)
    try:
        return bpy.data.fonts.load(str(path.resolve()), check_existing=True)
    except RuntimeError:
        raise StratalifeError(f"Cannot read {path}: it is not a font. Choose a .ttf or .otf file.") from None


def _triangles(owner: Any) -> Floats:
    mesh = owner.to_mesh()
    if mesh is None:
        return np.empty((0, 3, 3))
    points, corners = np.empty((len(mesh.vertices), 3), np.float32), np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", corners.ravel())
    owner.to_mesh_clear()
    return points[corners].astype(float)
