"""Other people's files, which are not part of the project. A test that needs one skips without it."""

import os
from pathlib import Path

import pytest

from stratalife.recipe.fonts import find_font_file

FOLDER = Path(os.environ.get("STRATALIFE_TEST_FILES", Path(__file__).parents[2] / "shared"))


def get_shared_file(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"no {name} in {FOLDER}; STRATALIFE_TEST_FILES names another folder")
    return FOLDER / name


def get_installed_font(name):
    if not (path := find_font_file(name)).exists():
        pytest.skip(f"{name} is not installed")
    return path
