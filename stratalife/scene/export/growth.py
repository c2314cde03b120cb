"""A figure's growth as one glTF animation, in which each link is stored once.

Each generation has an object for its links, which appears in its turn and then sinks, and one for its cells, which
shows for its turn alone. A glTF can neither hide a node nor change a colour, so hidden ones have a scale of 0, and
links have the colours of the last frame. A fused body is whole in each generation's object for its cells.
"""

from collections.abc import Callable
from contextlib import ExitStack
from itertools import pairwise
from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix

from ...engine.arrays import Floats
from ...errors import StratalifeError
from ...formats.colors import linear_to_hex
from ...recipe.schema.features import Feature
from ...tasks import Progress, Task
from ..blender.attributes import read_attribute
from ..blender.colors import to_rec709
from ..blender.meshes import make_mesh, read_mesh
from ..figure.figure import Figure, get_placement
from ..nodes.materials.baked import COLOR_ATTRIBUTE
from ..nodes.temporary import add_temporary, evaluate
from ..storage.inputs import BAKED_LINKS, BAKED_SCENERY, CUE_INPUTS, PRESENT
from .baking import bake_mesh, get_baked_material, make_unlit_material, read_or_zeros, to_colors, write_colors
from .braid import Braid
from .samples import Sample, write_sampled_keys

_AT_REST = {"view.turn": False, "view.spin": False, "view.stagger": 0, "view.jitter": 0, "look.past_cells": "none"}
_AT_REST |= {"view.fade_in": 0, "view.afterglow": 0}


def add_growth_objects(stack: ExitStack, copy: Figure, name: str, matrix: Matrix, frames: range) -> Task[list[Object]]:
    """Add the animated objects under one parent, and return them all. The copy loses its own animation."""
    root = stack.enter_context(add_temporary(name, None))
    samples = _sample_frames(copy, root, matrix, frames)
    copy.object.animation_data_clear()
    for setting in CUE_INPUTS:
        copy.inputs[setting] = setting.default
    for key, value in _AT_REST.items():
        if key in copy.inputs:
            copy.inputs[key] = value
    latest = max(sample.newest_links for sample in samples)
    objects = [root]

    def add_child(label: str, mesh: Mesh) -> Object:
        mesh.name = label
        objects.append(stack.enter_context(add_temporary(label, mesh)))
        objects[-1].parent = root
        return objects[-1]

    is_fused = copy.inputs["look.fused"]
    if copy.has_veins and not is_fused:
        _add_veins(copy, samples, add_child)
    elif copy.world_type.count_generations_shown(copy.recipe) and copy.world_type.has(Feature.STACKED) and not is_fused:
        yield from Braid(copy, samples, latest).add_objects(add_child)

    copy.inputs[BAKED_LINKS] = "tubes" if is_fused else "none"
    copy.inputs[BAKED_SCENERY] = False
    generations = sorted({sample.generation for sample in samples})
    for done, generation in enumerate(generations):
        yield Progress("Baking cells", done, len(generations))
        copy.inputs[PRESENT] = generation
        owner = add_child(f"Cells {generation}", _drop_even_colors(stack, bake_mesh(copy, "BYTE_COLOR"), copy))
        write_sampled_keys(
            owner, "scale", samples, [np.full(3, float(each.generation == generation)) for each in samples]
        )

    copy.inputs[BAKED_LINKS] = "none"
    copy.inputs[BAKED_SCENERY] = True
    copy.inputs["look.cell_size"] = 0
    copy.inputs["view.highlight"] = 0
    add_child("Scenery", bake_mesh(copy, "BYTE_COLOR"))
    return [each for each in objects if each == root or len(each.data.polygons)]  # type: ignore[union-attr]


def _add_veins(copy: Figure, samples: list[Sample], add_child: Callable[[str, Mesh], Object]) -> None:
    """Add the veins in pieces, each of which appears when the tips come to it, as thick as it will be."""
    presents = np.unique([sample.present for sample in samples])
    copy.inputs[PRESENT] = presents[-1]
    mesh = cast(Mesh, evaluate(copy.object).data)
    faces = read_mesh(mesh)
    count = len(faces.vertices)
    colors = to_colors(to_rec709(read_or_zeros(mesh, "light", count, 3)))
    times = faces.average_corners(read_or_zeros(mesh, "time", count)[faces.corners, None])[:, 0]
    is_vein = read_or_zeros(mesh, "width", count)[faces.corners[faces.first_corners]] > 0
    steps = presents.searchsorted(times).clip(0, len(presents) - 1)
    for step in np.unique(steps[is_vein]).tolist():
        part, vertices = faces.extract(is_vein & (steps == step))
        piece = make_mesh("Veins", part)
        piece.shade_smooth()
        write_colors(piece, colors[vertices], "BYTE_COLOR")
        piece.materials.append(get_baked_material(copy))
        scales = [np.full(3, float(each.present >= presents[step])) for each in samples]
        write_sampled_keys(add_child(f"Veins {step}", piece), "scale", samples, scales)


def _sample_frames(copy: Figure, root: Object, matrix: Matrix, frames: range) -> list[Sample]:
    """Key the root as the figure moves. Return the first and the last frame, and the turning points between."""
    modifier = copy.inputs.modifier
    modifier.show_viewport = False
    samples = []
    poses = []
    first_corners = None
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        samples.append(Sample(frame - frames[0], copy.present, copy.generation))
        placement = get_placement(copy)
        first_corners = placement.followed_corners if frame == frames[0] else first_corners
        _check_unbent(first_corners, placement.followed_corners)
        poses.append((matrix @ placement.matrix @ placement.base_matrix.inverted()).decompose())
    modifier.show_viewport = True

    root.rotation_mode = "QUATERNION"
    for (_, before, _), (_, after, _) in pairwise(poses):
        after.make_compatible(before)
    for path, values in zip(("location", "rotation_quaternion", "scale"), zip(*poses, strict=True), strict=True):
        write_sampled_keys(root, path, samples, list(map(np.array, values)))
    return [
        sample
        for at, sample in enumerate(samples)
        if at in (0, len(samples) - 1) or _is_turning_point(*samples[at - 1 : at + 2])
    ]


def _check_unbent(first: Floats | None, corners: Floats | None) -> None:
    if first is not None and corners is not None and not np.allclose(first, corners, atol=1e-4):
        raise StratalifeError(
            "The figure bends with the object that it follows, and an animated .glb cannot carry that. "
            "Export .usdc or .abc, which do, or a single frame."
        )


def _is_turning_point(before: Sample, sample: Sample, after: Sample) -> bool:
    """Whether other cells or links are shown from this frame on, or a hold begins or ends in it."""
    is_new = (sample.generation, sample.newest_links) != (before.generation, before.newest_links)
    return is_new or (before.present == sample.present) != (sample.present == after.present)


def _drop_even_colors(stack: ExitStack, mesh: Mesh, copy: Figure) -> Mesh:
    """If a mesh has one colour all over, give it a material of that colour in place of vertex colours."""
    if not len(mesh.vertices):
        return mesh
    colors = read_attribute(mesh.attributes[COLOR_ATTRIBUTE])
    if np.ptp(colors, axis=0).max() > 0 or copy.inputs["look.finish"] == "lit":
        return mesh
    name = f"Stratalife {linear_to_hex(colors[0].tolist())}"
    if name not in bpy.data.materials:
        stack.callback(bpy.data.materials.remove, make_unlit_material(name, colors[0].tolist()))
    mesh.attributes.remove(mesh.attributes[COLOR_ATTRIBUTE])
    mesh.materials[0] = bpy.data.materials[name]
    return mesh
