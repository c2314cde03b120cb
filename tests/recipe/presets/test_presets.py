import os
import sys
import tomllib

import numpy as np
import pytest
from PIL import Image

from stratalife.cli import main
from stratalife.engine.stepping import simulate
from stratalife.errors import StratalifeError
from stratalife.formats.png import encode_png
from stratalife.recipe.presets import folders
from stratalife.recipe.presets.catalog import list_built_in_files, load_recipe, read_catalog, read_preset
from stratalife.recipe.presets.user_presets import (
    THUMBNAIL_PIXELS,
    NameTakenError,
    delete_preset,
    format_preset,
    rename_preset,
    save_preset,
)
from stratalife.recipe.run import make_run
from stratalife.recipe.schema.looks import LOOKS
from stratalife.recipe.schema.recipe import Recipe
from stratalife.recipe.schema.toml import read_recipe
from stratalife.recipe.seed_finder import find_seeds
from stratalife.tasks import run_task

MY_RECIPE = load_recipe().updated({"run.seed": 5, "look.name": "ink", "look.color_2": "#123456"})
THUMBNAIL = encode_png(np.full((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS, 3), 0.5))
AWKWARD_NAMES = [
    "a/b",
    "../../up",
    "C:\\x",
    'say "hi"',
    "it's",
    "\u751f\u547d",
    "con",
    ".",
    "x.toml",
    "#1 {a}",
    "long" * 50,
]


def test_there_are_many_built_in_presets_in_every_world_each_with_a_thumbnail():
    presets = list(read_catalog().presets.values())
    assert len({repr(preset.recipe) for preset in presets}) == len(presets) >= 12
    for kind in ("sphere", "plane", "volume"):
        assert sum(preset.recipe.world.kind == kind for preset in presets) >= 3
    assert all(preset.recipe.description and preset.thumbnail.is_file() for preset in presets)


@pytest.mark.parametrize("name", list_built_in_files())
def test_a_built_in_preset_ends_alive_and_survives_being_written(name):
    recipe = load_recipe(name)
    assert len(simulate(make_run(recipe), recipe.run.generations).alive(recipe.run.generations))
    assert read_recipe(format_preset(name, recipe)) == recipe


def test_a_preset_holds_only_what_differs_from_its_look():
    assert tomllib.loads(format_preset("Mine", MY_RECIPE))["look"] == {"name": "ink", "color_2": "#123456"}


@pytest.mark.parametrize("look", LOOKS)
def test_a_look_leaves_nothing_of_itself_in_the_next(look):
    assert Recipe().updated({"look.name": look}).updated({"look.name": "glow"}) == Recipe()


def test_any_name_works_and_stays_inside_the_folder(user_presets):
    for seed, name in enumerate([*AWKWARD_NAMES, "Case", "case"]):
        save_preset(name, MY_RECIPE.updated({"run.seed": seed}), THUMBNAIL)
    assert [load_recipe(name).run.seed for name in [*AWKWARD_NAMES, "Case", "case"]] == list(
        range(len(AWKWARD_NAMES) + 2)
    )
    files = [path for path in user_presets.parent.rglob("*") if path.is_file()]
    assert ({path.parent for path in files}, len({path.name.lower() for path in files})) == ({user_presets}, 26)


def test_replacing_needs_consent_and_built_in_presets_are_read_only():
    save_preset("Mine", MY_RECIPE)
    with pytest.raises(NameTakenError):
        save_preset(" Mine ", Recipe())
    assert load_recipe("Mine") == MY_RECIPE
    save_preset("Mine", Recipe(), replace=True)
    assert load_recipe("Mine") == Recipe()
    for change in (
        lambda: save_preset("life-2d", MY_RECIPE, replace=True),
        lambda: delete_preset("life-2d"),
        lambda: rename_preset("life-2d", "Other"),
        lambda: rename_preset("Mine", "life-2d", replace=True),
    ):
        with pytest.raises(StratalifeError, match="read-only"):
            change()
    with pytest.raises(StratalifeError, match="needs a name"):
        save_preset("  ", MY_RECIPE)


def test_renaming_and_deleting_take_the_thumbnail_along(user_presets):
    save_preset("Old", MY_RECIPE, THUMBNAIL)
    assert rename_preset("Old", "New").thumbnail.read_bytes() == THUMBNAIL
    assert [path.name[:4] for path in user_presets.iterdir()] == ["new-", "new-"]
    assert ("Old" in read_catalog().presets, load_recipe("New")) == (False, MY_RECIPE)
    delete_preset("New")
    assert not list(user_presets.iterdir())


@pytest.mark.parametrize(
    "change",
    [
        lambda: save_preset("Mine", Recipe(), replace=True),
        lambda: save_preset("Mine", Recipe(), THUMBNAIL, replace=True),
        lambda: rename_preset("Mine", "New"),
        lambda: rename_preset("Other", "Mine", replace=True),
        lambda: delete_preset("Mine"),
    ],
    ids=["replace", "replace with a thumbnail", "rename", "rename onto", "delete"],
)
class TestChangingAPreset:
    def test_the_users_picture_beside_it_stays(self, change):
        picture = save_preset("Mine", MY_RECIPE).thumbnail
        save_preset("Other", Recipe(), THUMBNAIL)
        Image.new("RGB", (THUMBNAIL_PIXELS, THUMBNAIL_PIXELS), "red").save(picture)
        before = picture.read_bytes()
        change()
        assert picture.read_bytes() == before

    def test_a_read_only_one_is_refused_and_no_file_changes(self, change, user_presets):
        save_preset("Mine", MY_RECIPE, THUMBNAIL).path.chmod(0o444)
        save_preset("Other", Recipe(), THUMBNAIL)
        before = {path: path.read_bytes() for path in user_presets.iterdir()}
        with pytest.raises(StratalifeError, match="it is read-only"):
            change()
        assert {path: path.read_bytes() for path in user_presets.iterdir()} == before


def test_a_new_preset_does_not_take_the_name_of_a_picture():
    picture = save_preset("Mine", MY_RECIPE).thumbnail
    delete_preset("Mine")
    picture.write_text("theirs")
    assert save_preset("Mine", MY_RECIPE, THUMBNAIL).thumbnail.read_bytes() == THUMBNAIL
    assert picture.read_text() == "theirs"


@pytest.mark.parametrize(
    ("head", "renamed_head"),
    [("# Notes\nname = 'mine'  # Why\n", '# Notes\nname = "New"  # Why\n'), ("# Notes\n", 'name = "New"\n# Notes\n')],
)
def test_renaming_a_preset_written_by_hand_changes_only_its_name(user_presets, head, renamed_head):
    body = '[look]\nname = "ink"  # For print\n'
    user_presets.mkdir(parents=True)
    (user_presets / "mine.toml").write_text(head + body)
    rename_preset("mine", "New")
    assert {path.name: path.read_text() for path in user_presets.iterdir()} == {"mine.toml": renamed_head + body}


def test_a_failed_write_leaves_the_old_preset(monkeypatch, user_presets):
    def fail_with_full_disk(_):
        raise OSError(28, "No space left on device")

    save_preset("Mine", MY_RECIPE)
    monkeypatch.setattr(os, "fsync", fail_with_full_disk)
    with pytest.raises(StratalifeError, match="no space left"):
        save_preset("Mine", Recipe(), replace=True)
    assert (load_recipe("Mine"), len(list(user_presets.iterdir()))) == (MY_RECIPE, 1)


def test_broken_and_newer_files_are_reported_and_hide_nothing(user_presets, capsys):
    save_preset("Mine", MY_RECIPE)
    (user_presets / "broken.toml").write_text("[run\n")
    (user_presets / "newer.toml").write_text("format = 99\n[future]\nx = 1")
    (user_presets / "by hand.TOML").write_text("[run]\nseed = 9", encoding="utf-16")
    (user_presets / "life-2d.toml").write_text("[run]\nseed = 10")
    assert main(["presets"]) == 0
    listed, warnings = capsys.readouterr()
    assert all(name in listed for name in ("Mine", "by hand", "life-2d (2)"))
    assert all(words in warnings for words in ("broken.toml", "newer.toml: The recipe has format 99"))
    assert (load_recipe("by hand").run.seed, load_recipe("life-2d").run.seed) == (9, 3)


def test_the_command_line_finds_the_extensions_folder_without_blender(monkeypatch, tmp_path):
    folder = tmp_path / "extensions" / ".user" / "user_default" / "stratalife" / "presets"
    monkeypatch.setenv("STRATALIFE_PRESETS", str(folder))
    save_preset("Mine", MY_RECIPE)
    monkeypatch.delenv("STRATALIFE_PRESETS")
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path))
    assert (folders.get_user_folders()[0], load_recipe("Mine")) == (folder, MY_RECIPE)


SETTINGS_FOLDERS = {
    "linux": [".config/blender/4.5", ".var/app/org.blender.Blender/config/blender/4.5", "bin/portable"],
    "darwin": ["Library/Application Support/Blender/4.5", "Resources/portable"],
    "win32": [
        "Roaming/Blender Foundation/Blender/4.5",
        "Local/Packages/BlenderFoundation.Blender4.5LTS_abc/LocalCache/Roaming/Blender Foundation/Blender/4.5",
        "bin/portable",
    ],
}


@pytest.mark.parametrize("settings", SETTINGS_FOLDERS[sys.platform])
def test_the_command_line_finds_the_presets_of_each_kind_of_build(monkeypatch, tmp_path, settings):
    monkeypatch.setenv("STRATALIFE_PRESETS", str(tmp_path / settings / "extensions/.user/repo/stratalife/presets"))
    save_preset("Mine", MY_RECIPE)
    (tmp_path / "bin").mkdir(exist_ok=True)
    (tmp_path / "bin" / ("blender.exe" if sys.platform == "win32" else "blender")).touch(0o755)
    for name in ("STRATALIFE_PRESETS", "BLENDER_USER_RESOURCES", "BLENDER_USER_EXTENSIONS", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in {"HOME": "", "APPDATA": "Roaming", "LOCALAPPDATA": "Local", "PATH": "bin"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    assert load_recipe("Mine") == MY_RECIPE


def test_a_preset_of_format_1_opens_whole(pytestconfig):
    path = pytestconfig.rootpath / "tests" / "stored" / "format-1.toml"
    recipe = read_preset(path).recipe
    stored = tomllib.loads(path.read_text())
    assert (recipe.view.gradient, recipe.look.color_4, recipe.look.finish) == (1.5, "#20c080", "glow")
    assert recipe.run.changes[0]["drawn"] == tuple(stored["run"]["changes"][0]["drawn"])
    assert simulate(make_run(recipe), 12).census(12) == (12, 384, 70, 623, 465)


def test_found_seeds_are_the_best_of_those_tried():
    recipe = load_recipe().updated({"world.size": 8, "run.generations": 20, "run.seed": 10})
    counts = {seed: simulate(make_run(recipe.updated({"run.seed": seed})), 20).census(20) for seed in range(10, 30)}
    offers = run_task(find_seeds(recipe, 20, 3))
    best_seeds = sorted(counts, key=lambda seed: -counts[seed].alive * counts[seed].on_line)[:3]
    assert [offer.seed for offer in offers] == best_seeds
    with pytest.raises(StratalifeError, match="every seed gives the same"):
        run_task(find_seeds(load_recipe("pulsar"), 5, 3))
