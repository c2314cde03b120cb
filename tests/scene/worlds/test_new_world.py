"""A world needs only its own files and an entry in each layer's registry."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from stratalife.recipe.worlds.registry import WORLD_TYPES

ROOT = Path(__file__).parents[3]
ENTRIES = {
    "recipe/schema/features.py": 'WORLD_FEATURES["drum"] = Feature.STACKED',
    "recipe/worlds/registry.py": 'from .drum import DrumType\nWORLD_TYPES["drum"] = DrumType()',
    "scene/worlds/registry.py": 'from .drum import *\nDISPLAYS["drum"] = WorldDisplay(DrumTree, DrumPlacement)',
    "scene/film/worlds/registry.py": 'from .drum import DrumCameraMoves\nCAMERA_MOVES["drum"] = DrumCameraMoves',
    "ui/worlds/registry.py": 'from .drum import DrumInterface\nINTERFACES["drum"] = DrumInterface()',
}
ENGINE_CLASSES = {"Sphere", "Grid", "OpenPlane", "Lattice", "TableWorld", "Surface"}


@pytest.mark.slow
def test_another_world_passes_the_contract(tmp_path):
    for folder in ("stratalife", "presets", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "*.blend"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(Path(__file__).with_name("drum"), tmp_path, dirs_exist_ok=True)
    for path, entry in ENTRIES.items():
        with (tmp_path / "stratalife" / path).open("a") as registry:
            registry.write(f"{entry}\n")

    command = [sys.executable, "-m", "pytest", "-m", "", "-k", "drum", "tests/scene/worlds/test_contract.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def list_questions(node):
    """Return the parts of a piece of code that choose by a value: tests, and a table's keys."""
    if isinstance(node, ast.Dict):
        return [key for key in node.keys if key]
    is_isinstance = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance"
    return [node] if is_isinstance or isinstance(node, ast.Compare | ast.Match) else []


def names_a_world(node):
    """Return whether a piece of code has a world's key as a constant, or one of its classes."""
    classes = ENGINE_CLASSES | {key.title() + part for key in WORLD_TYPES for part in ("Type", "Tree", "Placement")}
    return any(
        getattr(part, "id", None) in classes or (isinstance(part, ast.Constant) and part.value in WORLD_TYPES)
        for part in ast.walk(node)
    )


def test_no_code_outside_a_worlds_own_files_asks_which_world_it_has():
    own_names = {*WORLD_TYPES, "registry"}
    questions = []
    for path in (ROOT / "stratalife").rglob("*.py"):
        is_own = "worlds" in path.parts and own_names & {path.stem, path.parent.name}
        if is_own or path.name == "features.py":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if any(map(names_a_world, list_questions(node))):
                questions.append(f"{path.name}:{node.lineno}")
    assert questions == []
