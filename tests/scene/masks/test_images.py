import bpy
import numpy as np
import pytest
from objects import (
    add_floor,
    add_torus,
    follow_cells,
    put_life_on,
    read_image,
)

from stratalife import api
from stratalife.cli import main
from stratalife.errors import StratalifeError
from stratalife.formats.texels import list_texels

pytestmark = pytest.mark.usefixtures("scene")


@pytest.mark.versioned
@pytest.mark.parametrize("suffix", ["png", "exr"])
def test_a_plane_gives_a_pixel_for_each_cell(make, tmp_path, suffix):
    figure = make("life-2d", world_size="12x7", run_generations=9, run_spontaneous=0)
    frame = bpy.context.scene.frame_current
    api.blender.bake(figure.object, tmp_path / f"mask.{suffix}", [frame], 2)
    alive, age, trail, arrival = (
        follow_cells(figure, 9).reshape(7, 12, 4).repeat(2, axis=0).repeat(2, axis=1).transpose(2, 0, 1)
    )
    if suffix == "png":
        age, arrival = age / 255, np.where(arrival < 0, 1, arrival / 10)
    np.testing.assert_allclose(
        read_image(tmp_path / f"mask_{frame:04}.{suffix}"), np.dstack([alive, trail, age]), atol=0.003
    )
    np.testing.assert_allclose(read_image(tmp_path / f"mask_arrival.{suffix}")[..., 0], arrival, atol=1e-4)


@pytest.mark.parametrize("cuts", [1, 32])
def test_an_object_gives_its_uv_map_with_a_margin(tmp_path, cuts):
    owner = add_floor(cuts=cuts)
    for corner in owner.data.uv_layers[0].uv:
        corner.vector = corner.vector.x / 2 + 0.25, corner.vector.y / 2 + 0.25
    figure = put_life_on(owner, shape=add_floor(cuts=32))
    frame = bpy.context.scene.frame_current
    api.blender.bake(figure.object, tmp_path / "mask.exr", [frame], 128)
    image = read_image(tmp_path / f"mask_{frame:04}.exr")
    expected = follow_cells(figure, 12)[:, [0, 2, 1]].reshape(32, 32, 3)[::-1].repeat(2, axis=0).repeat(2, axis=1)
    np.testing.assert_allclose(image[30:98, 32:96], np.pad(expected, ((2, 2), (0, 0), (0, 0)), "edge"), atol=1e-3)
    assert not image[:28].any()


def test_udim_tiles_get_a_file_each_and_overlaps_a_warning(tmp_path):
    owner = add_torus(generate_uvs=True)
    for face in owner.data.polygons:
        for corner in face.loop_indices:
            uv = owner.data.uv_layers[0].uv[corner]
            uv.vector = abs(uv.vector.x - 0.5) + (face.center.z > 0), uv.vector.y
    with pytest.warns(UserWarning, match="UVs of Torus overlap"):
        api.blender.bake(put_life_on(owner).object, tmp_path / "m.png", [3], 64)
    assert {path.name for path in tmp_path.iterdir()} == {
        f"m_{name}.{tile}.png" for name in ("0003", "arrival") for tile in (1001, 1002)
    }


def test_what_cannot_be_baked_is_told_so(make, tmp_path):
    with pytest.raises(StratalifeError, match="Only a plane or a surface"):
        api.blender.bake(make().object, tmp_path / "m.png")
    with pytest.raises(StratalifeError, match="Torus has no UV map"):
        api.blender.bake(put_life_on(add_torus(generate_uvs=False)).object, tmp_path / "m.png")
    assert not list(tmp_path.iterdir())


def test_the_command_bakes_a_built_in_shape(tmp_path):
    assert (
        main(["bake", "torus", "--size", "16x16", "--frames", "1", "--pixels", "16", "-o", str(tmp_path / "m.png")])
        == 0
    )
    assert (
        read_image(tmp_path / "m_0001.png")[..., 0].sum()
        == api.simulate(api.load_recipe("torus", {"world.size": 16})).census(0).alive
    )


def test_triangles_that_tile_the_square_hold_each_pixel_once():
    middle = np.random.default_rng(1).random(2)
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    uvs = np.array([[corners[at - 1], corners[at], middle] for at in range(4)])
    texels = list_texels(uvs, 20)
    assert sorted(texels.pixels) == list(range(400))
    rows, columns = np.divmod(texels.pixels, 20)
    found = np.einsum("ni,nij->nj", texels.weights, uvs[texels.triangles])
    np.testing.assert_allclose(found, np.column_stack([columns + 0.5, 19.5 - rows]) / 20, atol=1e-4)
