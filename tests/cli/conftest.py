import pytest


@pytest.fixture(autouse=True)
def _filled_cache(template):
    """A command that has to build a tree says so, among the messages that these tests read."""
