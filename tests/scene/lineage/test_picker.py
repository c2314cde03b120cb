import numpy as np
import pytest
from mathutils import Vector
from scene.inspection import origins

from stratalife.scene.editing.cut import cut_from
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.lineage.picker import pick_record


def test_the_ray_to_a_tile_picks_its_cell_on_a_moved_scaled_and_turning_figure(make, scene):
    figure = make(view_turn=True, view_turn_speed=40)
    figure.object.location = (3, -2, 1)
    figure.object.rotation_euler = (0.4, 1, 2)
    figure.object.scale = (2, 3, 1.5)
    # Tiles come in the order of their cells.
    for cell, tile in zip(figure.read_history().alive(12), origins(figure, "Tiles"), strict=True):
        outward = Vector(tile) - figure.object.location
        assert pick_record([figure], Vector(tile) + outward, -outward)[2:] == (cell, 12)


def test_an_empty_cell_and_a_miss_pick_nothing(make, scene):
    figure = make()
    history = figure.read_history()
    lonely = np.flatnonzero(
        ~np.isin(history.world.neighbours(history.world.spawn_cells), history.alive(12)).any(axis=1)
    )
    toward = Vector(history.world.centres(np.setdiff1d(lonely, history.alive(12)))[0])
    figure.inputs["view.window"] = 0
    assert pick_record([figure], toward * 4, -toward).cell is None
    assert pick_record([figure], toward * 4, toward) is None
    assert pick_record([figure], Vector((0, -4, 1.1)), Vector((0, 1, 0))) is None


@pytest.mark.parametrize("present", [6.2, 6.8])
def test_between_generations_both_fading_and_swelling_cells_can_be_picked(make, scene, present):
    figure = make()
    show_generation(figure, present)
    history = figure.read_history()
    for generation, other in [(6, 7), (7, 6)]:
        cells = np.setdiff1d(history.alive(generation), history.alive(other))
        for cell, toward in zip(cells, map(Vector, history.world.centres(cells)), strict=True):
            assert pick_record([figure], toward * 4, -toward)[2:] == (cell, generation)


def test_a_click_passes_through_hollow_cubes_where_they_are_seen_as_hollow(make):
    figure = make("life-3d", world_size=20, start_kind="solid", start_region=15, run_generations=0)

    def pick_y(**options):
        origin = get_placement(figure).compute_cell_positions(np.array([figure.world.middle_cell]))[0]
        hit = pick_record([figure], Vector(origin) + Vector((0, -4, 0)), Vector((0, 1, 0)), **options)
        return figure.world.get_cell_name(hit.cell)[1]

    assert pick_y(shows_materials=False) == -7 < pick_y() < 0
    figure.inputs["look.see_core"] = 0
    assert pick_y() == -7


def test_the_nearer_figure_wins_and_a_cut_opens_the_far_side(make, scene):
    far = make()
    near = make()
    cell = near.read_history().alive(12)[0]
    toward = Vector(near.read_history().world.centres(cell))
    far.object.location = toward * 5
    cut_from(near, -toward)
    scene.view_layers[0].update()
    hit = pick_record([far, near], toward * -4, toward)
    assert (hit.figure.object, hit.cell) == (near.object, cell)
