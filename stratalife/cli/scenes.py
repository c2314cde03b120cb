"""The part of the command line that needs Blender."""

import hashlib
from functools import partial
from pathlib import Path

from bpy.types import Scene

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
from .progress import ProgressBar, print_message, report_warning, run_with_progress_bar
from .recipes import SceneSource


def write_blend_file(source: SceneSource, path: Path) -> None:
    _load_scene(source, with_film=True)
    save_scene(path)


def render_stills(source: SceneSource, pictures: list[tuple[int | None, Path]]) -> None:
    """Render each (frame, path). A frame of None stands for the scene's still."""
    first_frame, _ = pictures[0]
    scene = _load_scene_to_render(source, with_film=first_frame is not None)
    with ProgressBar() as bar, exit_on_interrupt():

        def show_progress(done_count: int, picture_share: float) -> None:
            bar.update("Rendering", (done_count + picture_share) / len(pictures))

        for done_count, (frame, path) in enumerate(pictures):
            if frame is not None:
                scene.frame_set(frame)
            render_still(scene, path, partial(show_progress, done_count))


def render_film(source: SceneSource, path: Path, frames: range | None) -> None:
    """Render the frames that are not on disk yet, and encode the video."""
    video = Video(_load_scene_to_render(source, with_film=True), path, _fingerprint_source(source), frames)
    frame_count = len(video.files)
    missing_count = len(video.missing)
    done_count = frame_count - missing_count
    if done_count:
        print_message(f"resuming: {done_count} of {frame_count} frames are there already")
    with ProgressBar(done_count / frame_count) as bar, exit_on_interrupt():
        video.render(lambda share: bar.update("Rendering", (done_count + share * missing_count) / frame_count))
    video.encode()


def export_frame(source: SceneSource, path: Path, frame: int | None) -> None:
    """Write the visible figures as meshes. A frame of None stands for the scene's still."""
    scene = _load_scene(source, with_film=frame is not None)
    if frame is not None:
        scene.frame_set(frame)
    figures = find_figures(obj for obj in scene.objects if obj.visible_get() and not obj.hide_render)
    if not figures:
        raise StratalifeError(f"{source.blend_path} shows no Stratalife figure.")
    export_figures(figures, path)


def export_farm(source: SceneSource, folder: Path, chunk_size: int, frames: range | None) -> Path:
    """Write a render farm's folder, and return the path of its job template."""
    return write_farm(_load_scene_with_camera(source, with_film=True), folder, chunk_size, frames)


def _load_scene_to_render(source: SceneSource, with_film: bool) -> Scene:
    scene = _load_scene_with_camera(source, with_film)
    if gpu_names := use_gpu(scene):
        print_message(f"rendering on {', '.join(gpu_names)}")
    return scene


def _load_scene_with_camera(source: SceneSource, with_film: bool) -> Scene:
    scene = _load_scene(source, with_film)
    if scene.camera is None:
        raise StratalifeError(f"{source.blend_path} has no camera. Open it and press Stage Scene.")
    return scene


def _load_scene(source: SceneSource, with_film: bool) -> Scene:
    """Open the source's .blend file, or build a scene from its recipe. `with_film` matters only for a recipe."""
    if source.blend_path:
        scene: Scene = open_scene(source.blend_path)
        apply_render_settings(scene, **source.render_overrides)
        fit_sensor(scene)
    else:
        load_empty_scene()
        data = run_with_progress_bar(compute_figure_data(source.recipe))
        if data.warning:
            report_warning(data.warning)
        scene = build_scene(data, source.name, with_film)
    if source.is_draft:
        lower_to_draft(scene)
    return scene


def _fingerprint_source(source: SceneSource) -> bytes:
    """Return bytes that change whenever the source does, so that a film never resumes from another's frames."""
    if source.blend_path is None:
        return write_recipe(source.recipe).encode()
    with source.blend_path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
