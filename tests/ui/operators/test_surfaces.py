import bpy
import numpy as np
import pytest
from furniture import furnish, list_changes, list_data, take_snapshot
from mathutils import Matrix, Vector
from objects import add_torus
from scene.inspection import difference, origins, parts, picture

from stratalife import api
from stratalife.formats.png import encode_png
from stratalife.scene.editing.binding import explain_lost_binding
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.lineage.picker import pick_record
from stratalife.scene.nodes.builder.groups import set_outputs
from stratalife.scene.nodes.builder.sockets import build_in, node
from stratalife.tasks import run_task
from stratalife.ui.properties.draft import Draft

ops = bpy.ops.stratalife


def grow(**options):
    assert ops.life_on_selected(**options) == {"FINISHED"}
    return Figure(bpy.context.object)


def list_tiles(figure):
    """Return where the living tiles are drawn, in world space."""
    marker = bpy.data.materials.get("Marker") or bpy.data.materials.new("Marker")
    change_figure(figure, {"look.cell_material": marker.name})
    return origins(figure, marker.name)


def list_face_centres(source, faces):
    mesh = source.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([source.matrix_world @ mesh.polygons[face].center for face in faces])


def measure_gap(found, expected):
    assert len(found) == len(expected) > 0
    return np.linalg.norm(found[:, None] - expected, axis=2).min(axis=0).max()


def count_data():
    return {name: len(getattr(bpy.data, name)) for name in ("objects", "meshes", "collections")}


def test_the_figure_takes_the_place_of_its_source_which_may_then_go(scene):
    parent = bpy.data.objects.new("Parent", None)
    parent.location = (5, 0, 0)
    scene.collection.objects.link(parent)
    source = add_torus(location=(1, 2, 3), rotation=(0.4, 0, 1))
    source.data.transform(Matrix.Translation((3, 0, 1)))
    source.scale = (2, 1, 1.5)
    source.parent = parent
    bpy.context.view_layer.update()

    figure = grow()
    assert (figure.object.name, figure.object.parent, figure.world.cell_count) == ("Life on Torus", parent, 48 * 24)
    assert source.hide_get()
    assert source.hide_render
    expected = list_face_centres(source, figure.read_history().alive(0))
    bpy.data.batch_remove([source, source.data])
    ops.rebuild()
    assert measure_gap(list_tiles(figure), expected) < 0.03

    ops.save_preset(name="Mine")
    assert api.simulate(api.load_recipe("Mine")).census(30) == figure.read_history().census(30)


def test_modifiers_count_and_selected_objects_are_joined():
    other = add_torus(location=(4, 0, 0))
    source = add_torus()
    source.modifiers.new("Finer", "SUBSURF").levels = 1
    other.select_set(True)
    figure = grow()
    assert figure.world.cell_count == 5 * 48 * 24
    assert other.hide_render
    assert list_tiles(figure)[:, 0].max() > 5


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["monkey", "text", "curve", "metaball"])
def test_what_does_not_suit_life_is_remeshed_and_lives(kind):
    if kind == "monkey":
        bpy.ops.mesh.primitive_monkey_add()
    elif kind == "text":
        bpy.ops.object.text_add()
    elif kind == "curve":
        bpy.ops.curve.primitive_bezier_circle_add()
        bpy.context.object.data.bevel_depth = 0.3
    else:
        bpy.ops.object.metaball_add()
        bpy.ops.object.metaball_add(location=(2, 0, 0))
    sources = list(bpy.context.scene.objects)
    figure = grow(cells=2000)
    assert 1400 < figure.world.cell_count < 2800
    assert (figure.world.faces.sizes == 4).all()
    assert len(figure.read_history().alive(figure.last_generation)) > 40
    assert all(source.hide_render for source in sources)
    assert not [mesh for mesh in bpy.data.meshes if "Scratch" in mesh.name]


def test_a_coarse_mesh_that_is_kept_gets_a_warning():
    bpy.ops.mesh.primitive_cube_add()
    with pytest.warns(UserWarning, match="on these 6 faces, Life came to a stop"):
        api.blender.surface_from(api.load_recipe("torus"), bpy.context.object)


@pytest.mark.parametrize(
    ("points", "faces", "message"),
    [
        ([(0, 0, 0), (1, 0, 0)], [], "no faces"),
        ([(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 1, 2)], "no area"),
        ([(0, 0, 0), (1, 0, 0), (0, float("nan"), 0)], [(0, 1, 2)], "not numbers"),
    ],
)
def test_a_bad_mesh_is_refused_with_nothing_changed(scene, points, faces, message):
    source = add_torus()
    source.data.clear_geometry()
    source.data.from_pydata(points, [], faces)
    before = count_data()
    with pytest.raises(RuntimeError, match=f"Torus: .*{message}"):
        ops.life_on_selected(faces="KEEP")
    assert count_data() == before
    assert not source.hide_get()


def test_it_follows_shape_keys_an_armature_and_the_objects_keys(scene):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    source = add_torus()
    source.shape_key_add()
    stretch = source.shape_key_add()
    stretch.value = 0
    for point in stretch.data:
        point.co.z *= 2
    source.vertex_groups.new(name="Bone").add([each.index for each in source.data.vertices if each.co.x > 0], 1, "ADD")
    source.modifiers.new("Rig", "ARMATURE").object = rig
    figure = grow()
    show_generation(figure, 5)
    at_rest = list_tiles(figure)

    stretch.value = 1
    rig.pose.bones[0].location = (0.1, 0.5, 0)
    source.location = (0, 3, 0)
    bpy.context.view_layer.update()
    alive = figure.read_history().alive(5)
    expected = list_face_centres(source, alive)
    assert measure_gap(at_rest, expected) > 1
    assert measure_gap(list_tiles(figure), expected) < 0.03
    assert measure_gap(get_placement(figure).compute_world_positions(alive), expected) < 0.03
    links = np.concatenate([part.vertices for name, each in parts(figure).items() if "Links" in name for part in each])
    assert links[:, 1].min() > 1.4

    top = expected[:, 2].argmax()
    hit = pick_record([figure], Vector(expected[top]) + Vector((0, 0, 5)), Vector((0, 0, -1)))
    assert hit.cell == alive[top]


@pytest.mark.parametrize("faces", ["KEEP", pytest.param("REMESH", marks=pytest.mark.thorough)])
def test_it_starts_in_a_vertex_group(faces):
    source = add_torus()
    source.vertex_groups.new(name="East").add([each.index for each in source.data.vertices if each.co.x > 0], 1, "ADD")
    source.vertex_groups.new(name="West").add([each.index for each in source.data.vertices if each.co.x < 0], 1, "ADD")
    figure = grow(faces=faces, cells=1200, vertex_group="East")
    assert 100 < figure.census().alive < 300
    assert list_tiles(figure)[:, 0].min() > -0.25
    ops.start_from_vertex_group(source="Torus", vertex_group="West")
    assert list_tiles(figure)[:, 0].max() < 0.25


def test_a_picture_lies_on_through_the_uv_map(tmp_path):
    source = add_torus(generate_uvs=True)
    uvs = np.array([loop.vector for loop in source.data.uv_layers.active.uv]).reshape(-1, 4, 2).mean(axis=1)
    pixels = np.zeros((96, 96, 3))
    pixels[:48, :24] = 1
    (tmp_path / "corner.png").write_bytes(encode_png(pixels))
    figure = grow()
    ops.start_from_picture(filepath=str(tmp_path / "corner.png"))
    expected = np.flatnonzero((uvs[:, 0] < 0.25) & (uvs[:, 1] > 0.5))
    assert figure.read_history().alive(0).tolist() == expected.tolist()


def test_another_shape_brings_its_size_and_rule_and_drops_cells_that_were_chosen():
    ops.new_surface()
    figure = Figure(bpy.context.object)
    change_figure(figure, data=run_task(compute_figure_data(api.start_from_pixels(figure.recipe, np.eye(9)))))
    ops.draw(cells="[7]")
    figure.object.stratalife.world_shape = "hexsphere"
    ops.restart()
    preset = api.load_recipe("hexsphere")
    assert figure.world.cell_count == api.simulate(preset).census().cells
    assert (figure.recipe.start.kind, figure.recipe.run.changes) == ("random", ())
    assert Draft(figure).rule.states == 6
    assert len([each for each in bpy.data.objects if "Skin" in each.name]) == 1


def test_a_lost_skin_or_modifier_is_rebuilt():
    add_torus()
    figure = grow()
    before = list_tiles(figure)
    bpy.data.objects.remove(bpy.data.objects["Stratalife Skin"])
    with pytest.raises(RuntimeError, match="Press Rebuild"):
        ops.step()
    figure.object.modifiers.clear()
    ops.rebuild()
    assert measure_gap(list_tiles(figure), before) < 1e-5


@pytest.mark.thorough
def test_a_following_figure_is_appended_and_renders_as_it_was(scene, tmp_path):
    source = add_torus()
    source.shape_key_add()
    stretch = source.shape_key_add()
    stretch.value = 0
    for point in stretch.data:
        point.co.z *= 2
    figure = grow()
    show_generation(figure, 20)
    at_rest = picture(scene, tmp_path / "a.png", 48, 2)
    stretch.value = 1
    assert difference(picture(scene, tmp_path / "a.png", 48, 2), at_rest, 4) > 0.1

    before = list_tiles(figure)
    frame = scene.frame_current
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{tmp_path}/a.blend/Object/", filename="Life on Torus")
    figure = Figure(bpy.data.objects["Life on Torus"])
    bpy.context.scene.frame_set(frame)
    figure.check()
    assert measure_gap(list_tiles(figure), before) < 1e-4


def add_scatter(shape, count):
    """Add a line of vertices whose nodes put an instance of an object on each."""
    mesh = bpy.data.meshes.new("Scatter")
    mesh.from_pydata([(4 * at, 0, 0) for at in range(count)], [], [])
    scatter = bpy.data.objects.new("Scatter", mesh)
    tree = scatter.modifiers.new("Nodes", "NODES").node_group = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", socket_type="NodeSocketGeometry")
    with build_in(tree):
        instance = node("GeometryNodeObjectInfo", shape)["Geometry"]
        set_outputs({"Geometry": node("GeometryNodeInstanceOnPoints", node("NodeGroupInput"), Instance=instance)})
    return scatter


def add_collection_instance(shape, count):
    collection = bpy.data.collections.new("Kit")
    for at in range(count):
        member = shape.copy()
        member.location.x = 4 * at
        collection.objects.link(member)
    instance = bpy.data.objects.new("Kit", None)
    instance.instance_type = "COLLECTION"
    instance.instance_collection = collection
    return instance


@pytest.mark.parametrize("add_instances", [add_scatter, add_collection_instance])
def test_instances_count(scene, add_instances):
    shape = add_torus()
    shape.select_set(False)
    source = add_instances(shape, 3)
    scene.collection.objects.link(source)
    source.location.z = 5
    source.select_set(True)
    bpy.context.view_layer.objects.active = source
    bpy.context.view_layer.update()
    figure = grow()
    assert (figure.world.cell_count, source.hide_render, shape.hide_render) == (3 * 48 * 24, True, False)
    tiles = list_tiles(figure)
    np.testing.assert_allclose([tiles.min(axis=0), tiles.max(axis=0)], [(-1.4, -1.4, 4.5), (9.4, 1.4, 5.5)], atol=0.3)


def test_a_mirrored_object_among_several_keeps_its_outside():
    mirrored = add_torus(location=(4, 0, 0))
    mirrored.scale.x = -1
    add_torus()
    mirrored.select_set(True)
    faces = grow().world.faces
    assert (faces.normals[faces.centres[:, 2] > 0.4, 2] > 0.8).all()


def test_doubled_and_flat_faces_are_left_out_and_the_rest_still_follow():
    source = add_torus()
    points = [each.co[:] for each in source.data.vertices]
    faces = [each.vertices[:] for each in source.data.polygons]
    doubles = [[len(points) + vertex for vertex in reversed(face)] for face in faces]
    source.data.clear_geometry()
    source.data.from_pydata(points * 2, [], [(0, 1, len(points)), *faces, *doubles])
    source.shape_key_add()
    stretch = source.shape_key_add()
    stretch.value = 0
    for point in stretch.data:
        point.co.z *= 2
    figure = grow()
    show_generation(figure, 5)
    assert (figure.world.cell_count, figure.world.max_neighbours, explain_lost_binding(figure)) == (48 * 24, 8, None)
    stretch.value = 1
    alive = figure.read_history().alive(5)
    expected = list_face_centres(source, alive + 1)
    assert measure_gap(list_tiles(figure), expected) < 0.03
    assert measure_gap(get_placement(figure).compute_world_positions(alive), expected) < 0.03


def test_irregular_triangles_on_which_life_lasts_get_no_warning(recwarn):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6)
    bpy.context.object.modifiers.new("Fewer", "DECIMATE").ratio = 0.2
    life = api.simulate(api.blender.surface_from(api.load_recipe("torus", {"run.spontaneous": 0}), bpy.context.object))
    assert (life.census().alive > 200, list(recwarn)) == (True, [])


@pytest.mark.parametrize("scale", [(0.2, 3, 0.2), (0.05, 1, 1), (3, 0.2, 0.2), (1, 1, 0.05)])
def test_the_camera_does_not_see_a_long_or_flat_model_end_on(scene, scale):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, scale=scale)
    api.blender.stage(grow(faces="KEEP").object, "camera")
    sight = np.abs(scene.camera.rotation_euler.to_matrix().col[2])
    assert sight[np.argmax(scale)] < 0.65 if max(scale) > 1 else sight[np.argmin(scale)] > 0.7


def test_a_picture_lies_on_one_udim_tile_of_the_map_that_renders():
    source = add_torus(generate_uvs=True)
    is_east = np.array([face.center.x > 0 for face in source.data.polygons])
    for loop, shift in zip(source.data.uv_layers[0].uv, np.repeat(is_east, 4), strict=True):
        loop.vector.x += float(shift)
    lightmap = source.data.uv_layers.active = source.data.uv_layers.new(name="Lightmap")
    lightmap.uv.foreach_set("vector", np.zeros(2 * len(source.data.loops)))
    recipe = api.blender.surface_from(api.load_recipe("torus", {"run.generations": 0}), source)

    def list_cells(values):
        return api.simulate(api.start_from_pixels(recipe.updated(values), np.ones((8, 8)))).alive()

    assert list_cells({}) == np.flatnonzero(~is_east).tolist()
    assert list_cells({"start.tile": 1002}) == np.flatnonzero(is_east).tolist()
    assert len(list_cells({"start.tile": 0})) == len(is_east)
    with pytest.raises(api.StratalifeError, match=r"no UDIM tile 1003\. It has 1001, 1002"):
        list_cells({"start.tile": 1003})


@pytest.mark.parametrize("is_revealed", [False, True])
def test_a_kept_object_is_as_it_was_once_its_figure_is_deleted(scene, is_revealed):
    furnish(scene)
    source = add_torus()
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    figure = grow(keep_object=True)
    assert (source.visible_get(), source.hide_render, figure.object.parent) == (True, False, source)
    assert set(parts(figure)) == {"Face Tiles"}
    if is_revealed:
        ops.reveal_material()
        assert [each.name for each in source.modifiers] == ["Stratalife Mask"]
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    assert list_changes(before, take_snapshot(scene, theirs)) == set()
    assert "stratalife" not in " ".join(source.keys())


def test_a_kept_startup_cube_is_not_hidden():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    grow(keep_object=True, faces="KEEP")
    assert bpy.data.objects["Cube"].visible_get()
