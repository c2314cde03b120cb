"""The evaluated figure against the history and the formulas that it should show."""

import bpy
import numpy as np
import pytest
from edits import extend
from scene.inspection import origins, parts, vertices

from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.storage.inputs import PRESENT


def shell_radius(generation, present, gradient=2, horizon=28):
    return np.minimum((generation + 1) / (present + 1), 1) ** (gradient * max((present + 1) / horizon, 1))


def tile_cells(figure):
    return sorted(figure.read_history().world.cells_at_points(origins(figure, "Tiles")))


def link_ends(figure, material="Links"):
    """(links, 2, 3) for a figure with straight links, whose tubes are two rings."""
    tubes = [part.vertices for part in parts(figure)[material]]
    ends = []
    for tube in tubes:
        sides = next(k for k in range(3, 9) if np.ptp(np.linalg.norm(tube[:k] - tube[:k].mean(0), axis=1)) < 1e-6)
        ends.append(tube.reshape(-1, 2, sides, 3).mean(axis=2))
    return np.concatenate([np.empty((0, 2, 3)), *ends])


def assert_same_rows(found, expected):
    found, expected = (rows.reshape(len(rows), -1) for rows in (found, expected))
    assert len(found) == len(expected) > 0
    gaps = (found**2).sum(1)[:, None] + (expected**2).sum(1) - 2 * found @ expected.T
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-8


def expected_ends(history, links, present, **formula):
    radii = shell_radius(history.generation, present, **formula)
    return (history.world.centres(history.cell) * radii[:, None])[links]


@pytest.fixture
def exact(make):
    return make(look_links="straight", view_smallest_shell=0)


def test_tiles_are_the_living_cells_on_any_frame_in_any_order(make):
    figure = make()
    for generation in [12, 0, 7, 3, 12, 1]:
        show_generation(figure, generation)
        assert tile_cells(figure) == figure.read_history().alive(generation).tolist()


def test_frames_before_and_beyond_the_run_hold_its_ends(make, scene):
    figure = make()
    for frame, generation in [(0, 0), (5000, 12)]:
        scene.frame_set(frame)
        assert tile_cells(figure) == figure.read_history().alive(generation).tolist()
        assert figure.census() == figure.read_history().census(generation)


@pytest.mark.parametrize("size", [6, 18])
def test_a_tile_stays_inside_its_own_cell(make, size):
    figure = make(world_size=size, start_density=1, run_generations=0)
    world = figure.read_history().world
    tiles = parts(figure)["Tiles"]
    assert len(tiles) == world.cell_count
    assert all(len(set(world.cells_at_points(tile.vertices))) == 1 for tile in tiles)


@pytest.mark.parametrize(("gradient", "horizon"), [(2, 28), (1, 28), (2, 8)])
def test_straight_links_join_each_record_to_its_parents_on_their_shells(exact, gradient, horizon):
    exact.inputs["view.gradient"], exact.inputs["view.horizon"] = gradient, horizon
    history = exact.read_history()
    assert_same_rows(link_ends(exact), expected_ends(history, history.links, 12, gradient=gradient, horizon=horizon))


def test_hiding_the_fur_leaves_the_lines_to_the_present(exact):
    exact.inputs["view.fur"] = False
    show_generation(exact, 9)
    history = exact.read_history()
    child = history.links[:, 1]
    kept = history.links[(history.generation[child] <= 9) & (history.reach[child] >= 9)]
    assert_same_rows(link_ends(exact), expected_ends(history, kept, 9))


def test_generations_shown_keeps_the_newest(exact):
    exact.inputs["view.generations"] = 4
    history = exact.read_history()
    kept = history.links[history.generation[history.links[:, 0]] > 8]
    assert_same_rows(link_ends(exact), expected_ends(history, kept, 12))


def test_a_highlight_lights_the_ancestry_and_stays_as_playback_moves(exact):
    history = exact.read_history()
    cell = history.alive(10)[history.reach[history.generation == 10].argmax()]
    highlight_cells(exact, [cell], 10)
    lit = history.links[history.trace_ancestry(history.find_record(cell, 10))[history.links[:, 1]]]
    for present in (10, 12):
        show_generation(exact, present)
        assert_same_rows(link_ends(exact, "Lit Links"), expected_ends(history, lit, present))
        assert history.world.cells_at_points(origins(exact, "Picked")).tolist() == [cell]
        assert len(vertices(exact, "Dimmed Links")) > 0 == len(vertices(exact, "Links"))
    highlight_cells(exact, [])
    assert len(vertices(exact, "Lit Links")) == len(origins(exact, "Picked")) == 0


def test_eased_links_still_end_on_their_tiles(make):
    figure = make()
    history = figure.read_history()
    reached = np.unique(history.cell[history.links_into(12)[:, 1]])
    tubes = vertices(figure, "Links")
    gaps = np.linalg.norm(history.world.centres(reached)[:, None] - tubes[np.linalg.norm(tubes, axis=1) > 0.98], axis=2)
    assert gaps.min(axis=1).max() < 0.01


def test_nothing_pops_at_a_whole_generation(make):
    figure = make()

    def measure(present):
        show_generation(figure, present)
        tile_area = sum(np.linalg.norm(np.cross(*tile.matrix[:3, :2].T)) for tile in parts(figure)["Tiles"])
        return tile_area, vertices(figure, "Links")

    area, tubes = measure(6)
    for present in (5.99, 6.01):
        near_area, near_tubes = measure(present)
        assert near_area == pytest.approx(area, rel=0.002)
        # New links begin under the tiles.
        in_sight = near_tubes[np.linalg.norm(near_tubes, axis=1) < 0.98][::397]
        assert np.linalg.norm(in_sight[:, None] - tubes, axis=2).min(axis=1).max() < 0.02
    assert min(area, measure(7)[0]) * 0.99 < measure(6.5)[0] < max(area, measure(7)[0]) * 1.01


@pytest.mark.parametrize("style", ["spheres", "cubes", "points", "object"])
def test_each_cell_style_draws_every_living_cell(make, style):
    bpy.ops.mesh.primitive_cone_add(location=(9, 9, 9))
    figure = make(look_cells=style, look_cell_object=bpy.context.object.name)
    places = {"points": lambda: vertices(figure, "Surface Points Points"), "object": lambda: origins(figure, "")}
    found = places.get(style, lambda: origins(figure, "Solid Cells"))()
    assert sorted(figure.read_history().world.cells_at_points(found)) == figure.read_history().alive(12).tolist()


def test_past_cells_are_points_or_cells_or_nothing(exact):
    history = exact.read_history()
    past, alive = history.starts[12], exact.census().alive
    linked = (np.unique(history.links) < past).sum()
    for choice, points, tiles in [("points", linked, alive), ("cells", 0, past + alive), ("none", 0, alive)]:
        exact.inputs["look.past_cells"] = choice
        assert (len(vertices(exact, "Links Points")), len(origins(exact, "Tiles"))) == (points, tiles)


def test_the_cut_faces_the_camera_until_it_is_fixed(make, scene):
    bpy.ops.object.camera_add(location=(9, 0, 0))
    scene.camera = bpy.context.object
    figure = make(view_cut=True, view_turn=True, view_cut_direction=(0, 0, 1))
    for fixed, axis in [(False, 0), (True, 2)]:
        figure.inputs["view.cut_fixed"] = fixed
        assert origins(figure, "Tiles")[:, axis].max() <= 1e-6
        assert vertices(figure, "Cut Skin")[:, axis].max() < 1e-3
        assert vertices(figure, "Links")[:, axis].min() < -0.5 < vertices(figure, "Links")[:, axis].max() < 0.2


def test_view_settings_take_keyframes(make, scene):
    figure = make(look_links="straight", view_smallest_shell=0)
    for frame, gradient in [(49, 1), (100, 3)]:
        figure.inputs["view.gradient"] = gradient
        figure.object.keyframe_insert(figure.inputs.get_path("view.gradient"), frame=frame)
    for frame, gradient in [(49, 1), (100, 3)]:
        scene.frame_set(frame)
        assert np.linalg.norm(link_ends(figure), axis=2).min() == pytest.approx(13.0**-gradient, rel=0.01)


def test_a_long_run_builds_no_more_than_it_shows(make):
    figure = make(run_generations=1500, run_spontaneous=0.03, look_links="straight")
    show_generation(figure, 300)
    early = len(link_ends(figure))
    show_generation(figure, 1500)
    assert 0 < len(link_ends(figure)) < 1.5 * early < len(figure.read_history().links) / 10


def test_the_viewport_keeps_to_its_budget_of_links(make):
    figure = make(world_size=18, run_generations=62, view_viewport_links=12_000, look_links="straight")
    assert 9000 < len(link_ends(figure)) <= 12_000 < len(figure.read_history().links) / 2


def test_a_world_with_no_life_is_still_a_globe(make):
    figure = make(start_density=0, run_spontaneous=0)
    figure.object.animation_data_clear()
    figure.inputs[PRESENT] = 3.5
    assert {name for name, found in parts(figure).items() if found} == {"Globe", "Close Halo"}
    extend(figure, 20)
    assert figure.census() == (3, 384, 0, 0, 0)
