"""What each of a figure's influences was baked from. The recipe does not need these, so they may be deleted."""

from typing import Any, NamedTuple

import bpy
from bpy.types import Collection, Image, Object

from ..blender.ownership import is_editable
from ..blender.untyped import has_custom_property
from ..figure.figure import Figure

Source = Object | Collection | Image
_PROPERTY = "stratalife_influences"


class Link(NamedTuple):
    source: Source
    fingerprint: str
    """Of all that the bake depended on."""


def read_links(figure: Figure) -> dict[str, Link]:
    """Return the links of the influences that still have a source, by their names."""
    names = {table.get("name") for table in figure.stored_recipe.run.influences}
    entries = [entry for entry in figure.object.get(_PROPERTY, ()) if entry["name"] in names and _has_source(entry)]
    return {entry["name"]: Link(entry["source"], entry["fingerprint"]) for entry in entries}


def write_links(owner: Object, links: dict[str, Link]) -> None:
    owner.pop(_PROPERTY, None)
    if links:
        owner[_PROPERTY] = [{"name": name, **link._asdict()} for name, link in links.items()]


def forget_deleted_sources() -> None:
    """Blender's Delete leaves an object in the file while a figure refers to it."""
    for owner in bpy.data.objects:
        if has_custom_property(owner, _PROPERTY) and is_editable(owner) and not all(map(_has_source, owner[_PROPERTY])):
            entries = filter(_has_source, owner[_PROPERTY])
            write_links(owner, {entry["name"]: Link(entry["source"], entry["fingerprint"]) for entry in entries})


def list_objects(source: Source) -> list[Object]:
    if isinstance(source, Collection):
        return list(source.all_objects)
    return [source] if isinstance(source, Object) else []


def _has_source(entry: Any) -> bool:
    source = entry.get("source")
    return source is not None and (not isinstance(source, Object) or bool(source.users_collection))
