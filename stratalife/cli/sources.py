"""The parts of a recipe that only Blender can read: the surface of --mesh and --cells, and the letters of --text."""

from pathlib import Path

from ..errors import prefix_errors
from ..recipe.schema.recipe import Recipe
from ..recipe.spreads import is_spread
from ..recipe.starts.surfaces import replace_surface
from ..scene.sources.objects import read_mesh_file
from ..scene.sources.surfaces import count_spread_cells, lay_cells
from ..scene.sources.text import draw_letters
from .progress import run_with_progress_bar

__all__ = ["draw_letters", "use_mesh_file"]


def use_mesh_file(recipe: Recipe, path: Path, cell_count: int | None) -> Recipe:
    """Return a recipe that plays on a file's faces: as they are, or remeshed to about so many."""
    faces = read_mesh_file(path)
    with prefix_errors(str(path)):
        if cell_count is None and is_spread(recipe):
            cell_count = count_spread_cells(recipe)
        if cell_count is not None:
            faces = run_with_progress_bar(lay_cells(recipe, faces, cell_count))
        return replace_surface(recipe, faces)
