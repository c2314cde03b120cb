import base64
import zlib

import numpy as np
import pytest

from stratalife.engine.worlds.shapes import make_hexsphere
from stratalife.errors import StratalifeError
from stratalife.formats.surfaces import read_faces, write_faces

TEXT = write_faces(make_hexsphere(15, 3))


def test_a_mesh_reads_back():
    faces = make_hexsphere(15, 3)
    read = read_faces(TEXT)
    np.testing.assert_array_equal(read.vertices, faces.vertices.astype(np.float32))
    np.testing.assert_array_equal(read.corners, faces.corners)
    np.testing.assert_array_equal(read.sizes, faces.sizes)
    np.testing.assert_allclose(read.uvs, faces.uvs, atol=2e-5)
    assert write_faces(read_faces(TEXT.replace("\n", "\r\n  "))) == TEXT


@pytest.mark.parametrize("text", ["", "torus", TEXT[:-40], TEXT[80:], "\u00e9"], ids=range(5))
def test_damaged_text_is_refused(text):
    with pytest.raises(StratalifeError, match="damaged"):
        read_faces(text)


def test_damaged_numbers_are_refused_or_give_a_valid_mesh():
    data = zlib.decompress(base64.b64decode(TEXT))
    refused = 0
    for position in [*range(12), *range(12, len(data), 23)]:
        try:
            faces = read_faces(
                base64.b64encode(zlib.compress(data[:position] + b"\xff" + data[position + 1 :])).decode()
            )
        except StratalifeError:
            refused += 1
        else:
            assert 0 <= faces.corners.min() <= faces.corners.max() < len(faces.vertices)
    assert refused > 50
