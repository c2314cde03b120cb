"""Objects that follow a figure from frame to frame, for Alembic and USD to record."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import bpy
from bpy.types import Object
from mathutils import Matrix

from ...errors import warn_user
from ..blender import compat
from ..blender.colors import find_rec709_matrix
from ..figure.figure import Figure, get_placement
from ..nodes.builder.geometry import attribute, remove_attributes, set_material, store_attributes, transform
from ..nodes.builder.maths import dot, maximum, vector
from ..nodes.builder.sockets import Socket, node
from ..nodes.groups.baking import store_baked_colors
from ..nodes.groups.style import TRAITS
from ..nodes.temporary import add_node_object
from ..storage.inputs import BAKED_LINKS
from .baking import get_baked_material

_WORKING_ATTRIBUTES = [
    *("light", "generation", "depth", "fur", "highlight", "weight", "lit", "record", "faded", "passing", "tint"),
    *("place", "veil", "exposure", "open_side", "outward", "rim", "centre", "across", "up", "corners", "surface"),
    *(
        "motion",
        "id",
        "UVMap",
        "material_index",
        "time",
        "width",
        "root",
        "glow",
        *("state", "passed", "on_cell", "cell_ball", "link_ball", "cover", "closed", "grout"),
        *TRAITS,
    ),
]
"""An exporter would write these in every frame."""


def add_cache_objects(stack: ExitStack, copy: Figure, name: str, matrix: Matrix, suffix: str) -> list[Object]:
    """Add an object for the figure's faces, and one for its links if they are curves."""
    links = "tubes" if copy.inputs["look.fused"] else copy.object_settings["export.links"]
    copy.inputs[BAKED_LINKS] = links
    parts: dict[str, Any] = {"Mesh": bpy.data.meshes.new(f"{name} Cells")}
    has_links = copy.has_veins or copy.world_type.count_generations_shown(copy.recipe) or copy.recipe.highlight.cells
    if links == "curves" and has_links:
        parts["Curve"] = bpy.data.hair_curves.new(f"{name} Links")
        if suffix == ".abc" or not compat.HAS_USD_CURVE_COLORS:
            warn_user(
                f"This Blender writes curves to {'Alembic' if suffix == '.abc' else 'USD'} without colours. "
                "For coloured links, set export.links to tubes."
            )

    objects = []
    for component, data in parts.items():
        data.materials.append(None)
        owner = stack.enter_context(add_node_object(data.name, data, partial(_follow_figure, copy, component, suffix)))
        owner.matrix_world = matrix
        # USD binds the first slot, and nodes cannot empty the others.
        owner.material_slots[0].link = "OBJECT"
        owner.material_slots[0].material = get_baked_material(copy)
        objects.append(owner)
    return objects


def _follow_figure(copy: Figure, component: str, suffix: str, _own_geometry: Socket) -> Socket:
    source = node("GeometryNodeObjectInfo", copy.object)
    part = node("GeometryNodeSeparateComponents", source["Geometry"])[component]
    part = transform(part, Translation=source["Location"], Rotation=source["Rotation"], Scale=source["Scale"])
    if component == "Curve":
        # A transform leaves a curve's radius as it is.
        scale = copy.object.matrix_world.median_scale * get_placement(copy).base_matrix.median_scale
        part = set_material(store_attributes(part, radius=attribute("radius") * scale), get_baked_material(copy))
    if (matrix := find_rec709_matrix()) is not None:
        light = attribute("light", "FLOAT_VECTOR")
        part = store_attributes(part, light=vector(*(maximum(dot(light, tuple(row)), 0) for row in matrix.T.tolist())))
    is_on_corners = (component, suffix) == ("Mesh", ".abc")
    part = store_baked_colors(part, *(("CORNER", "BYTE_COLOR") if is_on_corners else ("POINT", "FLOAT_COLOR")))
    return remove_attributes(part, *_WORKING_ATTRIBUTES)
