"""Keeping up to date the clean text or the image that a board's cells resolve into."""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Image, Object

from ...engine.arrays import Floats
from ...engine.worlds.faces import Faces
from ...errors import StratalifeError, warn_user
from ...recipe.schema.recipe import Recipe
from ...recipe.starts.lettering import place_letters
from ...recipe.starts.pictures import place_pixels
from ..blender import compat
from ..blender.meshes import read_mesh
from ..figure.figure import Figure
from ..sources.text import read_letter_faces
from ..storage.inputs import ARTWORK_OBJECT
from ..worlds.plane.artwork import ROLE, make_artwork
from .hidden_objects import update_hidden_object

_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def update_artwork(figure: Figure) -> None:
    inputs = figure.inputs
    if ARTWORK_OBJECT not in inputs:
        return
    recipe = figure.stored_recipe
    is_text = recipe.start.kind == "text"
    image = None if is_text else compat.get_input(inputs.modifier, inputs.identifiers["view.image"])
    is_needed = inputs["view.resolve"] and ((image and all(image.size)) or (is_text and not recipe.start.invert))
    source = [recipe.world, recipe.start, image and (image.name_full, image.size[:])] if is_needed else None
    update_hidden_object(
        figure, ARTWORK_OBJECT, ROLE, source, lambda: _make_picture(recipe, image) if image else _make_type(recipe)
    )


def keep_picture(recipe: Recipe, name: str, pixels: Floats) -> Recipe:
    """Return a recipe that resolves into this picture, which is packed into the file, if it resolves at all."""
    if not recipe.view.resolve:
        return recipe
    image = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], alpha=True)
    image.pixels.foreach_set(np.ascontiguousarray(pixels[::-1], np.float32).ravel())  # type: ignore[attr-defined]
    image.pack()
    return recipe.updated({"view.image": image.name})


def _make_picture(recipe: Recipe, image: Image) -> Object:
    width, height = image.size
    pixels = np.column_stack([_CORNERS[:, 0] * width, (1 - _CORNERS[:, 1]) * height])
    quad = Faces(place_pixels(recipe, pixels, width, height), np.array([4]), np.arange(4))
    return make_artwork(quad, image, np.pad(_CORNERS, ((0, 0), (0, 1))))


def _make_type(recipe: Recipe) -> Object:
    try:
        faces = read_letter_faces(recipe.start.text, recipe.start.font)
    except StratalifeError as error:
        warn_user(f"The cells cannot resolve into clean text. {error}")
        return make_artwork(read_mesh(None))
    return make_artwork(replace(faces, vertices=place_letters(recipe, faces.vertices[:, :2])))
