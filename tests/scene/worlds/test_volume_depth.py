"""What shows a volume's form: occlusion, bands of colour in Solid shading, and a peeled corner."""

import bpy
import numpy as np
from scene.inspection import origins

from stratalife.scene.editing.change import change_figure
from stratalife.scene.figure.figure import get_placement

BLOCK = {"preset": "life-3d", "world_size": 12, "start_region": 8, "start_density": 1, "run_generations": 0}


def read_bands(figure):
    """Return each cell's distance from the middle along its farthest axis, and its band's number."""
    found = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        names = [each.name for each in getattr(instance.object.data, "materials", []) if each and "Band" in each.name]
        if instance.is_instance and names:
            found.append((max(map(abs, instance.matrix_world.translation)), int(names[0].split()[-1])))
    return np.array(found).T


def test_buried_cells_have_other_colours_in_solid_shading_than_exposed_ones(make):
    distances, bands = read_bands(make(**BLOCK))
    assert len(bands) == 8**3
    assert bands[distances < 0.3].max() < bands[distances > 0.55].min()
    assert len(set(bands)) >= 5


def test_a_peeled_corner_takes_only_the_cells_in_front_at_the_right_and_on_top(make):
    figure = make(**BLOCK)
    everything = {tuple(place) for place in origins(figure, "Cube Cells").round(3)}
    change_figure(figure, {"view.peel": 1, "view.peel_corner": True})
    left = origins(figure, "Cube Cells")
    gone = np.array(list(everything - {tuple(place) for place in left.round(3)}))
    assert (np.sign(gone) == (1, -1, 1)).all()
    assert len(gone) == 8
    eye = np.array([4, -4.01, 4.02])
    alive = figure.read_history().alive(0)
    placement = get_placement(figure)
    _, cell = placement.intersect_living(eye, -eye / np.linalg.norm(eye), alive)
    assert np.abs(placement.compute_cell_positions(np.array([cell]))).max() < 0.3
