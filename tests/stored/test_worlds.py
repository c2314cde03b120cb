"""A scene for each world, saved by the first release, against what that release read from it.

Each has two figures of one run with changes: one has a highlight and a keyed film, and the other keys set by hand.
"""

import hashlib
import json
from pathlib import Path

import bpy
import pytest
from edits import extend, open_migrated, rebuild
from scene.inspection import parts

from stratalife import api
from stratalife.scene.blender import compat
from stratalife.scene.editing.change import change_figure
from stratalife.scene.figure.figure import Figure
from stratalife.scene.film.film import Film

STORED = Path(__file__).parent
EXPECTED = json.loads((STORED / "worlds-2.json").read_text())
PRESET_CELLS = json.loads((STORED / "preset-cells.json").read_text())


@pytest.fixture(params=list(EXPECTED))
def stored(request):
    open_migrated(STORED / "worlds-2.blend")
    scene = bpy.context.window.scene = bpy.data.scenes[request.param]
    # Until its graph is active, a scene does not copy keyed values back to its objects.
    bpy.context.evaluated_depsgraph_get()
    filmed, edited = (Figure(bpy.data.objects[f"{scene.name} {name}"]) for name in ("filmed", "edited"))
    return scene, filmed, edited, EXPECTED[scene.name]


def cells_digest(life):
    arrays = life.arrays()
    data = b"".join(arrays[name].astype("<i8").tobytes() for name in ("generation", "cell"))
    return hashlib.sha256(data).hexdigest()[:16]


def keys_of(owner):
    return {
        f"{curve.data_path}[{curve.array_index}]": [[round(x, 3) for x in key.co] for key in curve.keyframe_points]
        for curve in compat.get_fcurves(owner)
    }


def all_keys(scene, filmed, edited):
    owners = {"filmed": filmed.object, "edited": edited.object, "camera": scene.camera, "pivot": scene.camera.parent}
    return {name: sorted(keys_of(owner).values()) for name, owner in owners.items()}


def test_stored_figures_open_whole_and_play(stored):
    scene, filmed, edited, expected = stored
    for frame, counts in expected["counts"].items():
        scene.frame_set(int(frame))
        assert len(parts(filmed)) > 2
        assert [list(figure.census()) for figure in (filmed, edited)] == counts
    for figure in (filmed, edited):
        figure.check()
        assert cells_digest(api.blender.life_of(figure.object)) == expected["cells"]
    assert filmed.readout == expected["highlight"]
    assert (Film(filmed, scene).is_keyed, Film(filmed, scene).is_edited, edited.playback.is_edited) == (
        True,
        False,
        True,
    )
    assert edited.inputs["look.cell_size"] == 0.5


def test_stored_figures_extend_and_their_films_follow(stored):
    scene, filmed, edited, expected = stored
    stored_keys = {name: sorted(keys.values()) for name, keys in expected["keys"].items()}
    assert all_keys(scene, filmed, edited) == stored_keys
    for figure in (filmed, edited):
        extend(figure, 20)
        change_figure(figure, {"look.link_width": 2})
        assert cells_digest(api.blender.life_of(figure.object)) == expected["cells_to_20"]
    assert all_keys(scene, filmed, edited)["edited"] == stored_keys["edited"]
    assert (Film(filmed, scene).is_keyed, filmed.playback.reaches(scene, 20)) == (True, True)
    scene.frame_set(41)
    assert edited.inputs["look.cell_size"] == 0.9


@pytest.mark.thorough
@pytest.mark.parametrize("name", PRESET_CELLS)
def test_a_released_preset_keeps_its_cells(name):
    assert cells_digest(api.simulate(api.load_recipe(name))) == PRESET_CELLS[name]


@pytest.mark.thorough
def test_stored_figures_keep_their_trees_until_rebuild_and_their_keys_after_it(stored):
    scene, filmed, edited, expected = stored
    for figure in (filmed, edited):
        old_tree = figure.inputs.modifier.node_group
        change_figure(figure, {"look.link_width": 2})
        assert (figure.inputs.modifier.node_group, figure.is_outdated) == (old_tree, True)
        rebuild(figure)
        assert (figure.is_outdated, figure.inputs["look.link_width"], figure.inputs["look.strength"]) == (False, 2, 1)
    assert all_keys(scene, filmed, edited) == {name: sorted(keys.values()) for name, keys in expected["keys"].items()}


@pytest.mark.thorough
def test_a_setting_that_a_stored_tree_lacks_brings_the_figure_up_to_date(stored):
    _, _, edited, _ = stored
    change_figure(edited, {"view.halo": 0.5})
    assert (edited.is_outdated, edited.inputs["view.halo"], len(parts(edited)) > 1) == (False, 0.5, True)
