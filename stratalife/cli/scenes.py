"""The part of the command line that needs Blender."""

from functools import partial
from pathlib import Path
from typing import Any

from ..recipe.schema import Recipe
from ..scene.computing import computing
from ..scene.output import build_scene, empty_scene, open_scene, render_still, save_scene, set_quality
from .progress import Bar, with_bar
from .recipes import warn


def build(recipe: Recipe, path: Path) -> None:
    _scene(recipe)
    save_scene(path)


def render(source: Recipe | Path, quality: dict[str, Any], pictures: list[tuple[int | None, Path]]) -> None:
    scene = _scene(source)
    set_quality(scene, **quality)
    with Bar() as bar:

        def report(done: int, share: float) -> None:
            bar.show("Rendering", (done + share) / len(pictures))

        for done, (frame, path) in enumerate(pictures):
            if frame is not None:
                scene.frame_set(frame)
            render_still(scene, path, partial(report, done))


def _scene(source: Recipe | Path) -> Any:
    if isinstance(source, Path):
        return open_scene(source)
    empty_scene()
    computed = with_bar(computing(source))
    warn([computed.warning] if computed.warning else [])
    return build_scene(computed)
