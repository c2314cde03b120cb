import pytest

from stratalife import ui


@pytest.fixture(autouse=True)
def _registered(scene):
    ui.register()
    yield
    ui.unregister()
