import json
import re
import subprocess
import sys

import bpy
import numpy as np
import pytest
from scene.inspection import read_picture

from stratalife.cli import main
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.scene.figure.figure import find_figures

SMALL = ["--size", "6", "--generations", "8"]
QUICK = ["--resolution", "48x32", "--samples", "2"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_presets_lists_names_and_descriptions(capsys):
    assert main(["presets"]) == 0
    listed = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert listed["stratasphere"] == load_recipe().description


def test_run_prints_only_json_and_never_imports_blender(pytestconfig):
    script = "import sys; from stratalife.cli import main; main(sys.argv[1:]); assert 'bpy' not in sys.modules"
    arguments = ["run", "--json", "--seed", "3", "--set", "run.generations=20"]
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=pytestconfig.rootpath)
    expected = simulate(make_run(load_recipe().updated({"run.seed": 3})), 20).census(20)
    assert json.loads(output) == dict(zip(["generation", "cells", "alive", "lives", "on_line"], expected, strict=True))


def test_run_saves_the_history_and_the_census(tmp_path):
    assert main(["run", *SMALL, "--save-history", "h.npz", "--save-census", "c.csv"]) == 0
    saved = np.load("h.npz")
    assert (saved["centres"].shape, saved["neighbours"].shape) == ((216, 3), (216, 8))
    assert set(np.diff(saved["generation"][saved["links"]]).ravel()) == {1}
    assert (saved["reach"] >= saved["generation"]).all()
    census = np.genfromtxt("c.csv", delimiter=",", names=True)
    assert census["alive"].tolist() == np.bincount(saved["generation"]).tolist()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.csv", "h.npz"]


@pytest.mark.thorough
def test_a_built_scene_holds_the_figure_and_renders_as_the_recipe_does():
    assert main(["build", *SMALL, *QUICK, "-o", "my scene.blend"]) == 0
    assert main(["render", *SMALL, *QUICK, "-o", "direct.png"]) == 0
    assert main(["render", "my scene.blend", "-o", "sav\u00e9d #1.PNG"]) == 0
    assert [figure.census().generation for figure in find_figures(bpy.data.objects)] == [8]
    direct = read_picture(bpy.path.abspath("//direct.png"))
    assert (direct.shape, direct.max() > 0.5) == ((32, 48, 3), True)
    np.testing.assert_allclose(read_picture(bpy.path.abspath("//sav\u00e9d #1.PNG")), direct, atol=0.02)


@pytest.mark.thorough
def test_render_writes_numbered_frames_and_other_formats(tmp_path):
    assert main(["render", *SMALL, *QUICK, "--frames", "4-5", "-o", "f.jpg"]) == 0
    assert main(["render", *SMALL, *QUICK, "-o", "f.exr"]) == 0
    starts = {path.name: path.read_bytes()[:2] for path in tmp_path.iterdir()}
    assert starts == {"f_0004.jpg": b"\xff\xd8", "f_0005.jpg": b"\xff\xd8", "f.exr": b"v/"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --density 2", "start.density must be a number from 0 to 1, not 2"),
        ("run --set view.windw=3", "The nearest is 'view.window'"),
        ("run --set nonsense", "section.key=value"),
        ("run stratosphere", "The nearest is 'stratasphere'"),
        ("run missing.toml", "Cannot read missing.toml: no such file"),
        ("run broken.toml", "line 2"),
        ("run --bogus", "--bogus"),
        ("run --generations 999999 --save-census kept.png/c.csv", "no folder kept.png"),
        ("render --generations 999999 -o nowhere/out.png", "no folder nowhere"),
        ("render -o folder.png", "it is a folder"),
        ("render -o out.tga", "must end in .png"),
        ("render --frames 9-2 -o kept.png", "rising range"),
        ("render --resolution big -o kept.png", "render.resolution must be like"),
        ("render --set highlight.cells=9999 -o kept.png", "9999"),
        ("render --density 0 --spontaneous 0 --set highlight.cells=5 -o kept.png", "Cell 5 is not alive"),
        ("render missing.blend -o kept.png", "Cannot read missing.blend"),
        ("render broken.blend -o kept.png", "Cannot open broken.blend"),
        ("render broken.blend --seed 3 -o kept.png", "run.seed cannot be set on a .blend"),
        ("render --look chalk -o kept.png", "look.name must be one of glow, ink"),
        ("render --shots growth,zoom -o film.mp4", "shot must be one of turntable"),
        ("export -o mesh.obj", "must end in .glb"),
        ("export --frames 1-9 -o mesh.ply", "holds one frame"),
        ("export --frame 1-9 -o mesh.abc", "use --frames"),
        ("export --size 6 --set print.wire=20 -o solid.stl", "a tenth of print.size"),
        ("export --size 6 --density 0 --spontaneous 0 -o solid.stl", "nothing to print"),
        ("run --save-history lineage.zip", "must end in .npz"),
        ("farm -o kept.png", "needs a folder"),
        ("farm --chunk 0 -o job", "--chunk must be"),
        ("build -o scene.txt", "must end in .blend"),
    ],
)
def test_bad_input_gets_status_2_and_one_message_and_changes_no_file(tmp_path, capsys, command, message):
    for name in ("broken.toml", "broken.blend", "kept.png"):
        (tmp_path / name).write_text("[run]\nseed = \n")
    (tmp_path / "folder.png").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}
    assert main(command.split()) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert message in errors
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.thorough
def test_a_material_that_the_scene_lacks_gets_a_warning(capsys):
    assert main(["build", *SMALL, "--set", "look.link_material=Mine", "-o", "scene.blend"]) == 0
    assert re.search("warning: .*Mine", capsys.readouterr().err)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder that not even root can write")
def test_a_folder_that_cannot_be_written_is_named(capsys):
    assert main(["render", "-o", "/sys/out.png"]) == 2
    assert "Cannot write /sys/out.png" in capsys.readouterr().err
