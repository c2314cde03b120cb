import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stratalife.errors import StratalifeError
from stratalife.recipe.presets.catalog import list_built_in_files, load_recipe
from stratalife.recipe.run import make_run
from stratalife.recipe.schema.recipe import SETTINGS, Recipe
from stratalife.recipe.schema.toml import FORMAT_1_DEFAULTS, read_recipe, read_value, write_recipe

TEXT = 'description = "Caf\u00e9"\n\n[run]\nseed = 5\n'


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_each_setting_has_a_valid_default_and_a_tooltip(setting):
    assert setting.read(setting.default) == setting.default
    assert len(setting.tooltip) > len(setting.label)


@pytest.mark.parametrize("name", list_built_in_files())
def test_each_preset_is_described_and_reads_back(name):
    recipe = load_recipe(name)
    make_run(recipe)
    assert recipe.description
    assert read_recipe(write_recipe(recipe)) == recipe


@given(st.text(), st.text(), st.floats(0, 1))
def test_what_is_written_reads_back(description, name, density):
    values = {"look.cell_object": name, "start.density": density, "highlight.cells": [3, {"cell": 4, "generation": 1}]}
    recipe = Recipe(description).updated(values)
    assert read_recipe(write_recipe(recipe)) == recipe


@given(st.sampled_from(list(SETTINGS)), st.text() | st.from_regex(r'[-0-9.,\[\]{}="a-z ]{1,12}', fullmatch=True))
def test_any_text_gives_a_value_or_a_plain_error(key, text):
    try:
        outcome = Recipe().updated({key: read_value(key, text)})
    except StratalifeError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert key in outcome
    else:
        assert read_recipe(write_recipe(outcome)) == outcome


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("start.density", ".25", 0.25),
        ("run.seed", "007", 7),
        ("view.fur", "false", False),
        ("view.fur", "False", False),
        ("look.cells", "Cubes", "cubes"),
        ("look.cell_object", "123", "123"),
        ("look.color_1", "123456", "#123456"),
        ("render.resolution", "640x480", (640, 480)),
        ("highlight.cells", "7", ((7, None),)),
    ],
)
def test_values_are_read_as_people_type_them(key, text, value):
    assert Recipe().updated({key: read_value(key, text)})[key] == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[start]\ndensity = 1.5", "start.density must be a number from 0 to 1, not 1.5"),
        ("[start]\ndensity = nan", "start.density must be a number"),
        ("[run]\nseed = true", "run.seed must be a whole number from 0 to 2147483647, not true"),
        ("[run]\nseed = 1.5", "run.seed must be a whole number"),
        ("[view]\ngradiant = 2", "no setting 'view.gradiant'. The nearest is 'view.gradient'"),
        ("[world]\nseed = 2", "The nearest is 'run.seed'"),
        ("density = 0.2", "The nearest is 'start.density'"),
        ("[run]\nseed = 1\ngenerations = = 2\n", "line 3"),
        ('[run]\nrule = "B3', "line 2"),
        ("\n", "The recipe is empty"),
        ("format = 99", "format 99.*Update Stratalife"),
    ],
)
def test_a_bad_recipe_names_the_cause(text, message):
    with pytest.raises(StratalifeError, match=message):
        read_recipe(text)


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace(" ", "\u00a0").encode(),
        *(TEXT.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(TEXT.replace("\n", end).encode() for end in ("\r\n", "\r")),
    ],
)
def test_a_recipe_file_reads_however_it_was_saved(tmp_path, data):
    (tmp_path / "mine.txt").write_bytes(data)
    assert load_recipe(str(tmp_path / "mine.txt")) == Recipe("Caf\u00e9").updated({"run.seed": 5} | FORMAT_1_DEFAULTS)


def test_a_recipe_without_a_rule_takes_its_patterns():
    run = make_run(
        read_recipe('world.kind = "plane"\n[start]\nkind = "pattern"\npattern = "x=1,y=1,rule=B1/S:P7,5\\no!"')
    )
    assert (run.step_settings.rule.birth, run.world.cell_count) == ({1}, 35)


@pytest.mark.parametrize("space", [" ", "\u00a0"])
def test_a_recipe_in_an_older_encoding_keeps_its_settings(tmp_path, space):
    (tmp_path / "mine.txt").write_bytes(TEXT.replace(" ", space).encode("cp1252"))
    recipe = load_recipe(str(tmp_path / "mine.txt"))
    assert (recipe.run.seed, recipe.description[:3]) == (5, "Caf")
