import bpy
import numpy as np
import pytest
from objects import (
    add_floor,
    follow_cells,
    make_glowing,
    put_life_on,
    render_from_above,
)

from stratalife import api
from stratalife.scene.blender import compat
from stratalife.scene.nodes.builder.maths import vector
from stratalife.scene.nodes.builder.sockets import connect, node

pytestmark = [pytest.mark.usefixtures("scene"), pytest.mark.versioned]
RED, BLUE = (1, 0, 0), (0, 0, 1)


def show_outputs(figure, owner, *names, softness=0.0):
    group = api.blender.add_mask(figure.object)
    api.blender.adjust(figure.object, {"look.cells": "none"})

    def build():
        mask = node("ShaderNodeGroup", softness, node_tree=group)
        return vector(*(mask[name] + (name == "Arrival") for name in names))

    owner.data.materials.clear()
    owner.data.materials.append(make_glowing("Mine", build))


def list_cells_at_pixels(figure, pixels):
    """Return the surface's cell under each pixel of `render_from_above`."""
    y, x = (np.indices((pixels, pixels)).reshape(2, -1) + 0.5) / pixels * 2 - 1
    return ((np.column_stack([x, -y])[:, None] - figure.world.faces.centres[:, :2]) ** 2).sum(axis=2).argmin(axis=1)


@pytest.mark.parametrize("engine", ["CYCLES", pytest.param(compat.EEVEE, marks=pytest.mark.slow)])
@pytest.mark.parametrize("names", [("Alive", "Age", "Trail"), ("Reached", "Arrival", "Alive")])
def test_one_face_without_uvs_is_as_sharp_as_the_cells(tmp_path, engine, names):
    owner = add_floor()
    owner.data.uv_layers.remove(owner.data.uv_layers[0])
    figure = put_life_on(owner, shape=add_floor(cuts=32))
    show_outputs(figure, owner, *names)
    alive, age, trail, arrival = follow_cells(figure, 12)[list_cells_at_pixels(figure, 64)].T
    expected = {"Alive": alive, "Age": age, "Trail": trail, "Reached": arrival >= 0, "Arrival": arrival + 1}
    seen = render_from_above(tmp_path, engine=engine).reshape(-1, 3)
    np.testing.assert_allclose(seen, np.column_stack([expected[name] for name in names]), atol=0.02)


def test_softness_makes_a_square_round(tmp_path):
    owner = add_floor()
    figure = put_life_on(owner, "life-2d", world_size=3, run_generations=0, start_kind="solid", start_region=1)
    areas = []
    for softness in (0.0, 1.0):
        show_outputs(figure, owner, "Alive", "Alive", "Alive", softness=softness)
        is_lit = render_from_above(tmp_path, 96)[..., 0] > 0.5
        areas.append(is_lit.sum() / is_lit.any(axis=0).sum() ** 2)
    assert areas == pytest.approx([1, np.pi / 4], abs=0.06)


def test_uneven_faces_that_are_cells_keep_their_outlines(tmp_path):
    owner = add_floor(cuts=32)
    for vertex in owner.data.vertices:
        vertex.co.x = round((vertex.co.x + 1) * 8) / 8 - 1 if round(vertex.co.x * 16) % 2 == 0 else vertex.co.x + 1 / 32
    figure = put_life_on(owner, shape=owner.copy())
    show_outputs(figure, owner, "Alive", "Age", "Trail")
    cells = np.arange(32**2).reshape(32, 32)[::-1].repeat(2, axis=0).repeat([3, 1] * 16, axis=1)
    np.testing.assert_allclose(render_from_above(tmp_path), follow_cells(figure, 12)[cells, :3], atol=0.02)


def test_the_sides_of_a_thin_wall_stay_apart(tmp_path):
    owner = add_floor(cuts=4)
    shape = add_floor(cuts=32)
    for each in (owner, shape):
        each.modifiers.new("Wall", "SOLIDIFY").thickness = 0.003
    figure = put_life_on(owner, shape=shape, start_kind="empty", run_generations=0)
    api.blender.draw(figure.object, np.flatnonzero(figure.world.faces.normals[:, 2] < -0.5).tolist())
    show_outputs(figure, owner, "Alive", "Alive", "Alive", softness=1.0)
    assert render_from_above(tmp_path, width=1.5).max() < 0.01
    owner.rotation_euler.x = np.pi
    assert render_from_above(tmp_path, width=1.5).min() > 0.99


@pytest.mark.parametrize("link", ["DATA", "OBJECT", None])
def test_reveal_shows_the_second_material_and_follows_edits_to_both(tmp_path, link):
    owner = add_floor()
    first = make_glowing("First", lambda: RED)
    if link:
        owner.data.materials.append(None)
        owner.material_slots[0].link = link
        owner.material_slots[0].material = first

    def build_ramp():
        ramp = node("ShaderNodeValToRGB", 0.3)
        ramp.output.node.color_ramp.elements.new(0.3).color = (*BLUE, 1)
        return ramp

    second = make_glowing("Second", build_ramp)
    figure = put_life_on(owner, "life-2d", world_size=16, run_generations=4, mask_softness=0, mask_material="Second")
    node_count = len(first.node_tree.nodes)
    api.blender.reveal_material(figure.object)
    values = follow_cells(figure, 4).reshape(16, 16, 4)
    first_color = RED if link else (0, 0, 0)
    np.testing.assert_allclose(
        render_from_above(tmp_path, 16), np.where(values[..., :1] > 0, BLUE, first_color), atol=0.03
    )
    assert len(first.node_tree.nodes) == node_count

    connect(first.node_tree.nodes["Emission"].inputs["Color"], (0, 1, 0))
    second.node_tree.nodes["Color Ramp"].color_ramp.elements[1].color = (1, 1, 0, 1)
    api.blender.adjust(figure.object, {"mask.reveal": "reached"})
    expected = np.where(values[..., 3:] >= 0, (1, 1, 0), (0, 1, 0) if link else first_color)
    np.testing.assert_allclose(render_from_above(tmp_path, 16), expected, atol=0.03)


def test_a_revealing_copy_that_the_user_has_edited_stays_in_the_file():
    owner = add_floor()
    owner.data.materials.append(make_glowing("First", lambda: RED))
    figure = put_life_on(owner, "life-2d", world_size=8, run_generations=1, mask_reveal="alive")
    connect(bpy.data.materials["First with Life"].node_tree.nodes["Emission"].inputs["Color"], BLUE)
    with pytest.warns(UserWarning, match="First with Life, which you edited"):
        api.blender.remove_mask(figure.object)
    assert bpy.data.materials["First with Life"].use_fake_user


def test_a_material_that_reads_the_mask_outlives_it(tmp_path):
    owner = add_floor()
    figure = put_life_on(owner, "life-2d", world_size=16, run_generations=4)
    show_outputs(figure, owner, "Alive", "Age", "Trail")
    before = render_from_above(tmp_path, 16)
    api.blender.remove_mask(figure.object)
    assert render_from_above(tmp_path, 16).max() == 0 < before.max()
    api.blender.add_mask(figure.object)
    np.testing.assert_allclose(render_from_above(tmp_path, 16), before)
