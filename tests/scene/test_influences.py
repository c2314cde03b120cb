import bpy
import numpy as np
import pytest

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.recipe.run import make_run
from stratalife.scene.editing.influences import compute_added
from stratalife.scene.editing.updates import follow_scene
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.influences.fingerprints import list_outdated
from stratalife.scene.nodes.builder.groups import ensure_node_group, set_outputs
from stratalife.scene.nodes.builder.sockets import node
from tests.objects import add_floor

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.thorough]


def add_board(**settings):
    values = {"world.size": "30x30", "start.kind": "empty", "run.rule": "B/S012345678", "run.generations": 10}
    values |= {"view.flat": True, "view.height": 0.01, "playback.speed": 6}
    return Figure(api.blender.create_figure(api.load_recipe("life-2d", values | settings)))


def add_ball(*keys, radius=0.2):
    bpy.ops.mesh.primitive_ico_sphere_add(radius=radius, subdivisions=3)
    ball = bpy.context.object
    for frame, ball.location in keys:
        ball.keyframe_insert("location", frame=frame)
    return ball


def locate_touched(figure, generation=0):
    bpy.context.view_layer.update()
    cells = make_run(figure.stored_recipe).influences.members[-1].list_cells(generation)
    return get_placement(figure).compute_world_positions(cells)


@pytest.mark.parametrize("preset", ["stratasphere", "life-2d", "life-3d", "torus"])
def test_an_object_touches_the_cells_inside_it_and_near_it(preset):
    figure = Figure(api.blender.create_figure(api.load_recipe(preset, {"run.generations": 3})))
    figure.object.location, figure.object.scale = (4, 0, 0), (2, 2, 2)
    bpy.context.view_layer.update()
    points = get_placement(figure).compute_world_positions(figure.world.spawn_cells)
    ball = add_ball(radius=0.6)
    ball.location = points[len(points) // 3]
    api.blender.add_influence(figure.object, ball, "kill", distance=0.2)
    gaps = np.linalg.norm(points - ball.location, axis=1)
    assert 0 < (gaps < 0.78).sum() <= len(locate_touched(figure)) <= (gaps < 0.8).sum()
    assert not np.isin(figure.read_history().alive(3), figure.world.spawn_cells[gaps < 0.78]).any()


@pytest.mark.versioned
def test_a_moving_seed_leaves_its_colour_and_may_then_be_deleted(scene):
    figure = add_board()
    ball = add_ball((1, (-0.7, 0, 0)), (41, (0.7, 0, 0)))
    scene.frame_set(17)
    api.blender.add_influence(figure.object, ball, "seed", density=1, color="#00ff00")
    assert scene.frame_current == 17
    assert [locate_touched(figure, each)[:, 0].mean() for each in (0, 10)] == pytest.approx([-0.7, 0.7], abs=0.05)
    assert np.unique(figure.read_span().traits.family, axis=0).tolist() == [[0, 1, 0]]

    alive = figure.read_history().alive(10)
    scene.collection.objects.unlink(ball)
    follow_scene(scene)
    assert (ball.users, list_outdated(figure)) == (0, [])
    assert len(api.simulate(figure.recipe).alive(10)) == len(alive) > 100


def test_a_touch_between_two_generations_counts():
    figure = add_board()
    api.blender.add_influence(figure.object, add_ball((5, (0, 0, 1)), (7, (0, 0, 0)), (9, (0, 0, 1))), "seed")
    assert [len(locate_touched(figure, each)) > 0 for each in (1, 2, 3)] == [False, True, False]


def move(ball):
    ball.location.x += 0.5


def move_parent(ball):
    ball.parent.location.x += 0.5


def move_vertices(ball):
    for vertex in ball.data.vertices:
        vertex.co.x += 0.5


def add_keys(ball):
    for frame, ball.location.x in [(1, 0.5), (41, 0.9)]:
        ball.keyframe_insert("location", frame=frame)


def add_strip(ball):
    add_keys(ball)
    animation = ball.animation_data
    animation.nla_tracks.new().strips.new("Strip", 1, animation.action)
    animation.action = None


def add_driver(ball):
    ball.driver_add("location", 0).driver.expression = "0.5"


def add_nodes(ball):
    def fill(tree):
        tree.interface.new_socket("Geometry", socket_type="NodeSocketGeometry")
        set_outputs({"Geometry": node("GeometryNodeTransform", node("NodeGroupInput"), Translation=(0.5, 0, 0))})

    ball.modifiers.new("Shift", "NODES").node_group = ensure_node_group("Shift", "GeometryNodeTree", fill)


def edit_strip(ball):
    ball.animation_data.nla_tracks[0].strips[0].use_reverse = True


def edit_driver(ball):
    ball.animation_data.drivers[0].driver.expression = "0.6"


def edit_nodes(ball):
    ball.modifiers[0].node_group.nodes["Transform Geometry"].inputs["Translation"].default_value.x = 0.6


@pytest.mark.parametrize(("add", "edit"), [(add_strip, edit_strip), (add_driver, edit_driver), (add_nodes, edit_nodes)])
def test_an_edit_of_whatever_moves_an_influence_is_noticed(scene, add, edit):
    figure = add_board()
    ball = add_ball()
    add(ball)
    api.blender.add_influence(figure.object, ball, "seed")
    scene.frame_set(20)
    assert list_outdated(figure) == []
    edit(ball)
    assert list_outdated(figure) == [ball.name]


def test_a_spread_that_is_held_up_still_covers_by_its_end_frame(scene):
    settings = {"playback.end_frame": 40, "playback.easing": "linear"}
    figure = Figure(api.blender.overgrow(add_floor(), [(0, 0, 0)], settings=settings, cells=1000))
    generations = figure.last_generation
    points = get_placement(figure).compute_world_positions(figure.world.spawn_cells)
    aside = tuple(points[points.sum(axis=1).argmax()])
    ball = add_ball((1, aside), (20, aside), (22, (0, 0, 50)), radius=np.ptp(points) * 0.6)
    api.blender.add_influence(figure.object, ball, "slow", density=1)
    assert figure.last_generation > generations
    assert len(np.unique(figure.read_history().cell)) == figure.world.cell_count
    assert (figure.playback.get_last_frame(scene), list_outdated(figure)) == (40, [])


@pytest.mark.parametrize("change", [move, move_parent, move_vertices, add_keys])
def test_a_change_is_noticed_and_a_render_updates_it(scene, tmp_path, change):
    figure = add_board()
    ball = add_ball()
    bpy.ops.object.empty_add()
    ball.parent = bpy.context.object
    api.blender.add_influence(figure.object, ball, "seed")
    scene.frame_set(20)
    assert list_outdated(figure) == []
    change(ball)
    assert list_outdated(figure) == [ball.name]

    api.blender.stage(figure.object)
    api.blender.adjust(figure.object, {"render.resolution": "16x16", "render.samples": 1})
    api.blender.render(tmp_path / "a.png")
    scene.frame_set(3)
    assert list_outdated(figure) == []
    assert locate_touched(figure)[:, 0].mean() == pytest.approx(0.5, abs=0.05)


def test_a_collection_touches_with_all_its_objects(scene):
    figure = add_board()
    collection = bpy.data.collections.new("Feet")
    scene.collection.children.link(collection)
    for x in (-0.6, 0.6):
        collection.objects.link(add_ball((1, (x, 0, 0))))
    api.blender.add_influence(figure.object, collection, "seed")
    assert np.sign(locate_touched(figure)[:, 0]).mean() == 0


def test_flat_text_is_stamped_on_the_near_side_only():
    bpy.ops.mesh.primitive_cylinder_add()
    figure = Figure(api.blender.overgrow(bpy.context.object, cells=4000))
    bpy.ops.object.text_add(location=(-0.8, -2, 0), rotation=(np.pi / 2, 0, 0))
    api.blender.add_influence(figure.object, bpy.context.object, "block")
    points = locate_touched(figure)
    assert len(points) > 30
    assert points[:, 1].max() < 0.1


@pytest.mark.parametrize("kind", ["group", "image"])
def test_a_vertex_group_or_an_image_keeps_a_label_clear(kind):
    floor = add_floor(cuts=20)
    figure = Figure(api.blender.overgrow(floor, [(-1, 0, 0)], cells=2000))
    if kind == "group":
        floor.vertex_groups.new(name="Label").add([v.index for v in floor.data.vertices if v.co.y > 0.49], 1, "ADD")
        api.blender.add_influence(figure.object, floor, "block", vertex_group="Label")
    else:
        image = bpy.data.images.new("Label", 1, 4)
        image.pixels[-4:] = [1] * 4
        api.blender.add_influence(figure.object, image, "block")
    assert figure.world.centres(figure.read_history().cell)[:, 1].max() == pytest.approx(0.5, abs=0.02)
    assert list_outdated(figure) == []


def test_a_blocked_start_and_an_influence_that_never_touches_are_said():
    figure = Figure(api.blender.overgrow(add_floor(), [(0, 0, 0)], cells=1000))
    ball = add_ball()
    with pytest.raises(StratalifeError, match="the start lies where an influence blocks"):
        api.blender.add_influence(figure.object, ball, "block")
    assert not figure.stored_recipe.run.influences
    ball.location.z = 3
    with pytest.warns(UserWarning, match="Icosphere never touches a cell"):
        api.blender.add_influence(figure.object, ball, "block")
    with pytest.raises(StratalifeError, match="seed, kill, block"):
        api.blender.add_influence(figure.object, ball, "burn")


def test_a_bake_that_is_given_up_changes_nothing(scene, monkeypatch):
    monkeypatch.setattr("stratalife.scene.influences.baking._SLICE_SECONDS", 0.002)
    figure = add_board()
    scene.frame_set(17)
    task = compute_added(figure, [add_ball((1, (0, 0, 0)), (41, (1, 0, 0)))], "seed")
    first, second = next(task), next(task)
    assert first.done < second.done < second.total
    assert (scene.frame_current, figure.inputs.modifier.show_viewport) == (17, True)
    assert not figure.stored_recipe.run.influences
