"""Exporting figures through Blender's own exporters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import bpy
from bpy.types import Object
from mathutils import Matrix

from ...errors import StratalifeError, warn_user
from ...files import replace_atomically
from ...tasks import Progress, Task, run_task
from ..blender.errors import extract_error_message
from ..blender.second_blender import SecondBlenderError
from ..figure.figure import Figure, check_presents_held
from ..figure.rendered import list_placed_figures
from ..nodes.temporary import add_temporary
from .alembic import write_alembic
from .baking import bake_mesh, copy_for_baking
from .caches import add_cache_objects
from .growth import add_growth_objects
from .sizes import check_size, estimate_size
from .solid import make_solid


class ExportRequest(NamedTuple):
    path: Path
    frames: range | None = None
    """None is the current frame alone. An animation changes the scene's frame range, so it needs a scene of its own."""
    values: Mapping[str, Any] = {}
    """Settings to change for this export, by key."""


def export_objects(owners: Sequence[Object], request: ExportRequest, report: Callable[[str], None]) -> Task[None]:
    """Export the figures that these objects show, in the format of the path's suffix. `report` hears notes on it."""
    path, frames, values = request
    suffix = path.suffix.lower()
    placed = [each for owner in owners for each in list_placed_figures(owner, Matrix.Identity(4))]
    check_presents_held(figure.object for figure, _ in placed)
    if suffix == ".stl":
        _export_solid([figure for figure, _ in placed], request, report)
        return

    with ExitStack() as stack:
        copies = [
            (stack.enter_context(copy_for_baking(figure, values, bool(frames))), matrix) for figure, matrix in placed
        ]
        size = sum(estimate_size(copy, suffix, frames) for copy, _ in copies)
        check_size(size, copies[0][0], bool(frames))
        if frames:
            report(f"writing about {max(size / 1e6, 1):,.0f} MB")
            bpy.context.scene.frame_start = frames[0]
            bpy.context.scene.frame_end = frames[-1]

        objects = []
        for (figure, _), (copy, matrix) in zip(placed, copies, strict=True):
            name = figure.object.name
            if frames is None:
                objects.append(_add_still_object(stack, copy, f"{name} Frame", matrix, suffix))
            elif suffix == ".glb":
                objects += yield from add_growth_objects(stack, copy, name, matrix, frames)
            else:
                objects += add_cache_objects(stack, copy, name, matrix, suffix)
        yield Progress("Writing", 0, 1)
        _write_objects(objects, path, frames, any(copy.inputs["look.finish"] == "lit" for copy, _ in copies))


def _export_solid(figures: list[Figure], request: ExportRequest, report: Callable[[str], None]) -> None:
    figure = next((each for each in figures if each.object == bpy.context.view_layer.objects.active), figures[0])
    if len(figures) > 1:
        warn_user(f"A solid is of one figure, so only {figure.object.name} is written.")
    mesh, notes = make_solid(figure, figure.recipe.updated(request.values).print)
    with add_temporary(mesh.name, mesh) as owner:
        _write_objects([owner], request.path, None, is_lit=True)
    for note in notes:
        report(note)


def _add_still_object(stack: ExitStack, copy: Figure, name: str, matrix: Matrix, suffix: str) -> Object:
    mesh = bake_mesh(copy, "FLOAT_COLOR" if suffix == ".usdc" else "BYTE_COLOR")
    owner = stack.enter_context(add_temporary(name, mesh, matrix @ copy.object.matrix_world))
    if suffix == ".abc":
        with bpy.context.temp_override(object=owner):
            bpy.ops.geometry.color_attribute_convert(domain="CORNER", data_type="BYTE_COLOR")
    return owner


def _write_objects(objects: list[Object], path: Path, frames: range | None, is_lit: bool) -> None:
    """Only the lit finish needs normals, which would make the others a third larger."""
    exporters: Any = bpy.ops
    current = bpy.context.scene.frame_current
    with _select_only(objects), replace_atomically(path) as partial:
        filepath = str(partial)
        try:
            match partial.suffix:
                case ".glb":
                    exporters.export_scene.gltf(
                        filepath=filepath,
                        use_selection=True,
                        use_active_scene=True,
                        export_normals=is_lit,
                        export_morph_normal=False,
                        export_vertex_color="ACTIVE",
                        export_animations=bool(frames),
                        export_animation_mode="ACTIVE_ACTIONS",
                        export_nla_strips_merged_animation_name="Life",
                        export_force_sampling=False,
                    )
                case ".usdc":
                    exporters.wm.usd_export(
                        filepath=filepath,
                        selected_objects_only=True,
                        export_animation=bool(frames),
                        export_normals=is_lit,
                        export_hair=True,
                        export_custom_properties=False,
                        convert_world_material=False,
                        evaluation_mode="VIEWPORT",
                    )
                case ".abc":
                    run_task(write_alembic(partial, frames or range(current, current + 1), is_lit))
                case ".ply":
                    exporters.wm.ply_export(
                        filepath=filepath, export_selected_objects=True, export_triangulated_mesh=True
                    )
                case _:
                    exporters.wm.stl_export(filepath=filepath, export_selected_objects=True)
        except (RuntimeError, AttributeError, SecondBlenderError) as error:
            raise StratalifeError(f"Cannot export {path}: {extract_error_message(error)}") from None


@contextmanager
def _select_only(owners: list[Object]) -> Iterator[None]:
    """Select only these objects during the block, and then restore the selection."""
    layer = bpy.context.view_layer
    layer.update()
    selected = list(layer.objects.selected)
    active = layer.objects.active
    for owner in [*selected, *owners]:
        owner.select_set(owner in owners)
    try:
        yield
    finally:
        layer.objects.active = active
        for owner in selected:
            owner.select_set(True)
