"""Planes and volumes as they are drawn."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from edits import extend
from factories import states_at
from mathutils import Vector
from scene.inspection import origins, parts, vertices

from stratalife.recipe.run import make_run
from stratalife.scene.editing.change import create_figure
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.lineage.picker import find_cell_under_ray, pick_record
from stratalife.scene.stage.setup import set_up_stage

PLANE = {"preset": "life-2d", "world_size": "21x14", "run_generations": 20}
OPEN = {**PLANE, "world_edges": "open", "start_kind": "pattern", "start_pattern": "glider", "run_generations": 200}
VOLUME = {"preset": "life-3d", "world_size": "14x15x16", "start_region": 8, "run_generations": 10}
SPINNING = {"view_spin": True, "view_turn": True}


def drawn(figure):
    return parts(figure)["Flat Tiles" if figure.kind == "plane" else "Cube Cells"]


def cells_drawn(figure):
    """The coordinates of each cell on show, and its size."""
    placement, found = get_placement(figure), {}
    to_local = np.array(placement.matrix.inverted())
    home = placement.compute_cell_positions(np.array([figure.world.middle_cell]))
    for part in drawn(figure):
        local = to_local @ part.matrix
        cell = figure.world.cells_at_points((local[:3, 3] - home) / placement.cell_width)
        np.testing.assert_allclose(
            local[:3, 3], placement.compute_cell_positions(cell)[0], atol=placement.cell_width / 7
        )
        found[figure.world.get_cell_name(cell[0])] = 2 * np.linalg.norm(local[:3, 0]) / placement.cell_width
    return found


def living(figure, generation):
    return set(map(figure.world.get_cell_name, figure.read_history().alive(generation)))


@pytest.mark.parametrize("settings", [PLANE, OPEN, VOLUME])
def test_the_cells_on_show_are_the_living_ones(make, settings):
    figure = make(**settings, **SPINNING)
    for generation in (figure.last_generation, 0, 7):
        show_generation(figure, generation)
        assert set(cells_drawn(figure)) == living(figure, generation) != set()


def test_a_pattern_reads_from_above_as_in_its_file(make):
    tiles = origins(make(**{**OPEN, "run_generations": 0}), "Flat Tiles")
    assert np.rint((tiles[:, :2] - tiles[0, :2]) * 21 / 2).tolist() == [[0, 0], [1, -1], [-1, -2], [0, -2], [1, -2]]


def test_the_board_follows_a_glider_or_stays_if_told(make):
    figure = make(**OPEN)
    for present in np.linspace(0, 200, 23):
        show_generation(figure, present)
        assert np.abs(origins(figure, "Flat Tiles")[:, :2]).max() < 1
    figure.inputs["view.follow"] = False
    assert origins(figure, "Flat Tiles")[:, 0].min() > 4


def test_links_hang_below_the_board_and_none_crosses_a_wrapped_one(make):
    figure = make(**PLANE, look_links="straight")
    history = figure.read_history()
    assert history.world.compute_link_wraps(history.world.centres(history.cell), history.links).any()
    rings = vertices(figure, "Hanging Links").reshape(-1, 2, 6, 3).mean(axis=2)
    assert len(rings) == len(history.links)
    assert np.abs(rings[:, 1] - rings[:, 0])[:, :2].max() == pytest.approx(2 / 21, abs=1e-4)
    assert (rings[..., 2].min(), rings[..., 2].max()) == pytest.approx((-0.65, 0.65), abs=1e-4)


@pytest.mark.parametrize("present", [8, 8.5])
def test_a_flat_board_shows_only_the_present(make, present):
    figure = make(**PLANE, view_flat=True)
    show_generation(figure, present)
    assert {name for name, found in parts(figure).items() if found} == {"Flat Tiles", "Board", "Frame"}


def test_decaying_cells_are_drawn_smaller_from_the_start(make):
    figure = make(**{**OPEN, "run_generations": 6, "run_rule": "345/2/5", "start_pattern": "x=4,y=2\n2ACD$.2BA!"})
    for generation in range(7):
        show_generation(figure, generation)
        states, sizes = (
            states_at(make_run(figure.stored_recipe), figure.read_history(), generation),
            cells_drawn(figure),
        )
        by_state = sorted({(states[cell], round(size, 3)) for cell, size in sizes.items()})
        assert set(sizes) == set(states)
        assert [size for _, size in by_state] == sorted({size for _, size in by_state}, reverse=True)
    extend(figure, 12)
    highlight_cells(figure, figure.read_history().alive(6)[:1])
    assert figure.object.data.unit_test_compare(mesh=create_figure(figure.recipe).object.data) == "Same"


def test_a_trail_shows_the_recently_dead(make):
    figure = make(**VOLUME, view_trail=2)
    assert set(cells_drawn(figure)) == living(figure, 8) | living(figure, 9) | living(figure, 10)


@pytest.mark.parametrize(("axis", "side"), [(0, 1), (1, -1), (2, 1)])
def test_a_slice_hides_what_is_in_front_of_its_layer_which_can_be_drawn_on(make, axis, side):
    figure = make(**VOLUME, view_slice=True, view_slice_axis="xyz"[axis], view_layer=1)
    assert set(cells_drawn(figure)) == {cell for cell in living(figure, 10) if (cell[axis] - 1) * side <= 0}
    placement, outward = get_placement(figure), Vector(np.eye(3)[axis] * side)
    target = figure.world.cells_at(np.array([[1, 1, 1]]))
    assert (
        find_cell_under_ray(placement, Vector(placement.compute_cell_positions(target)[0]) + outward * 3, -outward)
        == target[0]
    )


@pytest.mark.parametrize(("amount", "sign"), [(0.6, -1), (-0.6, 1)])
def test_size_follows_depth(make, amount, sign):
    sizes = cells_drawn(make(**VOLUME, look_depth="z", look_size_by_depth=amount))
    assert sign * np.corrcoef([cell[2] for cell in sizes], list(sizes.values()))[0, 1] > 0.95


def find_cube_on_ray(scene, graph, origin, direction):
    """Return the centre of the first cell that Blender's own ray hits. The cloud's body lies among the cells."""
    while True:
        is_hit, hit, _, _, _, matrix = scene.ray_cast(graph, origin, direction)
        assert is_hit
        if max(matrix.to_scale()) < 0.5:
            return np.array(matrix.translation)
        origin = hit + direction * 1e-4


@pytest.mark.parametrize("settings", [PLANE, OPEN, VOLUME])
def test_a_click_picks_the_cell_that_is_seen(make, scene, settings):
    figure = make(**settings, **SPINNING)
    figure.object.location, figure.object.scale = (2, 3, 1), (1.5, 2, 1)
    found = drawn(figure)
    placement, alive = get_placement(figure), figure.read_history().alive(figure.last_generation)
    eye, graph = placement.matrix @ Vector((0.5, -2, 6)), bpy.context.evaluated_depsgraph_get()
    places = np.array([part.matrix[:3, 3] for part in found])
    alive_places = np.array([placement.matrix @ Vector(place) for place in placement.compute_cell_positions(alive)])
    for target in places[::9]:
        direction = (Vector(target) - eye).normalized()
        seen = target
        if figure.kind == "volume":
            seen = find_cube_on_ray(scene, graph, eye, direction)
        distances = np.linalg.norm(alive_places - seen, axis=1)
        assert distances.min() < 0.02
        assert pick_record([figure], eye, direction).cell == alive[distances.argmin()]


def test_an_ancestry_in_a_volume_shows_its_birth_links(make):
    figure = make(**VOLUME)
    history = figure.read_history()
    assert len(vertices(figure, "Lit Links")) == 0
    highlight_cells(figure, history.alive(10)[:1])
    lit = (
        history.trace_ancestry(history.find_record(history.alive(10)[0], 10))[history.links[:, 1]]
        & ~history.is_survival_link
    )
    assert (len(vertices(figure, "Lit Links")), len(origins(figure, "Picked"))) == (10 * lit.sum(), 1)


@pytest.mark.thorough
@pytest.mark.parametrize("resolution", [(1920, 1080), (600, 900)])
@pytest.mark.parametrize("settings", [PLANE, {**PLANE, "view_flat": True}, VOLUME])
def test_staging_frames_the_whole_figure_and_little_more(make, scene, settings, resolution):
    figure = make(**settings)
    figure.object.location, figure.object.scale = (5, 1, 2), (2, 2, 2)
    scene.render.resolution_x, scene.render.resolution_y = resolution
    set_up_stage(scene, [figure])
    edges = np.concatenate([vertices(figure, name) for name in ("Frame", "Cage", "Strata")])
    seen = np.array([world_to_camera_view(scene, scene.camera, Vector(point)).xy for point in edges])
    assert 0.43 < np.abs(seen - 0.5).max() < 0.48
