"""Text is what was typed."""

import shutil
import string
import unicodedata
from pathlib import Path

import bpy
import numpy as np
import pytest
from edits import key_film
from PIL import Image, ImageDraw, ImageFont
from shared import get_installed_font

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.formats.outlines import embolden, fill_outlines
from stratalife.scene.blender import compat
from stratalife.scene.film.film import Film
from stratalife.scene.nodes.builder.sockets import node
from stratalife.scene.nodes.groups.text import filled_letters
from stratalife.scene.nodes.temporary import add_node_object, evaluate
from stratalife.scene.sources import text as text_module
from stratalife.scene.sources.glyphs import load_font, read_outlines
from stratalife.scene.sources.text import rasterize_text

LATIN = string.ascii_letters + string.digits
GREEK = "".join(chr(code) for code in [*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)] if code != 0x3A2)
CYRILLIC = "".join(map(chr, range(0x410, 0x450)))
CHINESE = "生命游戏龍國愛鬱"
FONTS = {
    "DejaVuSans-Bold.ttf": LATIN + GREEK + CYRILLIC,
    "LiberationSerif-Italic.ttf": LATIN,
    "Cantarell-Regular.otf": LATIN,
    # Its outlines overlap, as those of most variable fonts do.
    "Inter.var.ttf": LATIN + GREEK + CYRILLIC,
    "wqy-microhei.ttc": CHINESE,
}


def measure_likeness(letter, font, reference_font):
    """Return the share of a letter's ink that is also within a hundredth of its size in Pillow's, and the reverse."""
    ours = Image.fromarray(rasterize_text(letter, font))
    theirs = Image.new("L", (900, 900))
    ImageDraw.Draw(theirs).text((200, 100), letter, 255, reference_font)
    theirs = theirs.point(lambda value: 255 * (value > 127))
    ours = np.array(ours.crop(ours.getbbox()))
    theirs = np.array(theirs.crop(theirs.getbbox()).resize(ours.shape[::-1], Image.Resampling.BILINEAR)) > 127
    return min((embolden(one, 2.5) & other).sum() / other.sum() for one, other in [(ours, theirs), (theirs, ours)])


@pytest.fixture
def plain_letters(monkeypatch):
    monkeypatch.setattr(text_module, "BOLDNESS", 0)
    monkeypatch.setattr(text_module, "MAX_LETTERS_SIDE", 256)


@pytest.mark.parametrize("name", FONTS)
def test_every_letter_is_as_pillow_draws_it(plain_letters, name):
    path = get_installed_font(name)
    reference = ImageFont.truetype(path, 500)
    assert [letter for letter in FONTS[name] if measure_likeness(letter, str(path), reference) < 0.995] == []


@pytest.mark.thorough
def test_the_letters_that_blender_s_own_font_borrows_are_as_pillow_draws_them(plain_letters):
    reference = ImageFont.truetype(Path(bpy.utils.system_resource("DATAFILES", path="fonts"), "Inter.woff2"), 500)
    assert [letter for letter in CYRILLIC if measure_likeness(letter, "", reference) < 0.995] == []


@pytest.mark.parametrize("letter", "MWNB8g")
def test_a_bold_letter_is_the_plain_one_with_a_thin_border(letter, monkeypatch):
    bold = rasterize_text(letter)
    monkeypatch.setattr(text_module, "BOLDNESS", 0)
    plain = Image.fromarray(rasterize_text(letter)).resize((bold.shape[1] - 34, bold.shape[0] - 34))
    plain = np.pad(np.array(plain), 17)
    assert (plain & ~bold).sum() < 0.001 * plain.sum()
    assert not (bold & ~embolden(plain, 24)).any()
    assert bold.sum() > 1.15 * plain.sum()


def test_an_accent_may_be_typed_apart_from_its_letter():
    text = "Crème brûlée, Việt Nam, 한글"
    np.testing.assert_array_equal(rasterize_text(unicodedata.normalize("NFD", text) + "\u200b"), rasterize_text(text))


@pytest.mark.parametrize(
    ("text", "font", "cause"),
    [
        ("שלום", "", "Hebrew is written from right to left.*image"),
        ("Life حياة", "", "Arabic is written from right to left.*image"),
        ("जीवन", "", "Devanagari Vowel Sign Ii joins.*image"),
        ("q\u0301", "", "Combining Acute Accent joins.*image"),
        ("\U0001f1eb\U0001f1f7", "", "Regional Indicator.*image"),
        ("A\U00013000", "", "The font has no U.13000 Egyptian.*image"),
        ("A\U00013000", "LiberationSerif-Italic.ttf", "The font has no U.13000 Egyptian.*image"),
        ("LIFE" * 5000, "", "20,000 characters, and the limit is 1,000"),
        ("LIFE" * 200, "", "fewer letters on a line"),
    ],
)
def test_what_would_be_misspelt_is_refused_in_a_start_and_in_a_caption(make, scene, text, font, cause):
    font = font and str(get_installed_font(font))
    figure = make(run_generations=1, film_font=font)
    fonts = set(bpy.data.fonts)
    with pytest.raises(StratalifeError, match=cause):
        api.blender.start_from_text(api.load_recipe("title"), text, font)
    if "line" not in cause:
        recipe = figure.recipe
        for change in [
            lambda: api.blender.adjust(figure.object, {"view.caption_text": text}),
            lambda: key_film(Film(figure, scene), [{"shot": "growth", "caption": text}]),
            lambda: api.blender.create_figure(recipe.updated({"view.caption_text": text})),
        ]:
            with pytest.raises(StratalifeError, match=cause):
                change()
        assert (figure.recipe, len(scene.objects)) == (recipe, 1)
    assert set(bpy.data.fonts) == fonts


def test_a_caption_s_accents_join_their_letters(make):
    figure = make(run_generations=1, view_caption_text="e\u0301te\u0301")
    assert figure.inputs["view.caption_text"] == "été"


def test_a_preset_names_its_font_without_the_folder_and_still_finds_it(scene, tmp_path):
    font = tmp_path / "secret client" / "Brand.ttf"
    font.parent.mkdir()
    shutil.copyfile(get_installed_font("DejaVuSans-Bold.ttf"), font)
    recipe = api.load_recipe("title", {"run.generations": 0, "film.font": str(font)})
    recipe = api.blender.start_from_text(recipe, "B8", font)
    api.save_recipe(recipe, tmp_path / "shared.toml")
    assert "secret" not in (tmp_path / "shared.toml").read_text()
    font.unlink()

    loaded = api.load_recipe(tmp_path / "shared.toml")
    redrawn = api.blender.start_from_text(loaded, "B8", loaded.start.font)
    assert (loaded.start.font, loaded.film.font) == ("Brand.ttf", "Brand.ttf")
    assert api.simulate(loaded).alive() == api.simulate(redrawn).alive() == api.simulate(recipe).alive()

    shutil.copyfile(get_installed_font("LiberationSerif-Italic.ttf"), font)
    api.save_recipe(recipe, tmp_path / "other.toml")
    assert api.load_recipe(tmp_path / "other.toml").film.font == "Brand (2).ttf"


@pytest.mark.parametrize(("text", "font"), [("#AЖ8Я+B", ""), ("#+ftAR8o", "Inter.var.ttf")])
def test_a_caption_has_no_holes_where_strokes_overlap(scene, text, font):
    def write(_geometry):
        outlines = node("GeometryNodeStringToCurves", text)
        compat.set_node_font(outlines.output.node, loaded)
        return filled_letters(outlines)

    loaded = load_font(font and str(get_installed_font(font)))
    with add_node_object("Caption", bpy.data.meshes.new("Caption"), write) as owner:
        area = sum(face.area for face in evaluate(owner).data.polygons)
    edges = read_outlines(text, loaded)
    assert area == pytest.approx(fill_outlines((edges + (4, 1)) * 400, 3200, 1000).sum() / 400**2, rel=0.003)
