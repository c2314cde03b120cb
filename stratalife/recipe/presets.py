"""Recipes in files: the built-in presets and the user's own."""

from pathlib import Path

from ..errors import naming
from ..files import read_bytes
from ..formats.text import decode
from .kinds import unknown
from .schema import Recipe
from .toml import read_recipe

PLAIN = {"sphere": "stratasphere", "plane": "life-2d", "volume": "life-3d"}
"""The preset that each world starts from."""
DEFAULT = PLAIN["sphere"]
_MOST_BYTES = 64 * 2**20


def preset_files() -> dict[str, Path]:
    # The wheel has the presets inside the package; the extension and a checkout have them beside it.
    package = Path(__file__).parent.parent
    folder = package / "presets" if (package / "presets").is_dir() else package.parent / "presets"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def load_recipe(source: str = DEFAULT) -> Recipe:
    """The preset of that name, or else the recipe in that file."""
    presets = preset_files()
    path = presets.get(source, Path(source))
    if path.name == source and not path.suffix and not path.is_file():
        raise unknown("preset", source, presets)
    text = decode(read_bytes(path, _MOST_BYTES))
    with naming(path):
        return read_recipe(text)
