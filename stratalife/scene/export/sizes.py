"""Estimating an export's size from the counts, before anything is built."""

import bpy
import numpy as np
from bpy.types import Object

from ...errors import StratalifeError
from ...recipe.schema.features import Feature
from ..figure.figure import Figure
from ..storage import history_mesh

_CELL_VERTICES = {"tiles": (4, 8, 33), "spheres": (12, 42, 162), "cubes": (8, 8, 8), "points": (12, 12, 12)}
_LINK_POINTS = (2, 2.2, 5)
_LINK_SIDES = (3, 3, 5)
"""By detail. At medium, only the newest links have more than two points."""
_VEIN_VERTICES = (8, 28, 60)
_FUSED_VERTICES = (40, 110, 280)
_MOST_FUSED_VERTICES = (2e5, 6e5, 1.5e6)
"""For each record on display, and in all, since a crowded body has little surface."""
_BYTES_PER_VERTEX = {".glb": 32, ".usdc": 27, ".abc": 60, ".ply": 30}
_BYTES_PER_CURVE_POINT = {".usdc": 29, ".abc": 18}
_GROWTH_BYTES_PER_VERTEX = 25
_THICK_TILE_COST = 12
_JOINT_COST = 1.8


def estimate_size(figure: Figure, suffix: str, frames: range | None) -> float:
    """Return about how many bytes a figure takes in a file, in the current frame or over some frames."""
    recipe = figure.recipe
    held = figure.generations
    alive = history_mesh.read_all_counts(figure.mesh)[:, 0]
    links_per_record = len(figure.mesh.edges) / max(alive[1:].sum(), 1) * figure.world_type.has(Feature.STACKED)
    records_so_far = np.concatenate([[0], alive.cumsum()])
    depth = figure.world_type.count_generations_shown(recipe)
    detail = ("low", "medium", "high").index(recipe.view.detail)
    cell_vertices = _count_cell_vertices(figure, detail)
    skin_vertices = 3 * (figure.world.cell_count or 0) * figure.world_type.has(Feature.WINDOW) * recipe.view.skin

    is_lit = recipe.look.finish == "lit"
    skin_vertices *= _THICK_TILE_COST if is_lit and recipe.look.tile_thickness else 1
    rows = np.array(_list_generations(figure, frames)).clip(held[0], held[-1]) - held[0]
    # About half of the cells that have been born show as veins.
    vein_points = history_mesh.read_all_counts(figure.mesh)[rows, 1] * 0.5 * figure.has_veins
    vein_vertices = vein_points * _VEIN_VERTICES[detail]
    if recipe.look.fused:
        shown = records_so_far[rows + 1] - records_so_far[(rows - depth).clip(0)]
        bodies = np.minimum(shown * _FUSED_VERTICES[detail], _MOST_FUSED_VERTICES[detail]) + skin_vertices
        is_repeat = np.diff(rows, prepend=-1) == 0 if suffix == ".glb" else False
        return float(np.where(is_repeat, 0, bodies).sum() * _BYTES_PER_VERTEX[suffix] * 1.5)
    if frames and suffix == ".glb":
        links = records_so_far[rows.max() + 1] - records_so_far[max(rows.min() - depth, 0) + 1] if depth else 0
        vertices = links * links_per_record * 6 + alive[np.unique(rows)].sum() * cell_vertices + skin_vertices
        return float((vertices + vein_vertices.max()) * _GROWTH_BYTES_PER_VERTEX)

    links = (records_so_far[rows + 1] - records_so_far[(rows - depth).clip(0) + 1]) * links_per_record
    is_curves = frames and recipe.export.links == "curves"
    point_bytes: float = (
        _BYTES_PER_CURVE_POINT[suffix] if is_curves else _LINK_SIDES[detail] * _BYTES_PER_VERTEX[suffix]
    )
    point_bytes *= _JOINT_COST if is_lit and not is_curves else 1
    # Between two generations, the cells of both are there.
    vertices = alive[rows] * cell_vertices * (1.4 if frames else 1.0) + skin_vertices
    vertices += 0 if is_curves else vein_vertices
    points = links * _LINK_POINTS[detail] + vein_points * bool(is_curves)
    return float((points * point_bytes + vertices * _BYTES_PER_VERTEX[suffix]).sum())


def check_size(size: float, figure: Figure, is_animation: bool) -> None:
    limit = figure.object_settings["export.limit"]
    if size > limit * 1e6:
        frames = "the number of frames, " if is_animation else ""
        raise StratalifeError(
            f"The export would take about {size / 1e6:,.0f} MB, and export.limit is {limit:,}. "
            f"Lower {frames}view.detail, view.generations or world.size, or raise the limit."
        )


def _list_generations(figure: Figure, frames: range | None) -> list[int]:
    """Return the generation that each frame shows. Without keys, they all show the present."""
    if frames is None:
        return [figure.generation]
    shown = figure.playback.list_values(bpy.context.scene, frames)
    return [figure.generation] * len(frames) if shown is None else list(map(round, shown))


def _count_cell_vertices(figure: Figure, detail: int) -> int:
    style = figure.inputs["look.cells"]
    if style == "none":
        return 0
    if style in _CELL_VERTICES:
        return _CELL_VERTICES[style][detail] * (2 if style == "tiles" and figure.inputs["look.finish"] == "lit" else 1)
    shape: Object | None = bpy.data.objects.get(figure.inputs["look.cell_object"])
    return len(getattr(shape and shape.data, "vertices", ()))
