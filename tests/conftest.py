import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def scene():
    """An empty scene in a new file."""
    from stratalife.scene.output import empty_scene

    return empty_scene()


@pytest.fixture
def make(scene):
    """Makes a small figure at its last generation. `view_fur=False` stands for the setting view.fur."""
    from stratalife.recipe.presets import load_recipe
    from stratalife.scene.figure import Figure

    def make(preset="stratasphere", **settings):
        small = {"world.size": 8, "run.generations": 12} if preset == "stratasphere" else {}
        changed = {name.replace("_", ".", 1): value for name, value in settings.items()}
        figure = Figure.create(load_recipe(preset).updated(small | changed))
        figure.show(figure.last)
        return figure

    return make
