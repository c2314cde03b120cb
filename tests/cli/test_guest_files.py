"""Every verb, run in a folder that holds work, changes only the files that it was asked to write."""

import os
import re
import stat
import sys
from pathlib import Path

import pytest

from stratalife.cli import main
from stratalife.cli.arguments import make_parser

RECIPE = '# Mine\n[world]\nkind = "plane"\nsize = [8, 8]\n[run]\ngenerations = 3\n'
RECIPE += '[render]\nresolution = "16x16"\nsamples = 1\n'
OUTPUTS = ["out.npz", "out.csv", "out.rle", "out.blend", "out.png", "out.mp4", "out.ply", "out.glb", "out.usdc"]
OUTPUTS += ["out.abc", "out.stl", "out.graphml", "out_links.csv", "out_arrival.png"]
NUMBERED_OUTPUTS = ["out_0001.png", "out_0002.png"]
# Names that Blender, its exporters or Stratalife might take for their own.
BYSTANDERS = [
    *("out.blend1", "out.blend@", "out.bin", "out.jpg", "out (2).png", "out_0003.png", "out0001.png", "partial.png"),
    *("scene.blend", "worker.py", "template.json", "textures/out.png", ".stratalife-notes/partial.png"),
    *("out.mp4.frames/notes.txt", "out.mp4.frames/mine/0000001.png", "job/notes.txt", "job/frames/mine.png"),
]
WRITTEN_BY_COMMAND = {
    "presets": [],
    "find-rules r.toml --tries 1": [],
    "run r.toml --pattern p.rle --save-history out.npz --save-census out.csv --save-pattern out.rle": OUTPUTS[:3],
    "build r.toml -o out.blend": ["out.blend"],
    "render r.toml -o out.png": ["out.png"],
    "render r.toml --frames 1-2 -o out.png": NUMBERED_OUTPUTS,
    "render r.toml --frames 1-2 -o out.mp4": ["out.mp4"],
    "bake r.toml --frames 1-2 -o out.png": [*NUMBERED_OUTPUTS, "out_arrival.png"],
    "export r.toml -o out.ply": ["out.ply"],
    "export r.toml -o out.glb": ["out.glb"],
    "export r.toml -o out.usdc": ["out.usdc"],
    "export r.toml --frames 1-2 -o out.abc": ["out.abc"],
    "export r.toml --set print.size=20 -o out.stl": ["out.stl"],
    "run r.toml --save-history out.csv": ["out.csv", "out_links.csv"],
    "run r.toml --save-history out.graphml": ["out.graphml"],
}


@pytest.fixture(autouse=True)
def _in_a_folder_that_holds_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STRATALIFE_PRESETS", str(tmp_path / "presets"))
    contents = {name: f"The user's {name}" for name in [*OUTPUTS, *NUMBERED_OUTPUTS, *BYSTANDERS, "presets/Mine.png"]}
    for name, text in (contents | {"r.toml": RECIPE, "presets/Mine.toml": RECIPE, "p.rle": "3o!"}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        Path(name).chmod(0o600)


def read_tree():
    """Return the mode of everything in the folder, with each file's time and contents."""
    return {
        path.as_posix(): (
            stat.S_IMODE(path.stat().st_mode),
            path.is_file() and (path.stat().st_mtime, path.read_bytes()),
        )
        for path in Path().rglob("*")
    }


def list_changes(before):
    after = read_tree()
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def assert_refused(capsys, command, message):
    before = read_tree()
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err
    assert list_changes(before) == []


def test_every_verb_is_tried():
    verbs = re.findall(r"(?m)^    (\S+)", make_parser().format_help())
    assert set(verbs) == {command.split()[0] for command in WRITTEN_BY_COMMAND} | {"farm"}


@pytest.mark.thorough
@pytest.mark.versioned
@pytest.mark.parametrize(("command", "written"), WRITTEN_BY_COMMAND.items(), ids=WRITTEN_BY_COMMAND)
def test_only_the_outputs_change_and_they_keep_their_modes(command, written):
    before = read_tree()
    assert main(command.split()) == 0
    assert list_changes(before) == sorted(written)
    assert [read_tree()[name][0] for name in written] == [before[name][0] for name in written]


@pytest.mark.parametrize(
    ("command", "name"), [(command, name) for command, names in WRITTEN_BY_COMMAND.items() for name in names]
)
def test_a_read_only_output_is_refused_before_anything_is_written(capsys, command, name):
    Path(name).chmod(0o444)
    assert_refused(capsys, command, f"Cannot write {name}: it is read-only.\n")


@pytest.mark.parametrize(
    "command",
    [
        "run r.toml --save-census r.toml",
        "run r.toml --save-history textures/../r.toml",
        "run Mine --save-census presets/Mine.toml",
        "run --pattern p.rle --save-pattern p.rle",
        "run r.toml --pattern p.rle --save-census p.rle",
        "build scene.blend -o scene.blend",
    ],
)
def test_an_input_is_never_the_output(capsys, command):
    assert_refused(capsys, command, "would replace the input")


@pytest.mark.parametrize("link", [os.link] if sys.platform == "win32" else [os.link, os.symlink])
@pytest.mark.parametrize(
    ("command", "name"), [(command, name) for command, names in WRITTEN_BY_COMMAND.items() for name in names]
)
def test_a_link_to_an_input_is_never_the_output(capsys, command, name, link):
    Path(name).unlink()
    link("r.toml", name)
    assert_refused(capsys, command, "would replace the input r.toml")


@pytest.mark.parametrize(("first", "second"), [("out.csv", "./out.csv"), ("new.rle", "NEW.rle")])
def test_two_outputs_are_never_one_file(capsys, first, second):
    assert_refused(capsys, f"run r.toml --save-history {first} --save-census {second}", "a name of its own")


@pytest.mark.parametrize("verb", ["run --save-census", "build -o", "render -o", "export -o", "farm -o"])
def test_an_illegal_name_is_refused_before_the_work(capsys, verb):
    suffix = {"build -o": ".blend", "export -o": ".ply"}.get(verb, ".mp4")
    name = "what?" if sys.platform == "win32" else "x" * 300
    assert_refused(capsys, f"{verb} {name}{suffix} --generations 999999", f"Cannot write {name}{suffix}")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks a file that is open")
@pytest.mark.parametrize("name", ["out.png", "out.mp4"])
def test_a_render_survives_a_locked_destination(capsys, name):
    before = read_tree()
    with Path(name).open():
        assert main(["render", "r.toml", "--frames", "1", "-o", name]) == 2
    kept = Path(re.search(r"is kept as (.*\.(png|mp4))\.", capsys.readouterr().err)[1])
    assert re.match(rb".PNG|....ftyp", kept.read_bytes())
    assert set(list_changes(before)).isdisjoint(before)
