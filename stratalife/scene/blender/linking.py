"""Putting a new object in a collection where the user can see it and change it."""

from collections.abc import Iterable, Iterator

import bpy
from bpy.types import Collection, LayerCollection, Object

from ...errors import StratalifeError
from .ownership import is_editable


def choose_collection(preferred: Iterable[Collection] = ()) -> Collection:
    """Return the first that is visible and editable of these collections, the active one and the scene's own."""
    context = bpy.context
    visible = set(_list_visible_collections(context.view_layer.layer_collection))
    for collection in [*preferred, context.collection]:
        if collection in visible and not collection.is_embedded_data and is_editable(collection):
            return collection
        if collection == context.scene.collection:
            break
    if not is_editable(context.scene):
        raise StratalifeError(
            f"The scene {context.scene.name} is linked from another file. Make it local to add to it."
        )
    return context.scene.collection


def link_beside(new: Object, neighbour: Object) -> None:
    """Link an object into its neighbour's collection, if that is visible and editable."""
    choose_collection(neighbour.users_collection).objects.link(new)


def _list_visible_collections(layer: LayerCollection) -> Iterator[Collection]:
    if not (layer.exclude or layer.hide_viewport or layer.collection.hide_viewport or layer.collection.hide_select):
        yield layer.collection
        for child in layer.children:
            yield from _list_visible_collections(child)
