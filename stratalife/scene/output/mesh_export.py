"""The present frame as plain coloured meshes, for other programs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...errors import StratalifeError
from ...files import replace_atomically
from ..figure.figure import Figure
from ..figure.inputs import BAKING
from ..nodes.materials.baked import COLOR_ATTRIBUTE, baked
from .blender_errors import extract_error_message


def export_figures(figures: Sequence[Figure], path: Path) -> None:
    """As .glb, .usdc or .ply, by the path's suffix."""
    with ExitStack() as stack, replace_atomically(path) as partial:
        stack.enter_context(_only_selected([stack.enter_context(_baked_object(figure)) for figure in figures]))
        file = str(partial)
        try:
            if partial.suffix == ".glb":
                bpy.ops.export_scene.gltf(
                    filepath=file, use_selection=True, use_active_scene=True, export_animations=False
                )
            elif partial.suffix == ".usdc":
                bpy.ops.wm.usd_export(
                    filepath=file, selected_objects_only=True, export_materials=False, convert_world_material=False
                )
            else:
                bpy.ops.wm.ply_export(filepath=file, export_selected_objects=True, export_triangulated_mesh=True)
        except (RuntimeError, AttributeError) as error:
            raise StratalifeError(f"Cannot export {path}: {extract_error_message(error)}") from None


@contextmanager
def _baked_object(figure: Figure) -> Iterator[Any]:
    if figure.is_outdated:
        figure.adjust({})
    scene: Any = bpy.context.scene
    # On a copy, since a figure that is linked from another file cannot be changed.
    copy = figure.object.copy()
    try:
        scene.collection.objects.link(copy)
        Figure(copy).inputs[BAKING] = True
        mesh = bpy.data.meshes.new_from_object(copy.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    finally:
        bpy.data.objects.remove(copy)
    made = bpy.data.objects.new(f"{figure.object.name} Frame", mesh)
    try:
        _keep_only_color(mesh)
        made.matrix_world = figure.object.matrix_world
        scene.collection.objects.link(made)
        yield made
    finally:
        bpy.data.batch_remove([made, mesh])


def _keep_only_color(mesh: Any) -> None:
    light = np.zeros((len(mesh.vertices), 3), np.float32)
    if "light" in mesh.attributes:
        mesh.attributes["light"].data.foreach_get("vector", light.ravel())
    for name in [each.name for each in mesh.attributes if not (each.is_required or each.is_internal)]:
        if name != "sharp_face":
            mesh.attributes.remove(mesh.attributes[name])
    # What outshines white keeps its hue.
    colors = np.column_stack([light / np.maximum(light.max(axis=1, keepdims=True), 1), np.ones(len(light), np.float32)])
    mesh.color_attributes.new(COLOR_ATTRIBUTE, "FLOAT_COLOR", "POINT").data.foreach_set("color", colors.ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = COLOR_ATTRIBUTE
    mesh.materials.clear()
    mesh.materials.append(baked())


@contextmanager
def _only_selected(owners: list[Any]) -> Iterator[None]:
    layer: Any = bpy.context.view_layer
    layer.update()
    before, active = list(layer.objects.selected), layer.objects.active
    for each in [*before, *owners]:
        each.select_set(each in owners)
    try:
        yield
    finally:
        layer.objects.active = active
        for each in before:
            each.select_set(True)
