import pytest

from stratalife import api
from stratalife.cli import main
from stratalife.engine.rules.neighbourhoods import MOORE_3D
from stratalife.formats.rules import read_rule

pytestmark = pytest.mark.thorough

SMALL_VOLUME = api.load_recipe("life-3d", {"world.size": 24, "start.region": 6})


def lasts(rule, seed):
    """Return whether a rule is still alive after 200 generations, in less than a third of the volume."""
    recipe = api.load_recipe("life-3d", {"run.rule": rule, "run.seed": seed, "run.generations": 200})
    census = api.simulate(recipe).census()
    return 0 < census.alive < census.cells / 3


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--seed", "7", "--masks"], ["--near"]])
def test_the_first_offers_last_200_generations_from_a_new_seed(capsys, flags):
    assert main(["find-rules", *flags]) == 0
    rules = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert sum(lasts(rule, 991) for rule in rules[:3]) >= 2


def test_a_search_follows_its_seed_and_its_offers_hold():
    first, again, other = (
        api.find_rules(SMALL_VOLUME.updated({"run.seed": seed}), tries=80, count=2) for seed in (1, 1, 2)
    )
    assert first == again != other
    life = api.simulate(SMALL_VOLUME.updated({"run.rule": first[0].rule, "run.generations": 200}))
    alive = life.census().alive
    assert (first[0].growth, first[0].fill) == (alive / life.census(0).alive, alive / 24**3)
    assert first[0].activity == (life.census().lives - life.census(199).lives) / alive


def test_near_stays_near_and_masks_change_the_neighbourhood():
    recipe_rule = read_rule(SMALL_VOLUME.run.rule, 3)
    near = [read_rule(offer.rule, 3) for offer in api.find_rules(SMALL_VOLUME, near=True, tries=30, count=2)]
    assert near
    assert all(
        1 <= len(rule.birth ^ recipe_rule.birth) + len(rule.survival ^ recipe_rule.survival) <= 3 for rule in near
    )
    masked = api.find_rules(SMALL_VOLUME, masks=True, tries=80, count=2)
    assert {read_rule(offer.rule, 3).neighbourhood for offer in masked} - {MOORE_3D}


@pytest.mark.parametrize("world", ["sphere", "plane"])
def test_the_command_searches_other_worlds_and_starts_each_line_with_its_rule(capsys, world):
    assert main(["find-rules", "--world", world, "--tries", "150", "--count", "2"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [bool(read_rule(line.split()[0], 2).birth) and "activity" in line for line in lines] == [True, True]


@pytest.mark.slow
def test_the_three_presets_are_what_their_command_finds():
    shipped = [api.load_recipe(name).run.rule for name in ("ember", "octahedron", "lichen")]
    assert [offer.rule for offer in api.find_rules(api.load_recipe("life-3d"))[:3]] == shipped
