"""The solid of a figure that lies on the user's object: that object, with the veins or the cells raised on it."""

from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Floats
from ...engine.worlds.cover import number_face_pieces
from ...engine.worlds.faces import Faces, join_faces
from ...errors import StratalifeError
from ...recipe.schema.export_settings import PrintSettings
from ...recipe.schema.features import Feature
from ..blender.meshes import make_mesh, read_mesh
from ..editing.masking import get_own_object
from ..figure.figure import Figure, get_placement
from ..nodes.temporary import add_temporary, evaluate
from ..sources.objects import read_closed_surface
from ..storage.inputs import BAKED_LINKS
from ..worlds.placement import transform_points
from .baking import bake_links, copy_for_baking
from .wirework import Wirework

VOXELS_ACROSS = 320
_CRUMB = 0.002
"""A piece that has less than this share of the faces is a crumb or a bubble."""


def get_kept_object(figure: Figure) -> Object | None:
    """Return the object that shows under a figure's cells, if there is one."""
    is_bare = figure.world_type.has(Feature.MASK) and not figure.inputs["view.skin"]
    owner = get_own_object(figure) if is_bare else None
    return owner if owner and not owner.hide_render else None


def lay_out_relief(figure: Figure, owner: Object, settings: PrintSettings) -> tuple[Faces, Wirework]:
    """Return the object's triangles and what is raised on them, in millimetres."""
    corners = read_closed_surface(owner).reshape(-1, 3)
    scale = settings.size / np.ptp(corners, axis=0).max()
    body = Faces(corners * scale, np.full(len(corners) // 3, 3), np.arange(len(corners)))

    def to_millimetres(points: Floats) -> Floats:
        scaled: Floats = (points - np.array(owner.matrix_world.translation)) * scale
        return scaled

    placement = get_placement(figure)
    raised = "veins" if figure.has_veins else "living cells"
    work = Wirework(notes=[f"The solid is {owner.name}, with the {raised} of generation {figure.generation:,}."])
    if figure.has_veins:
        with copy_for_baking(figure, {}) as copy:
            copy.inputs[BAKED_LINKS] = "curves"
            links = bake_links(copy)
        points = to_millimetres(transform_points(links.positions, figure.object.matrix_world))
        ends = np.setdiff1d(np.arange(len(points)), links.starts)
        mean_scale = abs(placement.matrix.determinant()) ** (1 / 3)
        radii = np.maximum(links.radii[ends - 1] * mean_scale * scale, settings.wire / 4)
        work.add(points[ends - 1], points[ends], radii)
    else:
        points = to_millimetres(placement.compute_world_positions(figure.read_history().alive(figure.generation)))
        work.add(points, points, max(placement.cell_width * placement.scale * scale / 2, settings.wire / 2))
    if not len(work.array):
        raise StratalifeError(f"Generation {figure.generation:,} has no {raised}, so there is nothing to raise.")
    return body, work


def unite(parts: list[Faces], voxel: float, notes: list[str]) -> Mesh:
    """Return the outer surface of closed meshes that overlap."""
    with add_temporary("Relief", make_mesh("Relief", join_faces([replace(part, uvs=None) for part in parts]))) as owner:
        modifier: Any = owner.modifiers.new("Remesh", "REMESH")
        modifier.voxel_size = voxel
        evaluated: Any = evaluate(owner)
        faces = read_mesh(evaluated.data)
    pieces = number_face_pieces(faces)
    is_kept = np.bincount(pieces)[pieces] > _CRUMB * len(faces)
    if (count := len(np.unique(pieces[is_kept]))) > 1:
        notes.append(f"It is in {count} pieces, since the object's own do not touch.")
    mesh = make_mesh("Relief", faces.extract(is_kept)[0])
    mesh.shade_smooth()
    return mesh
