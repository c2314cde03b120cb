import pytest
from ui.safety import *  # noqa: F403

from stratalife.scene.figure.figure import Figure


@pytest.fixture
def figure_of():
    return Figure


pytestmark = pytest.mark.thorough
