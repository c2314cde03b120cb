"""Temporary objects that hold a figure's plain geometry."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Curves, Material, Mesh
from numpy.typing import NDArray

from ...engine.arrays import Floats, Ints
from ...errors import prefix_errors
from ..blender import compat
from ..blender.attributes import read_attribute, write_attribute
from ..blender.colors import find_rec709_matrix, to_rec709
from ..editing.modifier import set_up_modifier
from ..editing.settings import write_settings
from ..editing.veins import update_veins
from ..figure.figure import Figure
from ..figure.rendered import copy_as_rendered
from ..nodes.builder.sockets import Socket, build_in, node
from ..nodes.materials.baked import COLOR_ATTRIBUTE, baked_glaze, baked_light
from ..nodes.temporary import add_node_object, evaluate
from ..storage.inputs import ALL_SIDES, BAKING


class BakedLinks(NamedTuple):
    """The links on display, point by point."""

    starts: Ints
    """Each link's first point, and then the number of points."""
    positions: Floats
    radii: Floats
    light: Floats
    generations: Floats
    records: Ints
    """By link: its child's vertex in the figure's mesh."""
    highlights: Ints
    """By link."""


@contextmanager
def copy_for_baking(figure: Figure, values: Mapping[str, Any], is_animated: bool = False) -> Iterator[Figure]:
    """Add a temporary copy of a figure that puts out real geometry, with some settings changed, by key."""
    with prefix_errors(figure.object.name):
        figure.check()
    with copy_as_rendered(figure.object, is_animated) as owner:
        copy = Figure(owner)
        set_up_modifier(owner, copy.recipe)
        if values:
            write_settings(copy, copy.recipe.updated(values), values)
        update_veins(copy)
        copy.inputs.modifier.show_viewport = True
        copy.inputs[BAKING] = True
        copy.inputs[ALL_SIDES] = copy.object_settings["export.all_sides"]
        yield copy


def get_baked_material(figure: Figure) -> Material:
    return baked_glaze() if figure.inputs["look.finish"] == "lit" else baked_light()


def make_unlit_material(name: str, color: Sequence[float]) -> Material:
    """Return a new material of one colour. A Background shader glows in Blender, and is unlit in glTF."""
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*color[:3], 1)
    tree = compat.ensure_node_tree(material)
    tree.nodes.clear()
    with build_in(tree):
        node("ShaderNodeOutputMaterial", node("ShaderNodeBackground", tuple(color[:3])))
    return material


def bake_mesh(copy: Figure, color_type: Any) -> Mesh:
    """Return a new mesh of what a copy shows, with vertex colours in Rec.709, a material and nothing else."""
    mesh = bpy.data.meshes.new_from_object(evaluate(copy.object))
    colors = to_colors(to_rec709(read_or_zeros(mesh, "light", len(mesh.vertices), 3)))
    for name in [each.name for each in mesh.attributes if not (each.is_required or each.is_internal)]:
        if name != "sharp_face":
            mesh.attributes.remove(mesh.attributes[name])
    write_colors(mesh, colors, color_type)
    mesh.materials.clear()
    mesh.materials.append(get_baked_material(copy))
    return mesh


def bake_links(copy: Figure) -> BakedLinks:
    """Return the links of a copy whose Baked Links are curves, in its object's space."""

    def read_figure(_: Socket) -> Socket:
        return node("GeometryNodeObjectInfo", copy.object)["Geometry"]

    with add_node_object("Links", bpy.data.hair_curves.new("Links"), read_figure) as owner:
        curves: Any = evaluate(owner).data
        count = len(curves.points)
        starts = np.zeros(len(curves.curves) + 1, np.intc)
        if count:
            curves.curve_offset_data.foreach_get("value", starts)

        def read_by_link(name: str) -> Ints:
            is_by_point = name in curves.attributes and curves.attributes[name].domain == "POINT"
            values = read_or_zeros(curves, name, count if is_by_point else len(starts) - 1).astype(int)
            return values[starts[:-1]] if is_by_point else values

        positions, light = (read_or_zeros(curves, name, count, 3) for name in ("position", "light"))
        radii, generations = (read_or_zeros(curves, name, count) for name in ("radius", "generation"))
        by_link = map(read_by_link, ("record", "highlight"))
        return BakedLinks(starts, positions, radii, light, generations, *by_link)


def read_or_zeros(data: Mesh | Curves, name: str, count: int, width: int = 1) -> NDArray[Any]:
    """Return an attribute's values. Geometry that has no elements may lack it."""
    if count and name in data.attributes:
        return read_attribute(data.attributes[name])
    return np.zeros((count, width) if width > 1 else count, np.float32)


def to_colors(light: Floats) -> Floats:
    """What is brighter than white is scaled down instead of clipped, which keeps its hue."""
    colors: Floats = light / light.max(axis=1, keepdims=True, initial=1)
    return colors


def write_colors(data: Mesh | Curves, colors: Floats, color_type: Any) -> None:
    if find_rec709_matrix() is not None:
        # Blender takes these for working colours, and would clip them on their way into bytes.
        color_type = "FLOAT_COLOR"
    write_attribute(data, "POINT", color_type, COLOR_ATTRIBUTE, np.column_stack([colors, np.ones(len(colors))]))
    if isinstance(data, Mesh):
        data.color_attributes.active_color_name = data.color_attributes.default_color_name = COLOR_ATTRIBUTE
