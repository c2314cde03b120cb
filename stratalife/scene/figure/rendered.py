"""Which objects and figures a render shows, whatever the viewport does."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Collection, LayerCollection, Object, Scene
from mathutils import Matrix

from .figure import Figure, is_figure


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


def _list_instanced_objects(owner: Object) -> list[Object]:
    def list_objects(collection: Collection) -> list[Object]:
        children = [child for child in collection.children if not child.hide_render]
        return [*collection.objects, *(each for child in children for each in list_objects(child))]

    if owner.instance_type != "COLLECTION" or owner.instance_collection is None:
        return []
    return [each for each in dict.fromkeys(list_objects(owner.instance_collection)) if not each.hide_render]


def list_placed_figures(owner: Object, matrix: Matrix) -> Iterator[tuple[Figure, Matrix]]:
    """Yield each figure that an object shows, with the transform that the instances around it add to its own."""
    if is_figure(owner):
        yield Figure(owner), matrix
    if members := list(filter(shows_figure, _list_instanced_objects(owner))):
        with copy_as_rendered(owner) as copy:
            inner = matrix @ copy.matrix_world @ Matrix.Translation(-owner.instance_collection.instance_offset)
        for member in members:
            yield from list_placed_figures(member, inner)


@contextmanager
def copy_as_rendered(owner: Object, is_animated: bool = False) -> Iterator[Object]:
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
        if not is_animated:
            # The keys have now set their values. Left on, they could switch the copy or a modifier off again.
            copy.animation_data_clear()
        copy.hide_viewport = False
        for modifier in copy.modifiers:
            modifier.show_viewport = modifier.show_render
        bpy.context.view_layer.update()
        yield copy
    finally:
        bpy.data.objects.remove(copy)
