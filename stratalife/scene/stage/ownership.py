"""What the parts of the stage share: the roles of its data, and telling its work from the user's."""

import hashlib
from collections.abc import Iterable

import bpy
from bpy.types import ID, Node, Object, Scene

from ..blender import compat
from ..blender.markers import list_their_markers
from ..blender.ownership import Ledger, find_claimed, get_role, hand_over
from ..blender.untyped import get_animation_data

CAMERA_ROLE = "stage camera"
LAMP_ROLE = "stage lamp"
GROUND_ROLE = "stage ground"
WORLD_ROLE = "stage world"
LAMP_PARENT = "parent's name"
VISIBILITY_PATHS = ("hide_render", "hide_viewport")
# Nodes have no custom properties in every version, so their names are their marks.
GLOW_NODE = "stratalife_stage"
GLOW_ALPHA_NODE = "stratalife_alpha"
MUTE_PATHS = tuple(f'nodes["{name}"].mute' for name in (GLOW_NODE, GLOW_ALPHA_NODE))


def get_stage_ledger(scene: Scene) -> Ledger:
    return Ledger(scene, "stage")


def find_stage_objects(scene: Scene, role: str) -> list[Object]:
    return find_claimed(scene.objects, role)


def is_rigged(candidate: Object) -> bool:
    """Return whether a parent, a constraint or animation has a say in an object or its data."""
    return candidate.parent is not None or bool(candidate.constraints) or is_animated(candidate, candidate.data)


def is_animated(*owners: ID) -> bool:
    animations = filter(None, map(get_animation_data, owners))
    return any(animation.action or animation.drivers or animation.nla_tracks for animation in animations)


def remove_object(scene: Scene, stage_object: Object, is_changed: bool) -> list[str]:
    """Remove an object of the stage. If the user has built on it, hand it over to them and return its name."""
    if is_changed or is_animated(stage_object, stage_object.data) or _is_used_by_their_data(stage_object):
        hand_over(stage_object)
        return [stage_object.name]
    if len(stage_object.users_scene) > 1:
        if scene.collection in stage_object.users_collection:
            scene.collection.objects.unlink(stage_object)
        if scene.camera == stage_object:
            scene.camera = None
    else:
        data = stage_object.data
        bpy.data.batch_remove([stage_object, data] if data.users == 1 else [stage_object])
    return []


def summarize_nodes(nodes: Iterable[Node]) -> str:
    """Return a text that changes when nodes are added, removed, set or linked, but not when they are moved or muted."""
    common = Node.bl_rna.properties
    rows = []
    for each in nodes:
        options = [
            getattr(each, option.identifier)
            for option in each.bl_rna.properties
            if option.identifier not in common and option.type in compat.NODE_OPTION_TYPES
        ]
        values = [None if socket.is_linked else getattr(socket, "default_value", None) for socket in each.inputs]
        rows.append(
            repr([each.name, *(value[:] if hasattr(value, "__len__") else value for value in options + values)])
        )
    return hashlib.sha256("".join(sorted(rows)).encode()).hexdigest()


def _is_used_by_their_data(stage_object: Object) -> bool:
    """Return whether a marker, a child, a constraint or the like refers to an object."""
    users = bpy.data.user_map(subset=[stage_object])[stage_object]
    markers = [marker for scene in stage_object.users_scene for marker in list_their_markers(scene)]
    return any(marker.camera == stage_object for marker in markers) or any(
        user.id_type in ("OBJECT", "CAMERA", "NODETREE", "MATERIAL") and get_role(user) is None for user in users
    )
