"""Pictures of which cell lies at each pixel: of a plane's board, or of an object's UV map."""

import math

import numpy as np
from bpy.types import Object

from ...engine.arrays import NOWHERE, Ints
from ...engine.worlds.faces import Faces
from ...engine.worlds.nearby import make_nearby_grid
from ...errors import StratalifeError, warn_user
from ...formats.texels import add_margin, list_texels
from ...recipe.schema.value_types import Integer
from ...recipe.worlds.surface import get_surface, number_udim_tiles
from ...tasks import Progress, Task
from ..editing.binding import get_binding, read_shape
from ..figure.figure import Figure
from ..masks.parts import get_mask_layout
from ..worlds.plane.mask_layout import PlaneMaskLayout
from ..worlds.surface.binding import has_own_faces
from ..worlds.surface.mask_layout import SurfaceMaskLayout

DEFAULT_UV_SIZE = 1024
MAX_SIDE = 8192
_PIXELS_PER_MARGIN = 128


def map_cells(figure: Figure, cells: Ints, size: int | None) -> Task[dict[int, Ints]]:
    """Return a picture for each UDIM tile, by its number, or else one under 0. A plane's holds these cells."""
    layout = get_mask_layout(figure.stored_recipe)
    if isinstance(layout, PlaneMaskLayout):
        return {0: _map_board(layout, cells, Integer(1, MAX_SIDE).validate("The size", 1 if size is None else size))}
    assert isinstance(layout, SurfaceMaskLayout)
    size = Integer(16, MAX_SIDE).validate("The size", DEFAULT_UV_SIZE if size is None else size)
    source = figure.source
    pictures = yield from (_map_object(figure, layout, source, size) if source else _map_centres(figure, size))
    return pictures if len(pictures) > 1 else {0: next(iter(pictures.values()))}


def _map_board(layout: PlaneMaskLayout, cells: Ints, scale: int) -> Ints:
    first, sides = layout.measure_board(cells)
    if sides.max() * scale > MAX_SIDE:
        width, height = sides * scale
        raise StratalifeError(
            f"The images would be {width:,} x {height:,} pixels, and the limit is {MAX_SIDE:,} a side."
        )
    coordinates = np.indices(tuple(sides[::-1])).reshape(2, -1)[::-1].T + first
    return layout.world.cells_at(coordinates).reshape(sides[::-1]).repeat(scale, axis=0).repeat(scale, axis=1)


def _map_object(figure: Figure, layout: SurfaceMaskLayout, source: Object, size: int) -> Task[dict[int, Ints]]:
    surface = get_surface(figure.stored_recipe)
    yield Progress("Mapping the cells", 0, 1)
    shape, places = read_shape(source, get_binding(figure), as_rendered=False)
    if shape.uvs is None:
        raise StratalifeError(f"{source.name} has no UV map to bake to. Unwrap it first.")
    faces = Faces(places, shape.faces.sizes, shape.faces.corners)
    uvs = shape.uvs[shape.triangle_corners]
    triangle_faces = faces.corner_faces[shape.triangle_corners[:, 0]]
    # A map that is no UDIM layout repeats, so a triangle is drawn in each square that it touches.
    assert shape.faces.uvs is not None
    tiles = number_udim_tiles(shape.faces.uvs)[triangle_faces]
    uvs -= np.floor(uvs.mean(axis=1, keepdims=True))
    shifts = [(u, v) for u in (0, -1, 1) for v in (0, -1, 1)] if (np.abs(uvs - 0.5) > 0.501).any() else [(0, 0)]

    pictures = {}
    for tile in np.unique(tiles).tolist():
        chosen = np.tile(np.flatnonzero(tiles == tile), len(shifts))
        texels = list_texels(uvs[chosen] + np.repeat(shifts, len(chosen) // len(shifts), axis=0)[:, None], size)
        triangles = chosen[texels.triangles]
        if has_own_faces(surface, faces):
            face_cells = np.full(len(faces), NOWHERE)
            face_cells[faces.corner_faces[surface.faces.source_corners]] = surface.faces.corner_faces
            found = face_cells[triangle_faces[triangles]]
        else:
            corners = places.astype(np.float32)[shape.triangles].take(triangles, axis=0)
            points = np.einsum("ni,nij->nj", texels.weights, corners)
            found = yield from layout.find_cells(points, faces.normals[triangle_faces].take(triangles, axis=0))
        picture = np.full(size**2, NOWHERE, np.int32)
        picture[texels.pixels] = found
        if (picture[texels.pixels] != found).sum() > 0.01 * len(found):
            warn_user(f"The UVs of {source.name} overlap, so the images show only one of the faces that share a pixel.")
        pictures[tile] = add_margin(picture.reshape(size, size), max(size // _PIXELS_PER_MARGIN, 2))
    return pictures


def _map_centres(figure: Figure, size: int) -> Task[dict[int, Ints]]:
    """Without its object, a surface knows only the middle of each cell in the UV map."""
    uvs = get_surface(figure.stored_recipe).faces.uvs
    if uvs is None:
        raise StratalifeError(f"{figure.object.name} has no UV map to bake to. Make it from an object that has one.")
    rows, columns = (np.indices((size, size)).reshape(2, -1) + 0.5) / size
    pixels = np.column_stack([columns, 1 - rows, 0 * rows]).astype(np.float32)
    tiles = number_udim_tiles(uvs)
    pictures = {}
    for tile in np.unique(tiles).tolist():
        cells = np.flatnonzero(tiles == tile)
        centres = np.pad(uvs[cells] % 1, ((0, 0), (0, 1)))
        grid = yield from make_nearby_grid(centres, 0 * centres, 1 / math.sqrt(len(cells)))
        nearest = grid.find_nearest(np.vstack([centres, (9, 9, 9)]).astype(np.float32), pixels, pixels)
        pictures[tile] = np.append(cells, NOWHERE)[nearest].reshape(size, size)
    return pictures
