"""Operators that write stills, films, meshes and farm folders."""

import tempfile
from pathlib import Path
from typing import Any, ClassVar

import bpy

from ..errors import StratalifeError
from ..files import MESHES, PICTURES, check_output, make_folder, remove, remove_if_empty
from ..scene.exporting import export_figures
from ..scene.film import Film
from ..scene.output import save_copy
from ..scene.staging import stage
from ..scene.video import frames_folder
from .base import FileOperator, Operator, check_existing_property, offer_choice, path_property, redraw
from .jobs import Job

QUALITIES = [
    ("draft", "Draft", "Half the width and height, and a quarter of the samples"),
    ("final", "Final", "The scene's own size and samples"),
]

_POLL_SECONDS = 0.5


class Outcome:
    """What the Output panel shows: the job under way, or else how the last one ended."""

    job: Job | None = None
    written: Path | None = None
    error: str = ""


def _poll() -> float | None:
    job = Outcome.job
    if job and not job.running:
        try:
            _conclude(job)
            _show_picture(job.output)
        except StratalifeError as error:
            Outcome.error = str(error)
    redraw(bpy.context, "UI")
    return _POLL_SECONDS if Outcome.job else None


def _conclude(job: Job) -> None:
    Outcome.job = None
    job.finish()
    Outcome.written = job.output
    remove(job.scene)
    remove_if_empty(job.scene.parent)


def _show_picture(path: Path) -> None:
    """In a window of its own, as F12 does."""
    manager: Any = bpy.context.window_manager
    if path.suffix.lower() not in PICTURES:
        return
    image = bpy.data.images.load(str(path), check_existing=True)
    image.reload()

    def editors() -> list[Any]:
        return [area for window in manager.windows for area in window.screen.areas if area.type == "IMAGE_EDITOR"]

    if not editors():
        with bpy.context.temp_override(window=manager.windows[0]):
            bpy.ops.render.view_show("INVOKE_DEFAULT")
    for area in editors()[-1:]:
        area.spaces.active.image = image


def stop_job() -> None:
    if Outcome.job:
        Outcome.job.stop()
        Outcome.job = None
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)


def _quality_property() -> Any:
    return bpy.props.EnumProperty(
        name="Quality", description="A quick look, or the finished work", items=QUALITIES, default="final"
    )


class _Rendering(FileOperator):
    """Another Blender works on a copy of the scene. A script waits for it."""

    bl_options: set[Any] = set()
    suffix: ClassVar[str]

    @classmethod
    def poll(cls, context: Any) -> bool:
        if Outcome.job:
            cls.poll_message_set("Wait for the render under way, or stop it")
        return not Outcome.job and super().poll(context)

    def suggested(self, context: Any) -> str:
        return bpy.path.clean_name(self.figure(context).object.name) + self.suffix

    def copy_scene(self, context: Any, path: Path | None = None) -> Path:
        if context.scene.camera is None:
            stage(context.scene, [self.figure(context)])
        path = path or Path(tempfile.mkdtemp(dir=bpy.app.tempdir), "scene.blend")
        save_copy(path)
        return path

    def key_film(self, context: Any) -> None:
        """Shots that are listed and not keyed."""
        film = Film(self.figure(context), context.scene)
        if not (film.keyed or film.edited):
            film.key()

    def begin(self, verb: str, scene: Path, *flags: str) -> None:
        Outcome.job, Outcome.written, Outcome.error = Job(verb, scene, self.path, *flags), None, ""
        if bpy.app.background:
            _conclude(Outcome.job)
        else:
            bpy.app.timers.register(_poll, persistent=True)


class RenderStill(_Rendering):
    bl_idname = "stratalife.render_still"
    bl_label = "Render Still"
    bl_description = "Render this frame to a .png, .jpg or .exr file, while you go on working"
    suffix = ".png"

    filepath: path_property("The picture to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]
    quality: _quality_property()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        check_output(self.path, *PICTURES)
        self.begin("render", self.copy_scene(context), "--quality", self.quality)


class RenderFilm(_Rendering):
    bl_idname = "stratalife.render_film"
    bl_label = "Render Film"
    bl_description = (
        "Render the frame range to an .mp4, while you go on working. Choose a stopped film's name to resume it"
    )
    suffix = ".mp4"

    filepath: path_property("The video to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]
    quality: _quality_property()  # type: ignore[valid-type]
    resume: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Resume",
        description="Go on with a stopped film, from the scene as it was then",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def act(self, context: Any) -> None:
        check_output(self.path, ".mp4")
        scene = frames_folder(self.path) / f"{self.quality}.blend"
        if scene.exists() and not (self.properties.is_property_set("resume") or bpy.app.background):
            chosen = {"filepath": self.filepath, "quality": self.quality}
            choices = {"Resume It, From the Scene as It Was": True, "Start Again, From This Scene": False}
            entries = {text: {**chosen, "resume": resume} for text, resume in choices.items()}
            offer_choice(context, "This Film Is Unfinished", RenderFilm.bl_idname, entries)
            return
        if not (self.resume and scene.exists()):
            self.key_film(context)
            make_folder(scene.parent)
            remove(scene)
            self.copy_scene(context, scene)
        self.begin("render", scene, "--quality", self.quality)


class ExportFarm(_Rendering):
    bl_idname = "stratalife.export_farm"
    bl_label = "Export for a Farm"
    bl_description = "Write a folder with a self-contained scene and an Open Job Description template"
    suffix = "-farm"

    filepath: path_property("The folder to write")  # type: ignore[valid-type]
    quality: _quality_property()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        self.key_film(context)
        self.begin("farm", self.copy_scene(context), "--quality", self.quality)


class StopRender(Operator):
    bl_idname = "stratalife.render_stop"
    bl_label = "Stop"
    bl_description = "Stop the render. A film keeps its frames, and can be resumed"
    bl_options: set[Any] = set()

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Outcome.job is not None

    def act(self, context: Any) -> None:
        stop_job()


class ExportFrame(FileOperator):
    bl_idname = "stratalife.export_frame"
    bl_label = "Export Frame"
    bl_description = "Save the present as a coloured mesh: .glb, .usdc or .ply"
    bl_options: set[Any] = set()

    filepath: path_property("The mesh to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        return f"generation-{self.figure(context).generation}.glb"

    def act(self, context: Any) -> None:
        check_output(self.path, *MESHES)
        export_figures([self.figure(context)], self.path)
        self.report({"INFO"}, f"Wrote {self.path.name}")
