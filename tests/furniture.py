"""A scene full of somebody's work, and a way to tell whether any of it has changed."""

from itertools import islice

import bpy

from stratalife.scene.blender import compat
from stratalife.scene.blender.ownership import resolve_path

DATA = ("objects", "meshes", "cameras", "lights", "worlds", "materials", "node_groups", "actions", "collections")
# What Blender works out by itself, what follows the playhead or the selection, and what we are there to add to.
UNSTABLE = {
    *("rna_type", "users", "session_uid", "tag", "is_evaluated", "original", "preview", "depsgraph", "stratalife"),
    *("matrix_world", "matrix_local", "bound_box", "dimensions", "texspace_size", "texspace_location"),
    *("frame_current", "frame_subframe", "frame_float", "frame_current_final", "frame_path", "execution_time"),
    *("objects", "all_objects", "collection_objects", "uv_layer_clone", "uv_layer_stencil", "tool_settings"),
    *("select", "active", "is_active", "total_vert_sel", "is_dirty", "is_runtime_data", "storage_type"),
}


def furnish(scene):
    """Give the scene a camera, a lamp, a model, keys, a world, a compositor and settings of its user's own."""
    props = bpy.data.collections.new("Props")
    scene.collection.children.link(props)
    bpy.ops.mesh.primitive_uv_sphere_add(segments=24, ring_count=12, location=(4, 0, 0))
    model = bpy.context.object
    model.name = "Model"
    model.data.materials.append(bpy.data.materials.new("Paint"))
    model.vertex_groups.new(name="Top").add(range(60), 1, "REPLACE")
    model.modifiers.new("Bevel", "BEVEL").show_viewport = False
    # Where Blender's own startup lamp stands.
    bpy.ops.object.light_add(location=(4.076, 1.005, 5.904))
    bpy.context.object.data.energy = 333
    bpy.ops.object.camera_add(location=(0, -9, 2), rotation=(1.35, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 35
    scene.camera.data.dof.use_dof = True
    for frame in (1001, 1100):
        scene.camera.keyframe_insert("location", frame=frame)
    for each in list(scene.collection.objects):
        props.objects.link(each)
        scene.collection.objects.unlink(each)

    scene.world = bpy.data.worlds.new("Dusk")
    scene.world.color = (0.3, 0.1, 0.2)
    tree, output = add_compositor(scene)
    layers = tree.nodes.new("CompositorNodeRLayers")
    invert = tree.nodes.new("CompositorNodeInvert")
    tree.links.new(layers.outputs[0], invert.inputs["Color"])
    tree.links.new(invert.outputs[0], output)

    scene.frame_end = 1100
    scene.frame_start = 1001
    scene.frame_set(1040)
    scene.timeline_markers.new("Beat", frame=1020)
    scene.cursor.location = (0, 0, 1)
    scene.view_settings.view_transform = "Filmic"
    scene.view_settings.exposure = 0.7
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 2
    scene.cycles.use_denoising = False
    scene.render.use_compositing = False
    scene.render.fps = 25
    scene.render.resolution_x = 48
    scene.render.resolution_y = 32
    scene.render.dither_intensity = 0.4
    scene.render.filepath = "//shots/final_"
    scene.render.image_settings.file_format = "TIFF"


def list_data():
    return [data for name in DATA for data in getattr(bpy.data, name) if not data.name.startswith("Stratalife")]


def take_snapshot(scene, data_blocks):
    """Return every property that can be reached from the scene and the data-blocks, by its path."""
    values = {}
    for name, root in [
        ("scene", scene),
        *((f"{data.id_type} {index}", data) for index, data in enumerate(data_blocks)),
    ]:
        _read_struct(root, name, values, set())
    for each in data_blocks:
        if isinstance(each, bpy.types.Object):
            values[f"{each.name} is shown"] = each.name in scene.objects and each.visible_get()
    return values


def _read_struct(struct, path, values, visited):
    if struct in visited:
        return
    visited.add(struct)
    for definition in struct.bl_rna.properties:
        name = definition.identifier
        if name in UNSTABLE:
            continue
        value = getattr(struct, name)
        if definition.type == "COLLECTION":
            values[f"{path}.{name}"] = len(value)
            for index, item in enumerate(islice(value, 12)):
                _read_value(item, f"{path}.{name}[{index}]", values, visited)
        else:
            _read_value(value, f"{path}.{name}", values, visited)


def _read_value(value, path, values, visited):
    if isinstance(value, bpy.types.ID) and not value.is_embedded_data:
        values[path] = value.name
    elif isinstance(value, bpy.types.bpy_struct):
        _read_struct(value, path, values, visited)
    else:
        values[path] = repr(value[:] if isinstance(value, bpy.types.bpy_prop_array) else value)


def list_changes(before, after):
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def add_compositor(scene):
    """Give the scene a compositor tree of the user's, and return it with the socket for its final picture."""
    if compat.HAS_EFFECT_STACK:
        tree = compat.add_effect(scene, "Theirs")
    else:
        for path, value in compat.make_compositor_settings(scene).items():
            setattr(*resolve_path(scene, path), value)
        (tree,) = compat.list_compositors(scene)
    return tree, compat.ensure_final_input(tree)
