"""Exporting the current frame as plain coloured meshes, for other programs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...errors import StratalifeError
from ...files import replace_atomically
from ..figure.figure import Figure
from ..figure.inputs import BAKING
from ..nodes.materials.baked import COLOR_ATTRIBUTE, baked
from ..untyped import get_attribute_data
from .blender_errors import extract_error_message


def export_figures(figures: Sequence[Figure], path: Path) -> None:
    """Export figures as .glb, .usdc or .ply, according to the path's suffix."""
    with ExitStack() as stack, replace_atomically(path) as partial:
        objects = [stack.enter_context(_bake_temporarily(figure)) for figure in figures]
        stack.enter_context(_select_only(objects))
        filepath = str(partial)
        try:
            if partial.suffix == ".glb":
                bpy.ops.export_scene.gltf(
                    filepath=filepath, use_selection=True, use_active_scene=True, export_animations=False
                )
            elif partial.suffix == ".usdc":
                bpy.ops.wm.usd_export(
                    filepath=filepath, selected_objects_only=True, export_materials=False, convert_world_material=False
                )
            else:
                bpy.ops.wm.ply_export(filepath=filepath, export_selected_objects=True, export_triangulated_mesh=True)
        except (RuntimeError, AttributeError) as error:
            raise StratalifeError(f"Cannot export {path}: {extract_error_message(error)}") from None


@contextmanager
def _bake_temporarily(figure: Figure) -> Iterator[Object]:
    """Add a temporary object that has the figure's current frame as one coloured mesh."""
    if figure.is_outdated:
        figure.adjust({})
    scene = bpy.context.scene
    # The Baking input is set on a copy, since a figure that is linked from another file cannot be changed.
    copy = figure.object.copy()
    try:
        scene.collection.objects.link(copy)
        Figure(copy).inputs[BAKING] = True
        mesh = bpy.data.meshes.new_from_object(copy.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    finally:
        bpy.data.objects.remove(copy)
    baked_object = bpy.data.objects.new(f"{figure.object.name} Frame", mesh)
    try:
        _keep_only_color(mesh)
        baked_object.matrix_world = figure.object.matrix_world
        scene.collection.objects.link(baked_object)
        yield baked_object
    finally:
        bpy.data.batch_remove([baked_object, mesh])


def _keep_only_color(mesh: Mesh) -> None:
    """Turn the `light` attribute into vertex colours, and remove the attributes that other programs do not need."""
    light = np.zeros((len(mesh.vertices), 3), np.float32)
    if "light" in mesh.attributes:
        get_attribute_data(mesh.attributes["light"]).foreach_get("vector", light.ravel())
    for name in [
        attribute.name for attribute in mesh.attributes if not (attribute.is_required or attribute.is_internal)
    ]:
        if name != "sharp_face":
            mesh.attributes.remove(mesh.attributes[name])
    # Colours brighter than white are scaled down instead of clipped, to keep their hue.
    colors = np.column_stack([light / np.maximum(light.max(axis=1, keepdims=True), 1), np.ones(len(light), np.float32)])
    color_attribute = mesh.color_attributes.new(COLOR_ATTRIBUTE, "FLOAT_COLOR", "POINT")
    get_attribute_data(color_attribute).foreach_set("color", colors.ravel())
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = COLOR_ATTRIBUTE
    mesh.materials.clear()
    mesh.materials.append(baked())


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
