"""What every registered world must do. A new world is tested here by being in the registry."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from scene.inspection import difference, parts, picture

from stratalife import api, ui
from stratalife.formats.colors import hex_to_srgb
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.schema.features import Feature
from stratalife.recipe.schema.looks import LOOKS
from stratalife.recipe.schema.scene_settings import SHOTS
from stratalife.recipe.worlds.registry import WORLD_TYPES
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.lineage.picker import pick_record
from stratalife.ui.worlds.thumbnails import draw_thumbnail

ops = bpy.ops.stratalife


@pytest.fixture(params=list(WORLD_TYPES))
def figure(request, scene):
    """A small figure, made as a user makes one, at its last generation."""
    ui.register()
    getattr(ops, f"new_{request.param}")()
    figure = Figure(bpy.context.object)
    for side in figure.world_type.sides:
        setattr(figure.object.stratalife, side.name, 12)
    figure.object.stratalife.start_region = 0
    figure.object.stratalife.run_generations = 8
    ops.restart()
    show_generation(figure, 8)
    yield figure
    ui.unregister()


def list_drawn_cells(figure):
    """Return the position of each cell that the tree draws, in world space."""
    marker = bpy.data.materials.new("Marker")
    change_figure(figure, {"look.cell_material": marker.name})
    return np.array([part.matrix[:3, 3] for part in parts(figure)[marker.name]])


def measure_gap(found, expected):
    """Return the farthest that a point of either set lies from the other set."""
    gaps = np.linalg.norm(found[:, None] - expected, axis=2)
    return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())


def test_its_entry_agrees_with_its_engine_class(figure):
    world_type = figure.world_type
    assert world_type.dimensions == figure.world.dimensions
    assert world_type.has(Feature.PATTERNS) == figure.world.has_coordinates
    assert (
        figure.world.cells_at_points(figure.world.centres(figure.world.spawn_cells)).tolist()
        == figure.world.spawn_cells.tolist()
    )
    assert figure.object.name == world_type.name


@pytest.mark.thorough
@pytest.mark.skipif(bpy.app.version < (4, 3), reason="Blender lists a modifier's warnings from 4.3")
def test_its_modifier_shows_no_warnings(figure):
    for generation in (0, 1, 8):
        show_generation(figure, generation)
        bpy.context.view_layer.update()
        assert [warning.message for modifier in figure.object.modifiers for warning in modifier.node_warnings] == []


@pytest.mark.thorough
def test_it_runs_on_as_the_engine_does(figure):
    ops.step()
    assert figure.census() == api.simulate(figure.recipe).census(9)
    assert figure.census().alive > 0


def test_cells_are_drawn_where_its_placement_says(figure):
    figure.object.location = (1, 2, 3)
    change_figure(figure, {"view.turn": True})
    drawn = list_drawn_cells(figure)
    placement = get_placement(figure)
    assert len(drawn) == figure.census().alive
    assert (
        measure_gap(drawn, placement.compute_world_positions(figure.read_history().alive(8))) < placement.cell_width / 7
    )


@pytest.mark.parametrize("links", ["eased", "straight"])
@pytest.mark.thorough
def test_past_records_are_drawn_where_its_placement_says(figure, links):
    history = figure.read_history()
    if figure.world_type.has(Feature.STACKED):
        change_figure(figure, {"look.links": links, "look.past_cells": "cells"})
    else:
        change_figure(figure, {"view.trail": 2})
    drawn = list_drawn_cells(figure)
    placement = get_placement(figure)
    records, positions, _ = placement.list_displayed(history)
    assert history.generation[records].min() < 7
    assert measure_gap(drawn, positions) < placement.cell_width / 7


@pytest.mark.thorough
def test_a_click_picks_a_living_cell_on_its_ray(figure, scene):
    eye = scene.camera.location
    placement = get_placement(figure)
    alive = figure.read_history().alive(8)
    positions = placement.compute_world_positions(alive)
    nearest = np.linalg.norm(positions - eye, axis=1).argmin()
    hit = pick_record([figure], eye, Vector(positions[nearest]) - eye)
    assert (hit.cell, hit.generation) == (alive[nearest], 8)


@pytest.mark.thorough
def test_a_drawn_cell_lives_and_the_past_stays(figure):
    before = figure.read_history()
    cell = int(np.setdiff1d(figure.world.spawn_cells, before.alive(8))[0])
    ops.draw(cells=f"[{cell}]")
    assert figure.read_history().alive(8).tolist() == sorted([cell, *before.alive(8)])
    np.testing.assert_array_equal(figure.read_history().until(7).links, before.until(7).links)


@pytest.mark.thorough
def test_it_starts_from_text_and_keeps_a_lower_limit(figure):
    figure.object.stratalife.run_lower_limit = 20
    ops.start_from_text(text="O")
    assert 0 < figure.census().alive < figure.world.cell_count / 2
    assert min(len(figure.read_history().alive(generation)) for generation in range(1, 9)) >= 20


@pytest.mark.thorough
def test_a_highlight_is_drawn_and_can_be_copied(figure):
    assert not parts(figure)["Lit Links"]
    ops.suggest_cell()
    assert parts(figure)["Lit Links"]
    assert len(parts(figure)["Picked"]) == 1
    ops.separate_highlight()
    assert len(bpy.context.object.data.edges) > 2


@pytest.mark.thorough
def test_it_is_saved_as_a_preset_with_a_thumbnail(figure):
    ops.save_preset(name="Mine")
    assert api.simulate(load_recipe("Mine")).census() == figure.census()
    assert draw_thumbnail(figure.recipe, figure.read_history()).std() > 0.02


@pytest.mark.thorough
def test_each_look_shows_it(figure, scene, tmp_path):
    for name, look in LOOKS.items():
        ops.set_look(look=name)
        found = picture(scene, tmp_path / "look.png", size=48, samples=2)
        assert difference(found, np.broadcast_to(hex_to_srgb(look.values["look.background"]), found.shape), 4) > 0.15, (
            name
        )


@pytest.mark.thorough
def test_each_shot_moves_the_camera_and_is_taken_back(figure, scene):
    before = figure.recipe
    for shot in SHOTS:
        ops.add_shot(shot=shot)
        poses = []
        for frame in (scene.frame_start, scene.frame_end // 2, scene.frame_end):
            scene.frame_set(frame)
            poses.append(np.array(scene.camera.matrix_world))
        assert 0.01 < np.ptp(poses, axis=0).max() < 100, shot
        ops.remove_shot(index=0)
        assert figure.recipe == before, shot


@pytest.mark.thorough
def test_it_is_exported(figure, tmp_path):
    ops.export_frame(filepath=str(tmp_path / "frame.ply"))
    bpy.ops.wm.ply_import(filepath=str(tmp_path / "frame.ply"))
    assert len(bpy.context.object.data.polygons) > 6 * figure.census().alive
    assert 1.5 < max(bpy.context.object.dimensions) < 3
