import numpy as np
import pytest
from factories import ran, recipe

from stratalife.recipe.traits import compute_family_colors
from stratalife.tasks import run_task


@pytest.mark.parametrize("palette_size", [2, 4, 6, 10])
@pytest.mark.parametrize(("kind", "axis"), [("plane", 1), ("volume", 2), ("sphere", 2)])
def test_a_founder_on_the_line_between_two_hues_takes_the_later_one(kind, axis, palette_size):
    palette = [f"#{20 * index:02x}8040" for index in range(palette_size)]
    settings = {"world_kind": kind, "world_size": 11, "start_density": 1, "start_region": 0, "family_palette": palette}
    run, history = ran(0, **settings)
    colors = run_task(compute_family_colors(recipe(**settings), run, history))

    centres = history.world.centres(history.cell).astype(float)
    degrees = np.degrees(np.arctan2(centres[:, 0], centres[:, axis])).round(3) % 360
    hues = degrees * palette_size // 90
    assert (degrees == 135).any()
    for hue in np.unique(hues):
        assert len(np.unique(colors[hues == hue], axis=0)) == 1
