import os
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("brief", settings.get_profile("seeded"), max_examples=15)
settings.load_profile("seeded")
os.environ["STRATALIFE_CACHE"] = str(Path(__file__).parents[1] / ".venv" / "trees")
_numbers = count()
_STATUS = pytest.StashKey[int]()


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """An empty file that has the node trees already, which take longer to build than most tests do to run."""
    from stratalife.recipe.worlds.registry import WORLD_TYPES
    from stratalife.scene.new_scene import load_empty_scene
    from stratalife.scene.output.blend_files import save_scene
    from stratalife.scene.worlds.tree_cache import ensure_tree

    load_empty_scene()
    # Two processes that find the cache empty fill it from both ends.
    for world in sorted(WORLD_TYPES, reverse=os.environ.get("PYTEST_XDIST_WORKER") == "gw1"):
        ensure_tree(world).use_fake_user = True
    path = tmp_path_factory.mktemp("template") / "empty.blend"
    save_scene(path)
    return path


@pytest.fixture
def scene(template):
    import bpy

    bpy.ops.wm.read_homefile(filepath=str(template))
    return bpy.context.scene


@pytest.fixture
def make(scene):
    """Makes a small figure at its last generation. `view_fur=False` stands for the setting view.fur."""
    from stratalife.recipe.presets.catalog import load_recipe
    from stratalife.scene.figure.figure import Figure

    def make(preset="stratasphere", **settings):
        small = {"world.size": 8, "run.generations": 12} if preset == "stratasphere" else {}
        changed = {name.replace("_", ".", 1): value for name, value in settings.items()}
        figure = Figure.create(load_recipe(preset).updated(small | changed))
        figure.show(figure.last_generation)
        return figure

    return make


@pytest.fixture(autouse=True)
def user_presets(tmp_path_factory, monkeypatch):
    """No test may see or touch the presets of whoever runs it."""
    folder = tmp_path_factory.getbasetemp() / f"user-{next(_numbers)}" / "presets"
    monkeypatch.setenv("STRATALIFE_PRESETS", str(folder))
    return folder


def pytest_addoption(parser):
    parser.addoption(
        "--thorough-case",
        choices=("first", "last"),
        help="Run only this case of each thorough test, unless it is marked every_blender",
    )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if not (choice := config.getoption("--thorough-case")):
        return
    cases_by_test = defaultdict(list)
    for item in items:
        if item.get_closest_marker("thorough") and not item.get_closest_marker("every_blender"):
            cases_by_test[item.parent, item.originalname].append(item)
    repeats = {item for cases in cases_by_test.values() for item in (cases[1:] if choice == "first" else cases[:-1])}
    config.hook.pytest_deselected(items=list(repeats))
    items[:] = [item for item in items if item not in repeats]


def pytest_sessionfinish(session, exitstatus):
    session.config.stash[_STATUS] = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """Blender's module can hang as Python shuts down, if anything still refers to it."""
    if "bpy" in sys.modules and _STATUS in config.stash:
        sys.stdout.flush()
        os._exit(config.stash[_STATUS])
