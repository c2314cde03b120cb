"""What an afterglow and a fused body add to a frame in the viewport."""

from typing import Any

from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.editing.change import create_figure

from .sphere import frame_near
from .timing import Row, compare


def compare_frames(work: str, preset: str, values: dict[str, Any], target: float | None, rounds: int = 31) -> Row:
    recipe = load_recipe(preset)
    changed, plain = (frame_near(create_figure(each), 62) for each in (recipe.updated(values), recipe))
    return compare(work, changed, plain, target, rounds)


def rows() -> list[Row]:
    return [
        compare_frames("A second of afterglow on the default sphere", "stratasphere", {"view.afterglow": 1}, 1.5),
        compare_frames("Half a second in `life-3d`", "life-3d", {"view.afterglow": 0.5}, 1.5),
        compare_frames("The default sphere, fused", "stratasphere", {"look.fused": True}, 20, 11),
    ]
