"""Rendering a film to disk: first frame by frame, so that it can be resumed, and then as a video."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bpy.types import Scene

from ...errors import StratalifeError, warn_user
from ...files import remove_file, replace_atomically, use_temporary_folder
from ..blender.errors import translate_blender_errors
from ..stage.render_settings import apply_render_settings, get_render_size, read_render_settings
from .external_files import ExternalFiles
from .frames_folder import compute_digest, compute_scene_digest
from .owned_folder import OwnedFolder
from .scene_checks import warn_of_takeovers
from .stills import render_picture
from .worker.encoding import ALPHA_SUFFIXES, check_gif, encode_video, list_sounds
from .worker.frames import get_frame_path, get_frame_size, get_rendered_pixels, list_film_frames, save_frame, set_format
from .worker.png_files import read_png_size

_MIN_SIDE = 16
"""The fewest pixels along a side that Blender will encode."""


def prepare_film(scene: Scene, suffix: str) -> None:
    """Set the scene to render 8-bit PNG frames for a video: with even sides, and with alpha if the format has it."""
    if scene.render.use_multiview:
        raise StratalifeError("A film has one view, and the scene has Stereoscopy on. Turn it off under Output.")
    warn_of_takeovers(scene)
    has_alpha = scene.render.film_transparent and suffix in ALPHA_SUFFIXES
    if scene.render.film_transparent and not has_alpha:
        warn_user(f"A {suffix} film has no alpha, so it shows the background. Choose .webm or .mov to leave that out.")
    if list_sounds(scene) and (suffix == ".gif" or scene.frame_step > 1):
        warn_user(f"The film is silent, because {'a GIF has no sound' if suffix == '.gif' else 'it skips frames'}.")
    apply_render_settings(scene, tuple(side + side % 2 for side in get_render_size(scene)), transparent=has_alpha)
    _make_crop_even(scene)
    if min(get_frame_size(scene)) < _MIN_SIDE:
        size = " x ".join(map(str, get_frame_size(scene)))
        raise StratalifeError(f"A film needs {_MIN_SIDE} pixels along each side, and this one is {size}.")
    settings = scene.render.image_settings
    set_format(settings, "PNG")
    settings.color_mode = "RGBA" if has_alpha else "RGB"
    settings.color_depth = "8"


def _make_crop_even(scene: Scene) -> None:
    """Widen the render region by a pixel where it is odd, and move its edges clear of Blender's rounding."""
    if not (scene.render.use_border and scene.render.use_crop_to_border):
        return
    for axis, side, (start, end) in zip("xy", get_render_size(scene), get_rendered_pixels(scene), strict=True):
        length = end - start + (end - start) % 2
        start = min(start, side - length)
        setattr(scene.render, f"border_min_{axis}", (start + 0.25) / side)
        setattr(scene.render, f"border_max_{axis}", (start + length + 0.25) / side)


class Video:
    def __init__(
        self, scene: Scene, path: Path, folder: OwnedFolder, source: bytes, frames: range | None = None
    ) -> None:
        """`source` is what the scene was made from, and `folder` is the video's open frames folder.

        Frames of another source or quality, or from other external files, are never reused.
        """
        if path.suffix.lower() == ".gif":
            with translate_blender_errors(f"Cannot write {path}"):
                check_gif(scene)
        prepare_film(scene, path.suffix.lower())
        self._scene = scene
        self._path = path
        self._folder = folder
        self._external_files = ExternalFiles(folder.path)
        self._film = {
            "quality": compute_digest(repr(read_render_settings(scene)).encode()),
            "scene": compute_scene_digest(source),
        }
        whole = list_film_frames(scene)
        frames = frames or whole
        self._provenance = self._film | {
            "files": self._external_files.digest,
            "part": "" if frames == whole else f"{frames[0]}-{frames[-1]}",
        }
        subfolder = folder.path / "-".join(filter(None, [*self._film.values(), self._external_files.digest]))
        self.files = {frame: get_frame_path(subfolder, frame) for frame in frames}
        self.missing = self._list_missing()
        if self.missing and not subfolder.exists() and folder.find_files(**self._film):
            warn_user("A texture or another file that the scene reads may have changed, so the film starts again.")

    def render_frame(self, frame: int, report: Callable[[float], None] = lambda share: None) -> None:
        file = self.files[frame]
        self._scene.frame_set(frame)
        image = render_picture(self._scene, file, report)
        self._external_files.check_unchanged()
        if file.exists() and read_png_size(file) is None:
            remove_file(file)
        with (
            translate_blender_errors(f"Cannot write {file}"),
            self._folder.replace(file, self._provenance) as unfinished,
        ):
            save_frame(image, self._scene, unfinished)

    def render(self, report: Callable[[float], None] = lambda share: None) -> None:
        """Render the missing frames, and then any that were lost meanwhile. `report` hears the share that is done."""

        def report_frame(frames_done: int, share: float) -> None:
            report((frames_done + share) / len(self.missing))

        for frames_done, frame in enumerate(self.missing):
            self.render_frame(frame, partial(report_frame, frames_done))
        if lost := self._list_missing():
            warn_user(f"Frames were removed or damaged during the render, and are rendered again: {len(lost)}.")
            for frame in lost:
                self.render_frame(frame)

    def encode(self) -> None:
        """Encode the video. Once it has its name, delete the frames that no stopped film is waiting for."""
        files = list(self.files.values())
        with (
            translate_blender_errors(f"Cannot encode {self._path}"),
            replace_atomically(self._path) as unfinished,
            use_temporary_folder() as scratch,
        ):
            encode_video(self._scene, files, unfinished, self._path.suffix.lower(), scratch)

        folder = self._folder
        if changed := [file for file in files if folder.get_provenance(file) is None]:
            warn_user(f"The video has frames that were edited, such as {changed[0]}. They are not deleted.")
        if self._provenance["part"]:
            folder.remove(folder.find_files(**self._provenance))
            return
        folder.remove(files)
        folder.remove(filter(self._is_outdated, folder.find_files(**self._film)))
        if folder.find_files(quality=self._film["quality"]):
            warn_user(f"{folder.path} still holds frames of another stopped film. Delete it if you do not need them.")

    def _is_outdated(self, file: Path) -> bool:
        """Whether a frame is known to be from external files that have changed since."""
        provenance = self._folder.get_provenance(file) or {}
        return provenance.get("files", "") not in ("", self._external_files.digest)

    def _list_missing(self) -> list[int]:
        """Return the frames whose file is absent or damaged. One that the user has retouched counts as done."""
        return [frame for frame, file in self.files.items() if read_png_size(file) is None]
