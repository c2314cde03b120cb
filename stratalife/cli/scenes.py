"""The part of the command line that needs Blender."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import StratalifeError
from ..recipe.schema.toml import write_recipe
from ..scene.figure.data import compute_figure_data
from ..scene.figure.figure import find_figures
from ..scene.new_scene import build_scene, load_empty_scene
from ..scene.output.blend_files import open_scene, save_scene
from ..scene.output.farm import write_farm
from ..scene.output.interrupts import exit_on_interrupt
from ..scene.output.mesh_export import export_figures
from ..scene.output.stills import render_still
from ..scene.output.video import Video
from ..scene.output.worker import use_gpu
from ..scene.stage.camera import fit_sensor
from ..scene.stage.render_settings import apply_render_settings, lower_to_draft
from .progress import ProgressBar, print_message, run_with_progress_bar
from .recipes import Source, print_warnings


def build(source: Source, path: Path) -> None:
    _scene(source, filmed=True)
    save_scene(path)


def stills(source: Source, pictures: list[tuple[int | None, Path]]) -> None:
    scene = _to_render(source, filmed=pictures[0][0] is not None)
    with ProgressBar() as bar, exit_on_interrupt():

        def report(done: int, share: float) -> None:
            bar.show("Rendering", (done + share) / len(pictures))

        for done, (frame, path) in enumerate(pictures):
            if frame is not None:
                scene.frame_set(frame)
            render_still(scene, path, partial(report, done))


def film(source: Source, path: Path, frames: range | None) -> None:
    video = Video(_to_render(source, filmed=True), path, _contents(source), frames)
    if done := len(video.files) - len(video.missing):
        print_message(f"resuming: {done} of {len(video.files)} frames are there already")
    with ProgressBar(done / len(video.files)) as bar, exit_on_interrupt():
        video.render(lambda share: bar.show("Rendering", (done + share * len(video.missing)) / len(video.files)))
    video.encode()


def export(source: Source, path: Path, frame: int | None) -> None:
    scene = _scene(source, filmed=frame is not None)
    if frame is not None:
        scene.frame_set(frame)
    figures = find_figures(each for each in scene.objects if each.visible_get() and not each.hide_render)
    if not figures:
        raise StratalifeError(f"{source.saved} shows no Stratalife figure.")
    export_figures(figures, path)


def farm(source: Source, folder: Path, chunk: int, frames: range | None) -> Path:
    return write_farm(_with_camera(source, filmed=True), folder, chunk, frames)


def _to_render(source: Source, filmed: bool) -> Any:
    scene = _with_camera(source, filmed)
    if cards := use_gpu(scene):
        print_message(f"rendering on {', '.join(cards)}")
    return scene


def _with_camera(source: Source, filmed: bool) -> Any:
    scene = _scene(source, filmed)
    if scene.camera is None:
        raise StratalifeError(f"{source.saved} has no camera. Open it and press Stage Scene.")
    return scene


def _scene(source: Source, filmed: bool) -> Any:
    if source.saved:
        scene = open_scene(source.saved)
        apply_render_settings(scene, **source.quality)
        fit_sensor(scene)
    else:
        load_empty_scene()
        data = run_with_progress_bar(compute_figure_data(source.recipe))
        print_warnings([data.warning] if data.warning else [])
        scene = build_scene(data, source.name, filmed)
    if source.draft:
        lower_to_draft(scene)
    return scene


def _contents(source: Source) -> bytes:
    if source.saved is None:
        return write_recipe(source.recipe).encode()
    with source.saved.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
