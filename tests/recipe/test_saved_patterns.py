"""A saved present goes on as the run did."""

import struct

import pytest

from stratalife import api
from stratalife.engine.worlds.shapes import SHAPES
from stratalife.formats.named_rules import NAMED_RULES
from stratalife.formats.surfaces import write_faces
from stratalife.recipe.named_rules import use_named_rule

QUIET = {"run.spontaneous": 0, "run.generations": 9}
OWN_MESH = {"world.shape": "mesh", "world.mesh": write_faces(SHAPES["torus"](20, 15))}


def save_and_read(life, path, warning, into=None):
    with pytest.warns(UserWarning, match=warning):
        life.save_pattern(path, generation=4)
    return api.simulate(api.read_pattern(path, into).updated({"run.generations": 5}))


@pytest.mark.parametrize(
    ("preset", "settings", "warning"),
    [
        ("stratasphere", {"world.size": 7, "run.rule": "Star Wars"}, "it has no such sphere"),
        ("hexsphere", {}, "it has no such surface"),
        ("life-2d", {"run.rule": "B3/S23@1ff"}, "neighbourhood given with @"),
        ("life-3d", {"world.size": 101}, "from 3 to 100 cells"),
        ("life-3d", {"world.edges": "dead"}, "cubes with wrapped edges"),
    ],
)
def test_what_golly_cannot_run_says_so_and_reads_back(tmp_path, preset, settings, warning):
    life = api.simulate(api.load_recipe(preset, QUIET | settings))
    path = tmp_path / ("a.rle3" if preset == "life-3d" else "a.rle")
    assert save_and_read(life, path, warning).alive() == life.alive() != []


def test_cells_from_a_users_mesh_need_that_mesh(tmp_path):
    life = api.simulate(api.load_recipe("torus", QUIET | OWN_MESH))
    assert save_and_read(life, tmp_path / "a.rle", "surface", life.recipe).alive() == life.alive() != []
    with pytest.raises(api.StratalifeError, match="a mesh of 300 faces"):
        api.read_pattern(tmp_path / "a.rle")
    with pytest.raises(api.StratalifeError, match="saved from a surface"):
        api.read_pattern(tmp_path / "a.rle", api.load_recipe("life-2d"))


def test_a_vox_file_has_the_volumes_cells_with_z_up_and_reads_back(tmp_path):
    life = api.simulate(api.load_recipe("life-3d", QUIET | {"world.size": (30, 40, 50)}))
    life.save_pattern(tmp_path / "a.vox")
    data = (tmp_path / "a.vox").read_bytes()
    *head, count = struct.unpack_from("<4si4sii4sii3i4siii", data)
    assert head[:11] == [b"VOX ", 150, b"MAIN", 0, len(data) - 20, b"SIZE", 12, 0, 30, 40, 50]
    voxels = struct.iter_unpack("4B", data[60 : 60 + 4 * count])
    assert sorted((x - 15, y - 20, z - 25) for x, y, z, _ in voxels) == sorted(life.alive())
    assert api.simulate(api.read_pattern(tmp_path / "a.vox").updated(QUIET)).alive(0) == life.alive()


@pytest.mark.thorough
@pytest.mark.parametrize(("preset", "dimensions"), [("stratasphere", 2), ("life-2d", 2), ("life-3d", 3)])
def test_each_named_rule_has_a_start_that_lives(preset, dimensions):
    dead = []
    for rule in NAMED_RULES[dimensions]:
        for seed in range(3):
            recipe = use_named_rule(api.load_recipe(preset, {"run.spontaneous": 0, "run.seed": seed}), rule.title)
            counts = api.simulate(recipe.updated({"run.generations": 100, "run.keep": 1})).census()
            if not 0 < counts.alive < 0.97 * counts.cells:
                dead.append((rule.title, seed, counts.alive))
    assert dead == []
