import numpy as np
import pytest
from factories import ran

from stratalife.engine import eased_links
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.tasks import run_task


@pytest.mark.parametrize("world", [{"world_kind": "sphere"}, {"world_edges": "wrapped"}, {"world_edges": "open"}])
def test_each_record_is_drawn_toward_its_parents_and_its_children(world):
    _, history = ran(8, world_size=7, run_spontaneous=0.02, **world)
    place = centres = history.world.centres(history.cell).astype(float)
    side = 7 if world.get("world_edges") == "wrapped" else 1e9

    def compute_means(links):
        """Return the mean position of the records that link to each, the short way round wrapped edges."""
        result = place.copy()
        for record in set(links[:, 1].tolist()):
            others = links[links[:, 1] == record, 0]
            result[record] = (place[others] + side * np.round((centres[record] - centres[others]) / side)).mean(axis=0)
        return result

    for _ in range(4):
        place = place / 2 + (compute_means(history.links) + compute_means(history.links[:, ::-1])) / 4
    tangent = (compute_means(history.links[:, ::-1]) - compute_means(history.links)) / 2
    assert np.abs(place - centres).max() > 0.1
    np.testing.assert_allclose(run_task(eased_links.ease_links(history)), [place, tangent], atol=1e-5)


def test_easing_in_slabs_equals_easing_in_one(monkeypatch):
    history = simulate(make_run(load_recipe()), 50)
    whole = run_task(eased_links.ease_links(history))
    monkeypatch.setattr(eased_links, "_RECORDS_AT_ONCE", 100)
    np.testing.assert_array_equal(run_task(eased_links.ease_links(history)), whole)
