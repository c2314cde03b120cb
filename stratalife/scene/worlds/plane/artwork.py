"""Artwork: a hidden object with the clean text or the image that a board's cells resolve into. It is in cells."""

from typing import Any

import bpy
from bpy.types import Image, Material, Object

from ....engine.arrays import Floats
from ....engine.worlds.faces import Faces
from ...blender import compat
from ...blender.attributes import write_attribute
from ...blender.meshes import make_mesh
from ...blender.ownership import claim
from ...nodes.builder.groups import to_data_name
from ...nodes.builder.layout import arrange_nodes
from ...nodes.builder.maths import absolute, clamp, floor, maximum
from ...nodes.builder.shader import choose_shader, geometry_attribute, instance_attribute, show_only_where
from ...nodes.builder.sockets import Socket, Value, build_in, node
from ...nodes.materials.light import shine
from ...nodes.materials.palette import CELLS

ROLE = "artwork"


def resolved_share(cell: Socket, resolved: Socket) -> Socket:
    """Return how far one cell has turned into its piece of the artwork."""
    return clamp(resolved * 2 - node("ShaderNodeTexWhiteNoise", floor(cell + 0.5) * (1, 1, 0) + 0.5))


def make_artwork(faces: Faces, image: Image | None = None, uvs: Floats | None = None) -> Object:
    """`uvs` has a place in the image for each vertex. Without an image, it has the cell colour."""
    mesh = make_mesh(to_data_name("Artwork"), faces)
    if uvs is not None:
        write_attribute(mesh, "POINT", "FLOAT_VECTOR", "in_image", uvs)
    mesh.materials.append(_make_material(image))
    owner = claim(bpy.data.objects.new(mesh.name, mesh), ROLE)
    # Appending a figure puts the objects that it uses into the scene.
    owner.hide_viewport = owner.hide_render = owner.hide_select = True
    return owner


def _make_material(image: Image | None) -> Material:
    """Each piece grows from the middle of its cell."""
    material: Any = bpy.data.materials.new(to_data_name("Artwork"))
    tree = compat.ensure_node_tree(material)
    tree.nodes.clear()
    with build_in(tree):
        color = geometry_attribute("light", "Vector")
        opacity: Value = 1.0
        if image:
            color = node(
                "ShaderNodeTexImage", geometry_attribute("in_image", "Vector"), image=image, extension="EXTEND"
            )
            opacity = color["Alpha"]
        cells = geometry_attribute("cells", "Vector")
        resolved, is_lit, _ = geometry_attribute("look", "Vector").xyz()
        x, y, _ = absolute(cells - floor(cells + 0.5)).xyz()
        is_there = maximum(x, y) < resolved_share(cells, resolved) * 0.51
        _, roughness, _ = instance_attribute("reflectance", "Vector").xyz()
        shader = choose_shader(is_lit, shine(color), node("ShaderNodeBsdfPrincipled", color, Roughness=roughness))
        node("ShaderNodeOutputMaterial", show_only_where(is_there * opacity, shader))
    arrange_nodes(tree)
    material.pass_index = CELLS["pass_index"]
    material.diffuse_color = CELLS["diffuse_color"]
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"
    claimed: Material = claim(material, ROLE)
    return claimed
