import numpy as np
import pytest
from making import ran

from stratalife.engine.stepping import simulate
from stratalife.recipe.presets import load_recipe
from stratalife.recipe.running import run_of
from stratalife.scene import easing
from stratalife.work import finish


@pytest.mark.parametrize("world", [{"world_kind": "sphere"}, {"world_edges": "wrapped"}, {"world_edges": "open"}])
def test_each_record_is_drawn_toward_its_parents_and_its_children(world):
    _, history = ran(8, world_size=7, run_spontaneous=0.02, **world)
    place = centres = history.world.centres(history.cell).astype(float)
    side = 7 if world.get("world_edges") == "wrapped" else 1e9

    def means(links):
        """The short way round, where edges are wrapped."""
        found = place.copy()
        for record in set(links[:, 1].tolist()):
            others = links[links[:, 1] == record, 0]
            found[record] = (place[others] + side * np.round((centres[record] - centres[others]) / side)).mean(axis=0)
        return found

    for _ in range(4):
        place = place / 2 + (means(history.links) + means(history.links[:, ::-1])) / 4
    tangent = (means(history.links[:, ::-1]) - means(history.links)) / 2
    assert np.abs(place - centres).max() > 0.1
    np.testing.assert_allclose(finish(easing.easing(history)), [place, tangent], atol=1e-5)


def test_easing_in_slabs_equals_easing_in_one(monkeypatch):
    history = simulate(run_of(load_recipe()), 50)
    whole = finish(easing.easing(history))
    monkeypatch.setattr(easing, "_RECORDS_AT_ONCE", 100)
    np.testing.assert_array_equal(finish(easing.easing(history)), whole)
