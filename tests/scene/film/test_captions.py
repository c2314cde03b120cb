from pathlib import Path

import bpy
import numpy as np
import pytest
from edits import remove_film
from scene.film.test_film import make_filmed_figure, project_to_screen
from scene.inspection import picture, vertices
from scene.nodes.test_looks import staged

from stratalife.recipe.schema.display_settings import CAPTION_PLACES
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.updates import follow_scene
from stratalife.scene.film.film import Film
from stratalife.scene.stage.render_settings import apply_render_settings
from stratalife.scene.stage.setup import remove_stage
from stratalife.scene.storage.inputs import TEXT_FADE

FONT = next(Path(bpy.utils.system_resource("DATAFILES", path="fonts")).glob("DejaVuSansMono*"))


def read_caption(figure, scene):
    """Return the captions' vertices in the picture, from 0 to 1."""
    return project_to_screen(scene, vertices(figure, "Caption")).reshape(-1, 3)[:, :2]


def draw_text(figure, scene, text):
    change_figure(figure, {"view.caption_text": text})
    return read_caption(figure, scene)


def test_fields_give_the_counts_and_all_else_is_text(make, scene):
    figure = staged(make, scene)
    census = figure.census()
    written = f"{census.generation} {census.alive} {census.lives} {census.on_line}"
    np.testing.assert_allclose(
        draw_text(figure, scene, "{generation} {alive} {lives} {on_line}"), draw_text(figure, scene, written)
    )
    odd = "{__import__('os')} %s {0} {"
    assert len(draw_text(figure, scene, odd)) == sum(len(draw_text(figure, scene, part)) for part in odd.split())
    assert figure.recipe.view.caption_text == "{"


@pytest.mark.parametrize("size", [(160, 90), (90, 160)])
def test_every_caption_is_in_its_place_within_title_safe(make, scene, size):
    apply_render_settings(scene, size)
    figure = staged(make, scene)
    scene.camera.data.shift_x = 0.2
    change_figure(figure, {"view.caption_backing": 0.5})
    for place, corner in CAPTION_PLACES.items():
        change_figure(figure, {"view.caption_place": place})
        drawn = draw_text(figure, scene, "Life")
        assert np.rint((drawn.mean(axis=0) - 0.5) * 2.4).tolist() == list(corner), place
    switches = {f"view.caption_{name}": True for name in ("generation", "counts", "legend", "chart")}
    change_figure(figure, switches)
    for text in ("A few words that wrap " * 6, "W" * 90):
        assert 0.44 < np.abs(draw_text(figure, scene, text) - 0.5).max() <= 0.45


def test_each_shot_shows_its_text_and_fades_it(make, scene):
    shots = [{"shot": "growth", "seconds": 2, "caption": text} for text in ("\u00e9t\u00e9", "", "Winter")]
    figure = make_filmed_figure(make, scene, shots, view_caption_text="Year")
    sizes = [scene.frame_set(frame) or len(read_caption(figure, scene)) for frame in (24, 72, 120)]
    assert [scene.frame_set(frame) or figure.inputs[TEXT_FADE] for frame in (1, 24, 49, 144)] == [0, 1, 0, 0]
    remove_film(Film(figure, scene))
    assert sizes == [len(draw_text(figure, scene, text)) for text in ("\u00e9t\u00e9", "Year", "Winter")]


def test_a_dive_names_the_generation_that_it_passes(make, scene):
    figure = make_filmed_figure(make, scene, [{"shot": "dive", "seconds": 1}], view_caption_text="{generation}")
    sizes = [scene.frame_set(frame) or len(read_caption(figure, scene)) for frame in (1, 24)]
    remove_film(Film(figure, scene))
    assert sizes == [len(draw_text(figure, scene, text)) for text in ("12", "0")]


def test_the_chart_follows_the_population(make, scene):
    figure = staged(make, scene, view_caption_chart=True)
    columns = read_caption(figure, scene)[:26].reshape(13, 2, 2)
    heights = columns[:, 1, 1] - columns[:, 0, 1]
    population = figure.read_history().counts[:, 0]
    np.testing.assert_allclose(heights / heights.max(), population / population.max(), atol=2e-3)


@pytest.mark.thorough
def test_a_font_is_one_figures_own_and_is_packed(make, scene):
    figure = staged(make, scene, view_caption_text="Life")
    other = make(view_caption_text="Life")
    plain = len(read_caption(figure, scene))
    group_count = len(bpy.data.node_groups)
    change_figure(figure, {"film.font": str(FONT)})
    assert len(read_caption(figure, scene)) != plain == len(read_caption(other, scene))
    assert any(font.packed_file for font in bpy.data.fonts)
    assert make().inputs.modifier.node_group == other.inputs.modifier.node_group
    with pytest.warns(UserWarning, match="Blender's own font"):
        change_figure(figure, {"film.font": "missing.ttf"})
    assert (len(read_caption(figure, scene)), len(bpy.data.node_groups) - group_count < 6) == (plain, True)


@pytest.mark.thorough
@pytest.mark.versioned
@pytest.mark.parametrize("focus", ["distance", "object"])
def test_a_caption_is_sharp_and_in_front_under_depth_of_field(make, scene, tmp_path, focus):
    settings = {"view_caption_text": "LIFE", "view_caption_place": "middle", "view_caption_size": 4}
    figure = staged(make, scene, **settings, view_caption_color="#00ff00", look_name="ink")

    def find_letters():
        red, green, _ = np.moveaxis(picture(scene, tmp_path / "caption.png", 96, 4), 2, 0)
        return (green > 0.9) & (red < 0.2)

    sharp = find_letters()
    lens = scene.camera.data.dof
    lens.use_dof = True
    lens.aperture_fstop = 0.2
    if focus == "object":
        lens.focus_object = figure.object
    else:
        lens.focus_distance = 20
    assert (find_letters() != sharp).sum() < 0.35 * sharp.sum() > 20


@pytest.mark.thorough
def test_the_background_takes_keys(make, scene, tmp_path):
    figure = staged(make, scene, view_halo=0)
    for frame, color in [(1, "#800000"), (11, "#000080")]:
        figure.inputs["look.background"] = color
        figure.object.keyframe_insert(figure.inputs.get_path("look.background"), frame=frame)
    follow_scene(scene)
    corners = [scene.frame_set(frame) or picture(scene, tmp_path / "keyed.png", 32, 1)[0, 0] for frame in (1, 11)]
    np.testing.assert_allclose(corners, [(0.5, 0, 0), (0, 0, 0.5)], atol=0.12)
    assert (remove_stage(scene), len(bpy.data.worlds)) == ([], 0)
