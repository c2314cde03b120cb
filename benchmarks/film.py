"""A film's frame, against Blender rendering that frame of the saved scene by itself."""

import tempfile
from pathlib import Path

import bpy

from stratalife.cli.progress import blender_muted
from stratalife.recipe.presets import load_recipe
from stratalife.scene.building import build_scene
from stratalife.scene.computing import computing
from stratalife.scene.output import open_scene, save_scene
from stratalife.scene.video import Video
from stratalife.work import finish

from .timing import Row, compare


def rows() -> list[Row]:
    recipe = load_recipe("story").updated({"render.resolution": "320x180", "render.samples": 4})
    with tempfile.TemporaryDirectory() as name, blender_muted():
        folder = Path(name)
        build_scene(finish(computing(recipe)))
        save_scene(folder / "story.blend")
        scene = open_scene(folder / "story.blend")
        video = Video(scene, folder / "story.mp4", b"")
        scene.render.filepath = str(folder / "plain.png")

        def plain(number: int) -> None:
            scene.frame_current = 1 + 100 * number
            bpy.ops.render.render(write_still=True)

        work = "A frame of the `story` film at 320 x 180, written to disk"
        return [compare(work, lambda number: video.render_frame(1 + 100 * number), plain, 1.2, rounds=7)]
