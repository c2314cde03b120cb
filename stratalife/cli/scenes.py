"""The part of the command line that needs Blender."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import bpy
from bpy.types import Scene

from ..errors import StratalifeError, send_warnings_to
from ..files import check_separate
from ..recipe.schema.features import Feature
from ..recipe.schema.toml import write_recipe
from ..scene.blender.startup_file import load_empty_scene
from ..scene.blender.timeline import warn_if_past_end
from ..scene.editing.change import change_figure
from ..scene.editing.data import compute_figure_data
from ..scene.editing.influences import update_influences
from ..scene.editing.new_scene import build_scene
from ..scene.editing.props import needs_model
from ..scene.editing.span_planning import hold_generations_of_frames
from ..scene.editing.updates import follow_objects, follow_scene
from ..scene.export.export import ExportRequest, export_objects
from ..scene.export.mask_images import bake_images
from ..scene.figure.figure import find_figures, warn_of_damaged_figures
from ..scene.figure.rendered import list_rendered_objects, shows_figure
from ..scene.film.film import Film
from ..scene.masks.mask import find_mask
from ..scene.migrations import migrate_file
from ..scene.output.blend_files import open_scene, save_scene
from ..scene.output.devices import set_device, start_cards
from ..scene.output.external_files import list_external_files
from ..scene.output.farm import write_farm
from ..scene.output.frames_folder import fingerprint_blend_file, get_frames_folder
from ..scene.output.interrupts import exit_on_interrupt
from ..scene.output.owned_folder import OwnedFolder
from ..scene.output.stills import render_still
from ..scene.output.video import Video
from ..scene.output.worker.cards import enable_cycles
from ..scene.output.worker.frames import list_film_frames
from ..scene.sources.objects import read_mesh_file
from ..scene.stage.camera import fit_sensor
from ..scene.stage.render_settings import apply_render_settings, lower_to_draft
from ..scene.stage.setup import set_up_stage
from .progress import ProgressBar, print_message, report_warning, run_with_progress_bar
from .recipes import SceneSource


def write_blend_file(source: SceneSource, path: Path) -> None:
    _load_scene(source, with_film=True)
    check_separate([path], list_external_files())
    save_scene(path)


def render_stills(source: SceneSource, pictures: list[tuple[int | None, Path]]) -> None:
    """Render each (frame, path). A frame of None stands for the scene's still."""
    first_frame, _ = pictures[0]
    scene = _load_scene_to_render(source, with_film=first_frame is not None)
    check_separate([path for _, path in pictures], list_external_files())
    _compute_missing_generations(scene, [scene.frame_float if frame is None else frame for frame, _ in pictures])
    # The cache shows a warning once, and not for every picture.
    with ProgressBar() as bar, exit_on_interrupt(), send_warnings_to(cache(report_warning)):

        def show_progress(done_count: int, picture_share: float) -> None:
            bar.update("Rendering", (done_count + picture_share) / len(pictures))

        for done_count, (frame, path) in enumerate(pictures):
            if frame is not None:
                scene.frame_set(frame)
            render_still(scene, path, partial(show_progress, done_count))


def render_film(source: SceneSource, path: Path, frames: range | None) -> None:
    """Render the frames that are not on disk yet, and encode the video."""
    with OwnedFolder(get_frames_folder(path)) as folder:
        fingerprint = _fingerprint_source(source)
        scene = _load_scene_to_render(source, with_film=True)
        check_separate([path], list_external_files())
        _compute_missing_generations(scene, frames or list_film_frames(scene))
        video = Video(scene, path, folder, fingerprint, frames)
        frame_count = len(video.files)
        missing_count = len(video.missing)
        done_count = frame_count - missing_count
        if done_count:
            print_message(f"resuming: {done_count} of {frame_count} frames are there already")
        with ProgressBar(done_count / frame_count) as bar, exit_on_interrupt():
            video.render(lambda share: bar.update("Rendering", (done_count + share * missing_count) / frame_count))
        video.encode()


def export_frames(source: SceneSource, path: Path, frames: range | None) -> None:
    """Write the visible figures in some frames. Frames of None stand for the scene's still."""
    scene = _load_scene(source, with_film=frames is not None)
    check_separate([path], list_external_files())
    _compute_missing_generations(scene, frames or [scene.frame_float])
    if frames:
        scene.frame_set(frames[-1])
    owners = [owner for owner in list_rendered_objects(scene) if shows_figure(owner)]
    if not owners:
        raise StratalifeError(f"{source.blend_path} shows no Stratalife figure.")
    request = ExportRequest(path, frames if frames and len(frames) > 1 else None, source.export_overrides)
    run_with_progress_bar(export_objects(owners, request, print_message))


def bake_frames(
    source: SceneSource, path: Path, frames: range | None, size: int | None, name: str | None
) -> list[Path]:
    """Bake the figure of this name, or else the active or the first one that has a mask's world."""
    scene = _load_scene(source, with_film=True)
    figures = find_figures(filter(None, [bpy.context.view_layer.objects.active, *scene.objects]))
    figures = [figure for figure in figures if name in (None, figure.object.name)]
    if not figures:
        raise StratalifeError(f"The scene has no Stratalife figure{f' named {name!r}' if name else ''}.")
    figure = max(figures, key=lambda figure: figure.world_type.has(Feature.MASK))
    frames = frames or range(scene.frame_start, scene.frame_end + 1)
    run_with_progress_bar(hold_generations_of_frames(scene, [figure.object], frames))
    return run_with_progress_bar(bake_images(figure, scene, path, frames, size, source.input_paths))


def export_farm(source: SceneSource, folder: Path, chunk_size: int, frames: range | None, suffix: str) -> Path:
    """Write a render farm's folder, and return the path of its job template."""
    scene = _load_scene_with_camera(source, with_film=True)
    _compute_missing_generations(scene, frames or list_film_frames(scene))
    return write_farm(scene, folder, chunk_size, frames, source.input_paths, suffix)


def _compute_missing_generations(scene: Scene, frames: Sequence[float]) -> None:
    objects = list_rendered_objects(scene)
    # A figure that is hidden still shows in its masks.
    masked = [mask.figure_object for mask in filter(None, map(find_mask, objects))]
    run_with_progress_bar(hold_generations_of_frames(scene, dict.fromkeys(filter(None, objects + masked)), frames))


def _load_scene_to_render(source: SceneSource, with_film: bool) -> Scene:
    scene = _load_scene_with_camera(source, with_film)
    if names := start_cards(scene, source.device, is_scenes_choice=source.blend_path is not None):
        print_message(f"rendering on {', '.join(names)}")
    return scene


def _load_scene_with_camera(source: SceneSource, with_film: bool) -> Scene:
    scene = _load_scene(source, with_film)
    if scene.camera is None:
        raise StratalifeError(f"{source.blend_path} has no camera. Open it and press Set Up Camera and Render.")
    if source.blend_path is None and source.device == "auto":
        # A recipe names no device, so it takes a card wherever there is one.
        set_device(scene, "gpu")
    return scene


def _load_scene(source: SceneSource, with_film: bool) -> Scene:
    """Open the source's .blend file, or build a scene from its recipe. With `with_film`, listed shots are keyed."""
    enable_cycles()
    if source.blend_path:
        scene: Scene = open_scene(source.blend_path)
        migrate_file()
        warn_of_damaged_figures(list_rendered_objects(scene))
        follow_scene(scene)
        follow_objects(scene.objects)
        update_influences(scene.objects)
        if source.needs_staging:
            _stage_active_figure(scene, with_film)
        apply_render_settings(scene, **source.render_overrides)
        fit_sensor(scene)
    else:
        model = read_mesh_file(source.mesh_path) if source.mesh_path and needs_model(source.recipe) else None
        load_empty_scene()
        data = run_with_progress_bar(compute_figure_data(source.recipe))
        if data.warning:
            report_warning(data.warning)
        scene = build_scene(data, source.name, with_film, model)
    if source.is_draft:
        lower_to_draft(scene)
    set_device(scene, source.device)
    return scene


def _stage_active_figure(scene: Scene, with_film: bool) -> None:
    """Key the shots of the active or else the first figure, unless it has keys. Stage it if there is no camera."""
    figures = find_figures(filter(None, [bpy.context.view_layer.objects.active, *scene.objects]))
    if not figures:
        raise StratalifeError("The scene has no Stratalife figure to stage.")
    film = Film(figures[0], scene)
    if with_film and figures[0].object_settings["film.shots"] and not (film.is_keyed or film.replaces_edits):
        change_figure(figures[0], has_film=True)
    if with_film and film.is_keyed and film.last_frame:
        warn_if_past_end(scene, "film", film.last_frame)
    if scene.camera is None:
        set_up_stage(scene, figures[:1])


def _fingerprint_source(source: SceneSource) -> bytes:
    """Return bytes that change whenever the source does, so that a film never resumes from another's frames."""
    if source.blend_path is None:
        return write_recipe(source.recipe).encode()
    return fingerprint_blend_file(source.blend_path)
