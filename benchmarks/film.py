"""A film's frame, against Blender rendering that frame of the saved scene by itself."""

import tempfile
from pathlib import Path

import bpy

from stratalife.cli.progress import mute_blender
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.new_scene import build_scene
from stratalife.scene.output.blend_files import open_scene, save_scene
from stratalife.scene.output.owned_folder import OwnedFolder
from stratalife.scene.output.video import Video
from stratalife.tasks import run_task

from .timing import Row, compare


def rows() -> list[Row]:
    recipe = load_recipe("story").updated({"render.resolution": "320x180", "render.samples": 4})
    with tempfile.TemporaryDirectory() as name, OwnedFolder(Path(name, "frames")) as frames, mute_blender():
        folder = Path(name)
        build_scene(run_task(compute_figure_data(recipe)))
        save_scene(folder / "story.blend")
        scene = open_scene(folder / "story.blend")
        video = Video(scene, folder / "story.mp4", frames, b"")
        scene.render.filepath = str(folder / "plain.png")

        def plain(number: int) -> None:
            scene.frame_current = 1 + 20 * number
            bpy.ops.render.render(write_still=True)

        work = "A frame of the `story` film at 320 x 180, written to disk"
        return [compare(work, lambda number: video.render_frame(1 + 20 * number), plain, 1.2)]
