"""Exporting the current frame as plain coloured meshes, for other programs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection, LayerCollection, Mesh, Object, Scene
from mathutils import Matrix

from ...errors import StratalifeError, prefix_errors
from ...files import replace_atomically
from ..figure.figure import Figure, check_presents_held, is_figure
from ..figure.inputs import BAKING
from ..nodes.materials.baked import COLOR_ATTRIBUTE, baked
from ..untyped import get_attribute_data
from .blender_errors import extract_error_message


def list_rendered_objects(scene: Scene) -> list[Object]:
    """Return the objects that a render of the scene shows, whether or not the viewport does."""

    def list_objects(layer: LayerCollection) -> list[Object]:
        if layer.exclude or layer.collection.hide_render:
            return []
        return [*layer.collection.objects, *(owner for child in layer.children for owner in list_objects(child))]

    owners = (owner for layer in scene.view_layers if layer.use for owner in list_objects(layer.layer_collection))
    return [owner for owner in dict.fromkeys(owners) if not owner.hide_render]


def shows_figure(owner: Object | None) -> bool:
    """Return whether an object is a figure, or an instance of a collection that shows one."""
    return owner is not None and (is_figure(owner) or any(map(shows_figure, _list_instanced_objects(owner))))


def export_objects(owners: Sequence[Object], path: Path) -> None:
    """Export the figures that these objects show as .glb, .usdc or .ply, according to the path's suffix."""
    with ExitStack() as stack, replace_atomically(path) as partial:
        placed = [each for owner in owners for each in _list_placed_figures(owner, Matrix.Identity(4))]
        check_presents_held(figure.object for figure, _ in placed)
        objects = [stack.enter_context(_bake_temporarily(figure, matrix)) for figure, matrix in placed]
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


def _list_instanced_objects(owner: Object) -> list[Object]:
    def list_objects(collection: Collection) -> list[Object]:
        children = [child for child in collection.children if not child.hide_render]
        return [*collection.objects, *(each for child in children for each in list_objects(child))]

    if owner.instance_type != "COLLECTION" or owner.instance_collection is None:
        return []
    return [each for each in dict.fromkeys(list_objects(owner.instance_collection)) if not each.hide_render]


def _list_placed_figures(owner: Object, matrix: Matrix) -> Iterator[tuple[Figure, Matrix]]:
    """Yield each figure that an object shows, with the transform that the instances around it add to its own."""
    if is_figure(owner):
        yield Figure(owner), matrix
    if members := list(filter(shows_figure, _list_instanced_objects(owner))):
        with _copy_as_rendered(owner) as copy:
            inner = matrix @ copy.matrix_world @ Matrix.Translation(-owner.instance_collection.instance_offset)
        for member in members:
            yield from _list_placed_figures(member, inner)


@contextmanager
def _copy_as_rendered(owner: Object) -> Iterator[Object]:
    """Add a temporary copy that is at the current frame, and has in the viewport the modifiers that a render has.

    Blender does not evaluate an object that is off in the viewport, and a linked one cannot be changed.
    """
    copy = owner.copy()
    try:
        copy.hide_viewport = False
        bpy.context.scene.collection.objects.link(copy)
        if not owner.visible_get():
            copy.update_tag(refresh={"TIME"})
        bpy.context.view_layer.update()
        # The keys have now set their values. Left on, they could switch the copy or a modifier off again.
        copy.animation_data_clear()
        copy.hide_viewport = False
        for modifier in copy.modifiers:
            modifier.show_viewport = modifier.show_render
        bpy.context.view_layer.update()
        yield copy
    finally:
        bpy.data.objects.remove(copy)


@contextmanager
def _bake_temporarily(figure: Figure, matrix: Matrix) -> Iterator[Object]:
    """Add a temporary object that has the figure's current frame as one coloured mesh, further moved by `matrix`."""
    with prefix_errors(figure.object.name):
        figure.check()
    figure.migrate_first_version()
    with _copy_as_rendered(figure.object) as copy:
        inputs = Figure(copy).inputs
        inputs.modifier.show_viewport = True
        inputs[BAKING] = True
        mesh = bpy.data.meshes.new_from_object(copy.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        matrix = matrix @ copy.matrix_world
    baked_object = bpy.data.objects.new(f"{figure.object.name} Frame", mesh)
    try:
        _keep_only_color(mesh)
        baked_object.matrix_world = matrix
        bpy.context.scene.collection.objects.link(baked_object)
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
