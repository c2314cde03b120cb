import os
import sys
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
    from stratalife.scene.blender.startup_file import load_empty_scene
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
    from stratalife.scene.editing.change import create_figure
    from stratalife.scene.editing.playhead import show_generation

    def make(preset="stratasphere", **settings):
        small = {"world.size": 8, "run.generations": 12} if preset == "stratasphere" else {}
        changed = {name.replace("_", ".", 1): value for name, value in settings.items()}
        figure = create_figure(load_recipe(preset).updated(small | changed))
        show_generation(figure, figure.last_generation)
        return figure

    return make


@pytest.fixture(autouse=True)
def user_presets(tmp_path_factory, monkeypatch):
    """No test may see or touch the presets of whoever runs it."""
    folder = tmp_path_factory.getbasetemp() / f"user-{next(_numbers)}" / "presets"
    monkeypatch.setenv("STRATALIFE_PRESETS", str(folder))
    return folder


def pytest_sessionfinish(session, exitstatus):
    session.config.stash[_STATUS] = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """Blender's module can hang as Python shuts down, if anything still refers to it."""
    if "bpy" in sys.modules and _STATUS in config.stash:
        sys.stdout.flush()
        os._exit(config.stash[_STATUS])
