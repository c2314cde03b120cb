"""Scenes such as an artist has before Life is put on them: a tower, a lawn and a walking character."""

import math

import bmesh
import bpy
from bpy.types import Object
from mathutils import Vector

from stratalife.scene.blender import compat
from stratalife.scene.nodes.builder.maths import absolute, fraction, maximum, mix
from stratalife.scene.nodes.builder.shader import geometry_output, local_position
from stratalife.scene.nodes.builder.sockets import build_in, connect, node

STRIDE_FRAMES = 24
_JOINTS = {
    "hips": ((0, 0, 0.95), 0.16, None),
    "chest": ((0, 0, 1.32), 0.19, "hips"),
    "neck": ((0, 0, 1.52), 0.06, "chest"),
    "head": ((0, -0.01, 1.63), 0.13, "neck"),
    "crown": ((0, 0, 1.8), 0.12, "head"),
    "shoulder": ((0.24, 0, 1.41), 0.075, "chest"),
    "elbow": ((0.36, 0.02, 1.14), 0.058, "shoulder"),
    "hand": ((0.43, -0.02, 0.82), 0.05, "elbow"),
    "hip": ((0.11, 0, 0.8), 0.1, "hips"),
    "knee": ((0.125, -0.02, 0.48), 0.075, "hip"),
    "ankle": ((0.13, 0.02, 0.09), 0.055, "knee"),
    "toe": ((0.14, -0.2, 0.04), 0.05, "ankle"),
}
"""Each joint's position, its radius, and the joint that it hangs from. Those off the middle are mirrored."""
_SWINGS = {"knee": (0, 0.5, 0), "ankle": (0.5, 0.5, -1.6), "elbow": (0, -0.5, 0), "hand": (-0.5, -0.25, 0)}
"""For the bone that ends in a joint: its mean angle, its swing and its phase."""


def make_material(name: str, color: tuple[float, ...], **inputs: float) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    shader = next(each for each in compat.ensure_node_tree(material).nodes if each.type == "BSDF_PRINCIPLED")
    for socket, value in {"Base Color": color, **inputs}.items():
        connect(shader.inputs[socket], value)
    material.diffuse_color = (*color, 1)
    return material


def set_up_studio(
    eye: tuple[float, ...], aim: tuple[float, ...], sky: tuple[float, ...], sun: float, floor: tuple[float, ...]
) -> None:
    """Add a camera, a sky, a soft sun and a floor."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.view_settings.look = "AgX - Medium High Contrast"
    scene.world = bpy.data.worlds.new("Sky")
    connect(compat.ensure_node_tree(scene.world).nodes["Background"].inputs[0], sky)
    bpy.ops.object.light_add(type="SUN", rotation=(0.85, 0, -0.7))
    bpy.context.object.data.energy = sun
    bpy.context.object.data.angle = 0.25
    bpy.ops.object.camera_add(location=eye, rotation=(Vector(aim) - Vector(eye)).to_track_quat("-Z", "Y").to_euler())
    scene.camera = bpy.context.object
    bpy.ops.mesh.primitive_plane_add(size=400, location=(0, 0, -0.002))
    bpy.context.object.name = "Ground"
    bpy.context.object.data.materials.append(make_material("Ground", floor, Roughness=0.35))


def add_tower() -> Object:
    """Each face is a bay 1 wide. Its material has a node named Glass, which is 1 on a window."""
    set_up_studio((47, -62, 7), (0, 0, 20), (0.035, 0.055, 0.13), 0.5, (0.02, 0.02, 0.025))
    mesh = bmesh.new()
    bmesh.ops.create_cube(mesh, size=1)
    bmesh.ops.scale(mesh, vec=(20, 16, 40), verts=mesh.verts)
    bmesh.ops.translate(mesh, vec=(0, 0, 20), verts=mesh.verts)
    for axis, levels in enumerate([range(-9, 10), range(-7, 8), range(1, 40)]):
        normal = Vector([index == axis for index in range(3)])
        for level in levels:
            bmesh.ops.bisect_plane(mesh, geom=mesh.edges[:] + mesh.faces[:], plane_co=normal * level, plane_no=normal)
    tower = bpy.data.objects.new("Tower", bpy.data.meshes.new("Tower"))
    mesh.to_mesh(tower.data)
    bpy.context.collection.objects.link(tower)

    material = make_material("Facade", (0.3, 0.3, 0.3))
    with build_in(material.node_tree):
        normal = absolute(geometry_output("True Normal"))
        x, y, z = (absolute(fraction(local_position()) - 0.5) * (1 - normal)).xyz()
        glass = maximum(maximum(maximum(x, y), z * 1.25), normal.xyz()[2]) < 0.39
        glass.output.node.name = glass.output.node.label = "Glass"
        concrete = mix((0.2, 0.19, 0.18), (0.4, 0.39, 0.37), node("ShaderNodeTexNoise", local_position(), Scale=0.4))
        shader = material.node_tree.nodes["Principled BSDF"]
        connect(shader.inputs["Base Color"], mix(concrete, (0.01, 0.02, 0.035), glass))
        connect(shader.inputs["Roughness"], mix(0.8, 0.08, glass))
    tower.data.materials.append(material)
    return tower


def add_lawn() -> tuple[Object, Object]:
    """Return a bed of soil that is one face, and a hidden tuft of grass that is 1 high."""
    set_up_studio((4.1, -5.6, 4.2), (0, 0, -0.1), (0.5, 0.6, 0.75), 4, (0.42, 0.4, 0.37))
    bpy.ops.mesh.primitive_plane_add(size=4)
    soil = bpy.context.object
    soil.name = "Soil"
    material = make_material("Soil", (0.06, 0.035, 0.02), Roughness=0.9)
    with build_in(material.node_tree):
        grain = node("ShaderNodeTexNoise", local_position(), Scale=45, Detail=4)
        connect(
            material.node_tree.nodes["Principled BSDF"].inputs["Normal"],
            node("ShaderNodeBump", Height=grain, Distance=0.03),
        )
    soil.data.materials.append(material)

    vertices, faces = [], []
    for blade in range(45):
        out = Vector((math.cos(blade * 2.4), math.sin(blade * 2.4), 0))
        root, lean, height = 0.45 * math.sqrt(blade / 45), 0.15 + blade * 7 % 11 / 22, 0.6 + blade * 5 % 9 / 20
        for step in range(5):
            middle = out * (root + lean * (step / 4) ** 2) + Vector((0, 0, height * step / 4))
            vertices += [middle + Vector((-out.y, out.x, 0)) * side * (1 - step / 4.2) for side in (-0.05, 0.05)]
        faces += [[blade * 10 + 2 * step + corner for corner in (0, 1, 3, 2)] for step in range(4)]
    tuft = bpy.data.objects.new("Tuft", bpy.data.meshes.new("Tuft"))
    tuft.data.from_pydata(vertices, [], faces)
    tuft.data.materials.append(make_material("Grass", (0.12, 0.3, 0.02), Roughness=0.45))
    return soil, tuft


def add_walker() -> Object:
    """A character as it is often built: half a mesh, and the modifiers Mirror, Armature and Subdivision."""
    set_up_studio((2.1, -2.1, 1.25), (0, 0, 0.88), (0.05, 0.06, 0.09), 3.5, (0.1, 0.11, 0.13))
    joints = dict(_JOINTS)
    for name, ((x, y, z), radius, parent) in _JOINTS.items():
        if x:
            joints[f"{name}.R"] = (-x, y, z), radius, f"{parent}.R" if _JOINTS[parent][0][0] else parent
    joints = {
        _name_side(name, joints): (place, radius, parent and _name_side(parent, joints))
        for name, (place, radius, parent) in joints.items()
    }
    body = _add_body(joints)
    rig = _add_rig(joints)
    body.select_set(True)
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")

    half = bmesh.new()
    half.from_mesh(body.data)
    bmesh.ops.bisect_plane(
        half, geom=half.verts[:] + half.edges[:] + half.faces[:], dist=0.002, plane_no=(1, 0, 0), clear_inner=True
    )
    half.to_mesh(body.data)
    body.modifiers.new("Mirror", "MIRROR").merge_threshold = 0.005
    body.modifiers.move(1, 0)
    body.modifiers.new("Subdivision", "SUBSURF")
    body.data.materials.append(make_material("Suit", (0.012, 0.02, 0.05), Roughness=0.3))

    for bone in rig.pose.bones:
        joint, _, side = bone.name.partition(".")
        mean, swing, phase = _SWINGS.get(joint, (0, 0, 0))
        bone.rotation_mode = "XYZ"
        for frame in range(1, 4 * STRIDE_FRAMES + 2, 2):
            bone.rotation_euler.x = mean + swing * math.sin(
                math.tau * (frame - 1) / STRIDE_FRAMES + phase + math.pi * (side == "R")
            )
            bone.keyframe_insert("rotation_euler", index=0, frame=frame)
    for frame in range(1, 4 * STRIDE_FRAMES + 2, 2):
        rig.location.z = -0.1 * math.sin(math.tau * (frame - 1) / STRIDE_FRAMES) ** 2
        rig.keyframe_insert("location", index=2, frame=frame)
    bpy.context.scene.render.use_motion_blur = True
    return body


def _name_side(name: str, joints: dict) -> str:
    return f"{name}.L" if joints[name][0][0] > 0 else name


def _add_body(joints: dict) -> Object:
    names = list(joints)
    body = bpy.data.objects.new("Walker", bpy.data.meshes.new("Walker"))
    edges = [(names.index(name), names.index(parent)) for name, (_, _, parent) in joints.items() if parent]
    body.data.from_pydata([place for place, _, _ in joints.values()], edges, [])
    bpy.context.collection.objects.link(body)
    body.modifiers.new("Skin", "SKIN")
    body.modifiers.new("Round", "SUBSURF")
    for vertex, (_, radius, _) in zip(body.data.skin_vertices[0].data, joints.values(), strict=True):
        vertex.radius = radius, radius * 0.85
    body.data = bpy.data.meshes.new_from_object(body.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    body.modifiers.clear()
    body.data.shade_smooth()
    return body


def _add_rig(joints: dict) -> Object:
    bpy.ops.object.add(type="ARMATURE", enter_editmode=True)
    rig = bpy.context.object
    for name, (place, _, parent) in joints.items():
        if parent:
            bone = rig.data.edit_bones.new(name)
            bone.head, bone.tail = joints[parent][0], place
            bone.parent = rig.data.edit_bones.get(parent)
            bone.align_roll((0, 1, 0))
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig
