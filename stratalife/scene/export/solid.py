"""A printable solid: wirework fused into one watertight mesh, in millimetres."""

import math
from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Floats, Ints
from ...errors import StratalifeError
from ...recipe.schema.export_settings import PrintSettings
from ..blender.attributes import write_attribute
from ..blender.linking import link_beside
from ..blender.meshes import read_mesh
from ..figure.figure import Figure, get_placement
from ..nodes.builder.geometry import delete
from ..nodes.builder.sockets import Socket, node
from ..nodes.groups.fusing import fused_surface
from ..nodes.temporary import add_node_object, evaluate
from ..storage.inputs import BAKED_LINKS, BAKED_SCENERY
from .baking import copy_for_baking, read_or_zeros
from .relief import VOXELS_ACROSS, get_kept_object, lay_out_relief, unite
from .wirework import Wirework, lay_out_body, lay_out_solid

_TRIANGLE_BUDGET = 950_000
_MAX_TRIANGLES = 20_000_000
_VOXELS_PER_WIRE = (4.0, 2.3)
"""The finest and the coarsest grid. On a coarser one, wires would break."""
_SHRINKAGE = 0.3
"""What smoothing takes off a wire's radius, in voxels."""
_TRIANGLES_PER_WIRE = 33
"""On the coarsest grid, for a length of wire as long as it is thick. Crossings have saved some."""


def add_solid(figure: Figure) -> tuple[Object, list[str]]:
    """Add a figure's solid beside it, at its true size, and return it with notes for the user."""
    mesh, notes = make_solid(figure, figure.recipe.print)
    owner = bpy.data.objects.new(mesh.name, mesh)
    owner.scale = (0.001 / bpy.context.scene.unit_settings.scale_length,) * 3
    outline = get_placement(figure).compute_outline()
    owner.location = (
        outline[:, 0].max() + figure.recipe.print.size * owner.scale.x,
        outline[:, 1].mean(),
        outline[:, 2].min(),
    )
    link_beside(owner, figure.object)
    return owner, notes


def make_solid(figure: Figure, settings: PrintSettings) -> tuple[Mesh, list[str]]:
    """Return a new mesh that stands on z = 0, and notes that say what it has and what it lacks."""
    figure.check()
    figure.check_present_held()
    if settings.wire > settings.size / 10:
        raise StratalifeError("print.wire can be a tenth of print.size at most.")
    owner = get_kept_object(figure)
    if owner:
        mesh, notes, flattening = _make_relief(figure, owner, settings)
    else:
        mesh, notes, flattening = (_make_fused if figure.inputs["look.fused"] else _make_sculpture)(figure, settings)
    mesh.name = f"{figure.object.name} Solid"
    size = _stand(mesh, flattening, settings.size)
    facts = f"It is {size[0]:.0f} x {size[1]:.0f} x {size[2]:.0f} mm, with {len(mesh.loop_triangles):,} triangles."
    return mesh, [*notes, facts]


def _make_relief(figure: Figure, owner: Object, settings: PrintSettings) -> tuple[Mesh, list[str], float]:
    """Return the mesh, the notes, and how much to flatten: whatever is raised on the object's underside."""
    body, work = lay_out_relief(figure, owner, settings)
    voxel = settings.size / VOXELS_ACROSS
    work.parts = [np.column_stack([work.array[:, :6], work.array[:, 6].clip(voxel * 1.1)])]
    fused = _fuse(work, voxel, keeps_pieces=True)
    raised = read_mesh(fused)
    bpy.data.meshes.remove(fused)
    flattening = max(body.vertices[:, 2].min() - raised.vertices[:, 2].min(), 0)
    return unite([body, raised], voxel, work.notes), work.notes, flattening


def _make_fused(figure: Figure, settings: PrintSettings) -> tuple[Mesh, list[str], float]:
    """Return the body that the figure shows, on a stand."""
    with copy_for_baking(figure, {}) as copy:
        copy.inputs[BAKED_LINKS] = "balls"
        copy.inputs[BAKED_SCENERY] = False
        balls = cast(Mesh, evaluate(copy.object).data)
        count = len(balls.vertices)
        centres = read_or_zeros(balls, "position", count, 3)
        radii, swells = (read_or_zeros(balls, name, count) for name in ("ball", "swell"))
    if not count:
        raise StratalifeError(f"Generation {figure.generation:,} shows nothing, so there is nothing to print.")
    centres = centres @ np.array(figure.object.matrix_world.to_quaternion().to_matrix()).T
    scale = 0.9 * settings.size / np.ptp(centres, axis=0).max().clip(radii.max())
    to_millimetres = scale * get_placement(figure).base_matrix.median_scale
    work = lay_out_body(centres * scale, radii * to_millimetres, settings)
    mesh = _fuse(work, settings.size / VOXELS_ACROSS, swell=float(swells[0]) * to_millimetres)
    notes = [f"The solid is the fused body of generation {figure.generation:,}, without any pieces that would float."]
    return mesh, notes, work.array[-1, 6] * 0.35


def _make_sculpture(figure: Figure, settings: PrintSettings) -> tuple[Mesh, list[str], float]:
    """Return the mesh, the notes, and how much of its base to flatten."""
    work = lay_out_solid(figure, settings, _TRIANGLE_BUDGET / _TRIANGLES_PER_WIRE * settings.wire)
    work.fit(settings.size)
    wires = work.measure_length() / settings.wire
    # The base's two sides count too.
    estimate = wires * _TRIANGLES_PER_WIRE + 7 * (settings.size / settings.wire) ** 2
    if estimate > _MAX_TRIANGLES:
        raise StratalifeError(
            f"The solid would have about {estimate / 1e6:,.0f} million triangles, and the limit is "
            f"{_MAX_TRIANGLES // 10**6}. Raise print.wire, or lower print.size or print.generations."
        )

    finest, coarsest = _VOXELS_PER_WIRE
    voxels_per_wire = float(np.clip(coarsest * math.sqrt(_TRIANGLE_BUDGET / estimate), coarsest, finest))
    mesh = _fuse(work, settings.wire / voxels_per_wire)
    if (triangles := 2 * len(mesh.polygons)) > _TRIANGLE_BUDGET and voxels_per_wire > coarsest:
        bpy.data.meshes.remove(mesh)
        voxels_per_wire = max(voxels_per_wire * math.sqrt(_TRIANGLE_BUDGET / triangles) * 0.97, coarsest)
        mesh = _fuse(work, settings.wire / voxels_per_wire)
    return mesh, work.notes, work.array[-1, 6] * 0.35


def _fuse(work: Wirework, voxel: float, keeps_pieces: bool = False, swell: float = 0) -> Mesh:
    """Return the outer surface of the wirework. Unless it `keeps_pieces`, only the largest is left, with no hollows."""
    centres, radii = _list_balls(work.array)
    cloud = bpy.data.meshes.new("Wirework")
    cloud.vertices.add(len(centres))
    write_attribute(cloud, "POINT", "FLOAT_VECTOR", "position", centres)
    write_attribute(cloud, "POINT", "FLOAT", "ball", radii + _SHRINKAGE * voxel)

    def build_surface(points: Socket) -> Socket:
        mesh = fused_surface(points, voxel, swell)
        island = node("GeometryNodeInputMeshIsland")
        sizes = node("GeometryNodeAccumulateField", 1.0, island)["Total"]
        if not keeps_pieces:
            mesh = delete(mesh, sizes < node("GeometryNodeAttributeStatistic", mesh, Attribute=sizes)["Max"])
        return mesh

    with add_node_object("Wirework", cloud, build_surface) as owner:
        mesh = bpy.data.meshes.new_from_object(evaluate(owner))
    mesh.materials.clear()
    if not len(mesh.polygons):
        bpy.data.meshes.remove(mesh)
        raise StratalifeError("This Blender was built without OpenVDB, which a solid needs.")
    return mesh


def _list_balls(parts: Floats) -> tuple[Floats, Floats]:
    """Return the centres and the radii of balls that lie closely along each part."""
    starts, ends, radii = parts[:, :3], parts[:, 3:6], parts[:, 6]
    counts: Ints = np.ceil(np.linalg.norm(ends - starts, axis=1) / (0.5 * radii)).astype(int) + 1
    part = np.repeat(np.arange(len(parts)), counts)
    shares = (np.arange(len(part)) - (counts.cumsum() - counts)[part]) / np.maximum(counts - 1, 1)[part]
    return starts[part] + (ends - starts)[part] * shares[:, None], radii[part]


def _stand(mesh: Mesh, flattening: float, max_side: float) -> Floats:
    """Flatten the underside, centre the mesh on the origin and give it its exact size. Return its sides."""
    positions = read_or_zeros(mesh, "position", len(mesh.vertices), 3)
    positions[:, 2] = np.maximum(positions[:, 2] - positions[:, 2].min() - flattening, 0)
    positions[:, :2] -= (positions[:, :2].min(axis=0) + positions[:, :2].max(axis=0)) / 2
    positions *= max_side / np.ptp(positions, axis=0).max()
    write_attribute(mesh, "POINT", "FLOAT_VECTOR", "position", positions)
    mesh.update()
    sides: Floats = np.ptp(positions, axis=0)
    return sides
