"""The part of the command line that needs Blender."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import StratalifeError
from ..recipe.toml import write_recipe
from ..scene.building import build_scene, empty_scene
from ..scene.camera import fit_camera
from ..scene.computing import computing
from ..scene.exporting import export_figures
from ..scene.farm import write_farm
from ..scene.figure import figures_in
from ..scene.interrupts import interrupt_fatal
from ..scene.output import open_scene, render_still, save_scene
from ..scene.quality import make_draft, set_quality
from ..scene.video import Video
from ..scene.worker import use_gpu
from .progress import Bar, say, with_bar
from .recipes import Source, warn


def build(source: Source, path: Path) -> None:
    _scene(source, filmed=True)
    save_scene(path)


def stills(source: Source, pictures: list[tuple[int | None, Path]]) -> None:
    scene = _to_render(source, filmed=pictures[0][0] is not None)
    with Bar() as bar, interrupt_fatal():

        def report(done: int, share: float) -> None:
            bar.show("Rendering", (done + share) / len(pictures))

        for done, (frame, path) in enumerate(pictures):
            if frame is not None:
                scene.frame_set(frame)
            render_still(scene, path, partial(report, done))


def film(source: Source, path: Path, frames: range | None) -> None:
    video = Video(_to_render(source, filmed=True), path, _contents(source), frames)
    if done := len(video.files) - len(video.missing):
        say(f"resuming: {done} of {len(video.files)} frames are there already")
    with Bar(done / len(video.files)) as bar, interrupt_fatal():
        video.render(lambda share: bar.show("Rendering", (done + share * len(video.missing)) / len(video.files)))
    video.encode()


def export(source: Source, path: Path, frame: int | None) -> None:
    scene = _scene(source, filmed=frame is not None)
    if frame is not None:
        scene.frame_set(frame)
    figures = figures_in(each for each in scene.objects if each.visible_get() and not each.hide_render)
    if not figures:
        raise StratalifeError(f"{source.saved} shows no Stratalife figure.")
    export_figures(figures, path)


def farm(source: Source, folder: Path, chunk: int, frames: range | None) -> Path:
    return write_farm(_with_camera(source, filmed=True), folder, chunk, frames)


def _to_render(source: Source, filmed: bool) -> Any:
    scene = _with_camera(source, filmed)
    if cards := use_gpu(scene):
        say(f"rendering on {', '.join(cards)}")
    return scene


def _with_camera(source: Source, filmed: bool) -> Any:
    scene = _scene(source, filmed)
    if scene.camera is None:
        raise StratalifeError(f"{source.saved} has no camera. Open it and press Stage Scene.")
    return scene


def _scene(source: Source, filmed: bool) -> Any:
    if source.saved:
        scene = open_scene(source.saved)
        set_quality(scene, **source.quality)
        fit_camera(scene)
    else:
        empty_scene()
        computed = with_bar(computing(source.recipe))
        warn([computed.warning] if computed.warning else [])
        scene = build_scene(computed, source.name, filmed)
    if source.draft:
        make_draft(scene)
    return scene


def _contents(source: Source) -> bytes:
    if source.saved is None:
        return write_recipe(source.recipe).encode()
    with source.saved.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
