"""Props: the objects that a preset brings along, in place of the user's own. They are the figure's children."""

import math
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Floats
from ...engine.worlds.faces import Faces
from ...engine.worlds.models import MODELS, make_ball
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe
from ...recipe.worlds.registry import get_world_type
from ...recipe.worlds.surface import get_surface
from ..blender import compat, keyframes
from ..blender.colors import hex_to_working_color
from ..blender.keyframes import Key
from ..blender.linking import link_beside
from ..blender.meshes import make_mesh
from ..blender.ownership import Notes, claim, find_claimed, get_role, hand_over
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure
from ..influences.fingerprints import fingerprint_object
from ..influences.links import Source, read_links
from ..masks.mask import find_mask
from ..masks.reveal import MaterialFingerprints
from .following import follow
from .influences import link_sources
from .masking import get_own_object, remove_masks
from .on_objects import add_mask

ROLE = "prop"
_ROUGHNESS = {"vase": 0.7, "stone": 0.85}
_BALL_RADIUS = 0.085
_BOUNCES = 11
_BALL_KEYS = 12 * _BOUNCES


def needs_model(recipe: Recipe) -> bool:
    """Return whether a recipe shows only what it does to an object."""
    return get_world_type(recipe).has(Feature.FACES) and recipe.mask.reveal != "none" and not recipe.view.skin


def get_their_object(figure: Figure) -> Object | None:
    owner = get_own_object(figure)
    return None if get_role(owner) == ROLE else owner


def add_props(figure: Figure, model: Faces | None = None) -> None:
    """Add those that a figure's recipe needs and lacks. By default a model has the world's own shape."""
    recipe = figure.recipe
    if needs_model(recipe) and not get_own_object(figure):
        shape = recipe.world.shape
        faces = model or (MODELS[shape]() if shape in MODELS else get_surface(recipe).faces)
        mesh = _make_smooth_mesh(shape.title() if shape in MODELS else "Model", faces)
        owner = _add_prop(figure, mesh, recipe.look.skin_color, _ROUGHNESS.get(shape, 0.25))
        follow(figure, owner)
        _record(owner)
        add_mask(figure, owner)
    sources: dict[str, Source] = {}
    for table in recipe.run.influences:
        if "prop" in table and "name" in table and table["name"] not in read_links(figure):
            owner = sources[table["name"]] = {"ball": _add_ball, "logo": _add_logo}[table["prop"]](figure, table)
            _record(owner)
    if sources:
        link_sources(figure, sources)


def remove_props(figure: Figure) -> None:
    """One that the user has changed stays, as theirs."""
    for owner in find_claimed(figure.object.children, ROLE):
        if mask := find_mask(owner):
            remove_masks([mask])
        if owner == get_own_object(figure):
            figure.inputs.set_object("view.source", None)
        if Notes(owner)["made"] != _describe(owner):
            hand_over(owner)
            continue
        animation = get_animation_data(owner)
        parts = [owner.data, owner.active_material, animation and animation.action]
        bpy.data.batch_remove([owner, *(each for each in parts if each and each.users == 1)])


def _add_prop(figure: Figure, data: Any, color: str, roughness: float) -> Object:
    material = bpy.data.materials.new(data.name)
    material.diffuse_color = (*hex_to_working_color(color), 1)
    tree: Any = compat.ensure_node_tree(material)
    shader = next(each for each in tree.nodes if each.type == "BSDF_PRINCIPLED")
    for name, value in {"Base Color": material.diffuse_color, "Roughness": roughness}.items():
        shader.inputs[name].default_value = value
    data.materials.append(material)
    owner = claim(bpy.data.objects.new(data.name, data), ROLE)
    owner.parent = figure.object
    link_beside(owner, figure.object)
    return owner


def _make_smooth_mesh(name: str, faces: Faces) -> Mesh:
    mesh = make_mesh(name, faces.clean())
    mesh.shade_smooth()
    cast(Any, mesh).set_sharp_from_angle(angle=math.radians(50))
    return mesh


def _add_ball(figure: Figure, table: dict[str, Any]) -> Object:
    """It bounces once round the board while the figure plays."""
    mesh = _make_smooth_mesh("Ball", make_ball(_BALL_RADIUS))
    owner = _add_prop(figure, mesh, table.get("color", "#ffffff"), 0.2)
    scene = bpy.context.scene
    first, last = (figure.playback.find_frame(scene, each) or 1 for each in (0, figure.last_generation))
    shares = np.linspace(0, 1, _BALL_KEYS + 1)
    for axis, values in enumerate(_place_ball(shares)):
        keys = [
            Key(first + (last - first) * share, value, "LINEAR") for share, value in zip(shares, values, strict=True)
        ]
        keyframes.replace_keys(owner, "location", keys, axis)
    return owner


def _place_ball(shares: Floats) -> tuple[Floats, Floats, Floats]:
    turn = 2 * np.pi * shares - 2.4
    bounce = (shares * _BOUNCES + 0.5) % 1
    return 0.76 * np.cos(turn), 0.44 * np.sin(turn), _BALL_RADIUS * 0.9 + 1.5 * bounce * (1 - bounce)


def _add_logo(figure: Figure, table: dict[str, Any]) -> Object:
    text: Any = bpy.data.curves.new("Logo", "FONT")
    text.body = "LIFE"
    text.size, text.offset, text.extrude, text.bevel_depth = 0.46, 0.008, 0.035, 0.004
    text.align_x = text.align_y = "CENTER"
    owner = _add_prop(figure, text, figure.inputs["look.cell_color"], 0.2)
    owner.location.z = 0.02
    return owner


def _record(owner: Object) -> None:
    Notes(owner)["made"] = _describe(owner)


def _describe(owner: Object) -> list[str]:
    materials = [MaterialFingerprints()[slot.material] for slot in owner.material_slots if slot.material]
    return [fingerprint_object(owner), *materials]
