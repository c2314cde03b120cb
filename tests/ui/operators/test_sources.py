import bpy
import numpy as np
import pytest
from PIL import Image

from stratalife import api
from stratalife.api import blender
from stratalife.errors import StratalifeError
from stratalife.recipe.presets.user_presets import format_preset
from stratalife.recipe.schema.toml import read_recipe
from stratalife.scene.figure.figure import Figure

pytestmark = pytest.mark.thorough

ops = bpy.ops.stratalife


def get_start_cells(recipe):
    return set(api.simulate(read_recipe(format_preset("", recipe)).updated({"run.generations": 0})).alive())


def save_picture(path, pixels):
    Image.fromarray(np.array(pixels, np.uint8)).save(path)
    return str(path)


@pytest.mark.parametrize("size", ["5x3", "6x4", "9x5"])
def test_a_small_picture_gives_a_cell_for_each_pixel_the_right_way_up(size):
    pixels = np.array([[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [0, 0, 0, 0, 1]])
    plane = api.load_recipe("life-2d", {"world.size": size})
    assert get_start_cells(api.start_from_pixels(plane, pixels)) == {(-2, -1), (-2, 0), (-1, 0), (2, 1)}
    assert len(get_start_cells(api.start_from_pixels(plane, pixels, invert=True))) == 11


def test_a_map_wraps_the_sphere_and_outlasts_its_file_and_a_new_size(scene, tmp_path):
    pixels = np.zeros((90, 180))
    pixels[:45, 90:] = 200
    ops.new_sphere()
    ops.start_from_picture(filepath=save_picture(tmp_path / "map.jpg", pixels))
    (tmp_path / "map.jpg").unlink()
    figure = Figure(bpy.context.object)
    for side in (18, 30):
        figure.object.stratalife.cells_along = side
        ops.restart()
        x, _, z = figure.world.centres(figure.world.spawn_cells).T
        assert figure.read_history().alive(0).tolist() == np.flatnonzero((x > 0) & (z > 0)).tolist()
    figure.object.stratalife.start_fill = 0.5
    ops.restart()
    assert figure.census().alive == pytest.approx(5400 / 8, rel=0.15)


def test_the_threshold_picks_by_brightness_and_a_cut_out_by_its_opacity(scene, tmp_path):
    plane = api.load_recipe("life-2d", {"world.size": "4x1"})
    grey = save_picture(tmp_path / "grey.png", [[0, 90, 170, 255]])
    assert [
        len(get_start_cells(blender.start_from_picture(plane, grey, threshold))) for threshold in (0.2, 0.5, 0.9)
    ] == [3, 2, 1]
    logo = save_picture(tmp_path / "logo.png", [[(0, 0, 0, 255), *[(255, 255, 255, 0)] * 3]])
    assert get_start_cells(blender.start_from_picture(plane, logo)) == {(-2, 0)}


@pytest.mark.parametrize("preset", ["stratasphere", "life-2d", "life-3d"])
def test_text_reads_the_right_way_round_from_the_front(scene, preset):
    figure = Figure(
        blender.create_figure(blender.start_from_text(api.load_recipe(preset, {"run.generations": 0}), "L"))
    )
    x, y, z = figure.world.centres(figure.read_history().alive(0)).T
    up = y if preset == "life-2d" else z
    across = x - (x.min() + x.max()) / 2
    high = up - (up.min() + up.max()) / 2
    assert (across.mean() < 0, high.mean() < 0, ((across > 0) & (high > 0)).any()) == (True, True, False)
    assert preset != "stratasphere" or y.max() < 0
    assert figure.stored_recipe.run.rule == api.load_recipe(preset).run.rule


def test_a_mesh_fills_a_volume_even_if_its_parts_overlap(scene):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=64, ring_count=32, location=(4, 5, 6), radius=3)
    ball = bpy.context.object
    volume = api.load_recipe("life-3d", {"world.size": 40})
    cells = np.array(list(get_start_cells(blender.start_from_mesh(volume, ball))))
    assert len(cells) == pytest.approx(4 / 3 * np.pi * 14**3, rel=0.02)
    assert np.linalg.norm(cells + 0.5, axis=1).max() < 14
    ball.modifiers.new("Two", "ARRAY").relative_offset_displace = (0.3, 0, 0)
    assert (0, 0, 0) in get_start_cells(blender.start_from_mesh(volume, ball))
    ops.new_volume()
    ops.start_from_mesh(source=ball.name, invert=True)
    assert Figure(bpy.context.object).census().alive > 100_000


def test_what_cannot_be_a_start_is_told_what_to_change(scene, tmp_path):
    (tmp_path / "broken.png").write_text("not a picture")
    bpy.ops.mesh.primitive_monkey_add()
    monkey = bpy.context.object
    plane = api.load_recipe("life-2d")
    volume = api.load_recipe("life-3d")
    bpy.ops.mesh.primitive_cube_add(scale=(1, 1, 0.001))
    sheet = bpy.context.object
    counts = (len(bpy.data.images), len(bpy.data.objects))
    for start, message in [
        (lambda: blender.start_from_picture(plane, tmp_path / "broken.png"), "Save it as PNG"),
        (lambda: blender.start_from_picture(plane, tmp_path / "none.png"), "no such file"),
        (
            lambda: blender.start_from_picture(plane, save_picture(tmp_path / "dark.png", [[9, 40]])),
            "Move the threshold",
        ),
        (lambda: blender.start_from_text(plane, "  "), "no letters"),
        (lambda: blender.start_from_text(plane, "A", tmp_path / "broken.png"), "font"),
        (lambda: blender.start_from_mesh(volume, monkey), "Close its holes"),
        (lambda: blender.start_from_mesh(volume, sheet), "Thicken it"),
        (lambda: blender.start_from_mesh(plane, sheet), "Press 3D"),
        (lambda: api.start_from_pixels(plane, np.zeros(3)), "rows of grey"),
    ]:
        with pytest.raises(StratalifeError, match=message):
            start()
    assert (len(bpy.data.images), len(bpy.data.objects)) == counts


def test_founders_take_a_pictures_colours(scene, tmp_path):
    ops.new_plane()
    ops.color_from_picture(
        filepath=save_picture(tmp_path / "flag.png", np.repeat([[(255, 0, 0), (0, 0, 255)]], 100, axis=1))
    )
    figure = Figure(bpy.context.object)
    arrays = api.simulate(read_recipe(format_preset("", figure.recipe))).arrays()
    first = arrays["generation"] == 0
    assert (arrays["family"][first, 0] > 0.9).tolist() == (arrays["coordinates"][first, 0] < 0).tolist()
    assert figure.object.data.attributes["family"].data[-1].color[:3] == tuple(arrays["family"][-1])


def measure_start(figure):
    """Return the lowest and the highest coordinates of the first cells."""
    cells = np.array(blender.life_of(figure.object).alive(0))
    return cells.min(axis=0), cells.max(axis=0)


def test_text_has_a_size_a_position_and_lines_and_is_set_again_on_a_new_board(scene):
    ops.new_plane()
    figure = Figure(bpy.context.object)
    figure.object.stratalife.run_generations = 1
    ops.start_from_text(text="HI", line_2="HI", scale=0.5, x=0.4, y=0.4, fill=0.9)
    low, high = measure_start(figure)
    assert ((low + high) / 2, (high - low).max()) == (pytest.approx([9.5, -10.5], abs=1), pytest.approx(22, abs=1))
    figure.object.stratalife.width = figure.object.stratalife.depth = 100
    ops.restart()
    np.testing.assert_allclose(measure_start(figure), (2 * low, 2 * high), atol=2)
    assert (figure.recipe.start.text, figure.recipe.start.fill) == ("HI\nHI", 0.9)


def test_a_recipe_whose_text_was_edited_gets_new_letters_in_blender_and_an_error_without(scene):
    recipe = api.load_recipe("title", {"start.text": "I", "run.generations": 0})
    with pytest.raises(StratalifeError, match="only Blender draws letters"):
        api.simulate(recipe)
    low, high = measure_start(Figure(blender.create_figure(recipe)))
    assert (high - low)[0] < (high - low)[1] / 3


def test_letters_with_too_few_cells_get_advice(scene):
    globe = api.load_recipe()
    blender.start_from_text(globe, "LIFE")
    with pytest.warns(UserWarning, match="hard to read.*times as wide"):
        blender.start_from_text(globe, "STRATALIFE")
    with pytest.raises(StratalifeError, match="fewer letters"):
        blender.start_from_text(globe, "ABC" * 300)


@pytest.mark.parametrize("size", [50, 160])
def test_a_logos_colours_lie_on_its_cells(size):
    logo = np.zeros((300, 400, 4))
    logo[100:200, 80:140] = (1, 0, 0, 1)
    logo[100:200, 140:320] = (0, 0, 1, 1)
    board = api.load_recipe("life-2d", {"world.size": size, "run.generations": 0, "start.scale": 0.9, "start.x": 0.1})
    arrays = api.simulate(api.color_from_pixels(api.start_from_pixels(board, logo), logo)).arrays()
    x = arrays["coordinates"][:, 0]
    share = (x - x.min() + 0.5) / (np.ptp(x) + 1)
    assert (arrays["family"][share < 0.21] == (1, 0, 0)).all()
    assert (arrays["family"][share > 0.29] == (0, 0, 1)).all()


def test_blenders_own_frame_rate_retimes_a_film(scene):
    ops.new_plane()
    ops.add_shot(shot="growth")
    scene.render.fps = 60
    bpy.context.view_layer.update()
    assert scene.frame_end == 8 * 60
