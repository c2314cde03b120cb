"""A picture is what a viewer shows."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from shared import get_shared_file

from stratalife import api
from stratalife.scene.sources.pictures import read_picture

BOARD = api.load_recipe("life-2d", {"world.size": "60x30", "run.generations": 0})


def list_cells(pixels, **options):
    return api.simulate(api.start_from_pixels(BOARD, np.array(pixels), **options)).alive()


def draw_screenshot(corner_radius=0, margin=0):
    """Return a dark window with a light bar in it."""
    picture = Image.new("RGBA", (240, 120))
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((margin, margin, 239 - margin, 119 - margin), corner_radius, (20, 20, 30, 255))
    draw.rectangle((80, 40, 159, 59), "white")
    return picture


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_as_its_tag_says(tmp_path, suffix, orientation):
    photo = Image.fromarray(np.kron([[255, 170, 0], [85, 0, 0]], np.ones((16, 16))).astype(np.uint8)).convert("RGB")
    tags = photo.getexif()
    tags[0x0112] = orientation
    path = tmp_path / f"photo.{suffix}"
    photo.save(path, exif=tags, **({} if suffix == "tif" else {"quality": 100}))
    expected = np.array(ImageOps.exif_transpose(photo))
    np.testing.assert_allclose(read_picture(path)[..., :3] * 255, expected, atol=6)


def test_a_16_bit_picture_has_the_same_greys_as_an_8_bit_one(tmp_path):
    greys = np.arange(0, 256, 5)[None]
    Image.fromarray((greys * 257).astype(np.uint16)).save(tmp_path / "deep.png")
    np.testing.assert_allclose(read_picture(tmp_path / "deep.png")[..., 0] * 255, greys, atol=0.5)


def test_a_clear_pixel_rounded_corners_or_a_margin_make_no_block():
    with_hole = draw_screenshot()
    with_hole.putpixel((3, 3), (0, 0, 0, 0))
    expected = list_cells(draw_screenshot())
    assert 80 <= len(expected) <= 100
    for picture in [with_hole, draw_screenshot(20), draw_screenshot(10, margin=16)]:
        assert list_cells(picture) == expected


def test_the_user_chooses_between_brightness_and_alpha():
    window = draw_screenshot(margin=20)
    bright, dark, opaque = (list_cells(window, **each) for each in [{}, {"invert": True}, {"channel": "alpha"}])
    assert opaque == list_cells(window.getchannel("A"))
    assert (set(dark) <= set(opaque) - set(bright), len(dark) > 600) == (True, True)
    ring = Image.new("RGBA", (240, 120))
    ImageDraw.Draw(ring).ellipse((60, 0, 179, 119), outline="black", width=12)
    ImageDraw.Draw(ring).rectangle((112, 52, 127, 67), "white")
    assert list_cells(ring) == list_cells(ring.getchannel("A"))
    assert 9 <= len(list_cells(ring, channel="brightness")) <= 16


@pytest.mark.parametrize("name", ["logo.png", "logo_rounded_corners.png"])
def test_a_public_logo_has_its_cells(name):
    assert api.simulate(api.blender.start_from_picture(BOARD, get_shared_file(f"inputs/{name}"))).census().alive == 510
