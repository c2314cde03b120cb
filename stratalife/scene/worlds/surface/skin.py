"""A surface's skin: a hidden object that holds its faces for the tree, which a history's mesh has no room for.

Its mesh is in unit space, and its transform leads from there to the figure's own. Every face stands alone, so vertex n
is the surface's corner n. The attributes are:

corner    on vertices: the corner's place in a regular polygon whose sides touch the unit circle, and how many there are
corners   on faces: how many it has
centre    on faces
across    on faces, with `up`: the axes that carry that polygon onto the face. Their cross product points outward
outward   on faces: the smoothed normal
bulge     on faces: how far a smooth object would rise above it
surface   on faces, all alike: the typical cell's width, 1 for a sheet, and the number of cells
left_out  on faces, all alike: how many more corners the source object has. Only if there are any, as is the next
skipped   on vertices: how many of those come before this corner
"""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ....engine.arrays import Floats
from ....engine.worlds.faces import Faces
from ....engine.worlds.surface import Surface
from ....engine.worlds.world import World
from ....errors import StratalifeError
from ....recipe.worlds.surface import measure_cell_width
from ...blender.attributes import write_attribute
from ...blender.meshes import make_mesh
from ...blender.ownership import Ledger, claim, find_claimed, get_role, remove_if_unused
from ...storage.inputs import SKIN_OBJECT, ModifierInputs
from .skeleton import find_skeleton, measure_bulges, to_unit_space

_ROLE = "skin"
_FACES = "faces"


def fit_polygons(faces: Faces, sides: Floats) -> Floats:
    """Return the `corner` attribute."""
    sizes = faces.sizes[faces.corner_faces]
    angles = (2 * (np.arange(len(sizes)) - faces.first_corners[faces.corner_faces]) + 1) * np.pi / sizes
    radii = 1 / np.cos(np.pi / sizes)
    return np.column_stack([np.cos(angles) * radii, np.sin(angles) * radii * sides[faces.corner_faces], sizes])


def compute_face_axes(faces: Faces, positions: Floats, polygons: Floats) -> tuple[Floats, Floats, Floats]:
    """Return `centre`, `across` and `up` for faces whose corners are at these positions."""
    scale = 2 * np.cos(np.pi / faces.sizes)[:, None] ** 2
    across = faces.average_corners(positions * polygons[:, :1]) * scale
    up = faces.average_corners(positions * polygons[:, 1:2]) * scale
    return faces.average_corners(positions), across, up


def update_skin(world: World, users: Sequence[ModifierInputs]) -> None:
    """Give the modifiers that show a surface its skin. Figures on one surface share a skin."""
    surface = cast(Surface, world)
    old = users[0].get_object(SKIN_OBJECT)
    fitting = (skin for skin in find_claimed(bpy.data.objects, _ROLE) if _is_skin_of(skin, surface))
    skin = next(fitting, None) or _make_skin(surface)
    for inputs in users:
        inputs.set_object(SKIN_OBJECT, skin)
    if old and old != skin and get_role(old) == _ROLE:
        remove_if_unused(old)


def check_skin(world: World, inputs: ModifierInputs) -> None:
    skin = inputs.get_object(SKIN_OBJECT)
    if skin is None or not _is_skin_of(skin, cast(Surface, world)):
        raise StratalifeError("The hidden object that holds this figure's faces is missing or edited. Press Rebuild.")


def _is_skin_of(skin: Object, surface: Surface) -> bool:
    ledger = Ledger(skin)
    is_whole = skin.type == "MESH" and len(cast(Mesh, skin.data).loops) == len(surface.faces.corners)
    is_in_place = ledger.is_ours("location") and ledger.is_ours("scale")
    return is_whole and is_in_place and ledger.get_fingerprint(_FACES) == compute_fingerprint(surface)


@lru_cache(maxsize=4)
def compute_fingerprint(surface: Surface) -> str:
    """Built-in shapes may differ in their last digits between machines, so positions are rounded coarsely."""
    faces = surface.faces
    digest = hashlib.sha256(faces.corners.astype("<i4").tobytes())
    digest.update(np.rint(to_unit_space(faces, faces.vertices) * 61.8).astype("<i1").tobytes())
    digest.update(faces.left_out.astype("<i4").tobytes())
    return f"{digest.hexdigest()[:16]} {faces.radius:.4g}"


def _make_skin(surface: Surface) -> Object:
    faces = surface.faces
    skeleton = find_skeleton(surface)
    positions = to_unit_space(faces, faces.vertices[faces.corners])
    mesh = make_mesh("Stratalife Skin", Faces(positions, faces.sizes, np.arange(len(positions))))
    polygons = fit_polygons(faces, skeleton.sides)
    centres, across, up = compute_face_axes(faces, positions, polygons)
    facts = np.tile([measure_cell_width(faces), skeleton.is_sheet, len(faces)], (len(faces), 1))
    attributes = {"centre": centres, "across": across, "up": up, "outward": skeleton.normals, "surface": facts}
    for name, values in attributes.items():
        write_attribute(mesh, "FACE", "FLOAT_VECTOR", name, values)
    write_attribute(mesh, "POINT", "FLOAT_VECTOR", "corner", polygons)
    write_attribute(mesh, "FACE", "FLOAT", "bulge", measure_bulges(surface))
    write_attribute(mesh, "FACE", "INT", "corners", faces.sizes)
    if len(faces.left_out):
        write_attribute(mesh, "POINT", "INT", "skipped", faces.source_corners - np.arange(len(positions)))
        write_attribute(mesh, "FACE", "INT", "left_out", np.full(len(faces), len(faces.left_out)))

    skin = claim(bpy.data.objects.new(mesh.name, mesh), _ROLE)
    # Appending a figure puts the objects that it uses into the scene.
    skin.hide_viewport = skin.hide_render = skin.hide_select = True
    ledger = Ledger(skin)
    ledger.write("location", faces.middle.tolist())
    ledger.write("scale", [faces.radius] * 3)
    ledger.record(_FACES, compute_fingerprint(surface))
    return skin
