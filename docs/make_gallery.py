"""Remake the gallery, its animation and the presets' thumbnails: `python3 bootstrap.py gallery [NAME...]`.

A name is a preset's, a job's, `looks`, `table`, `solids`, `late` or `film`. With none, all are remade.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from object_jobs import JOBS
from PIL import Image
from table_scene import build_table_scene

from stratalife import api
from stratalife.cli.progress import mute_blender, print_message
from stratalife.recipe.presets.catalog import DEFAULT_PRESET, list_built_in_files, load_recipe
from stratalife.recipe.schema.looks import LOOKS
from stratalife.recipe.schema.recipe import Recipe
from stratalife.recipe.worlds.registry import WORLD_TYPES
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.new_scene import build_scene
from stratalife.scene.export.solid import add_solid
from stratalife.scene.figure.figure import find_figures
from stratalife.scene.output.stills import render_still
from stratalife.tasks import run_task

PAGE = Path(__file__).with_name("gallery.md")
PICTURES = PAGE.with_suffix("")
SIDE, THUMBNAIL = 480, 160
JOB_SIDE = 360
TABLE_SIZE = 1080, 720
FILM = {"render.resolution": "400x300", "render.samples": 3, "render.fps": 10}
FILM_SHOTS = [{"shot": "growth", "seconds": 3}, {"shot": "ancestry", "seconds": 3, "hold": 0.5}]
OVERGROWING = ("overgrow", "roots", "lava", "frost")
_BRIEF = {"playback.end_frame": 36, "playback.hold_end": 0.25}
MOVING = {
    "title": {"render.resolution": "480x270", "render.samples": 4, "render.fps": 12, "render.transparent": False},
    "assemble": {"render.resolution": "480x270", "render.samples": 4, "render.fps": 12},
    "in-and-out": {"render.resolution": "480x270", "render.samples": 4, "render.fps": 10, "render.transparent": False},
    "loop": {"render.resolution": "270x270", "render.samples": 4, "render.fps": 12},
    "explainer": {"render.resolution": "480x270", "render.samples": 2, "render.fps": 5, "view.caption_size": 1.15},
    "footprints": {"render.resolution": "480x270", "render.samples": 5, "render.fps": 12},
    **{name: {"render.resolution": "300x300", "render.samples": 6, "render.fps": 12, **_BRIEF} for name in OVERGROWING},
}
"""The presets whose picture moves, and how it is rendered."""


def rendered(recipe: Recipe, every_frame: bool = False, filmed: bool = True) -> Iterator[Any]:
    """Or else the last frame alone: the still, or the picture that a film ends on."""
    with tempfile.TemporaryDirectory() as folder, mute_blender():
        load_empty_scene()
        scene = build_scene(run_task(compute_figure_data(recipe)), filmed=filmed)
        path = Path(folder, "frame.png")
        still_frame = scene.frame_end if filmed and recipe.film.shots else scene.frame_current
        for frame in range(scene.frame_start, scene.frame_end + 1) if every_frame else [still_frame]:
            scene.frame_set(frame)
            render_still(scene, path)
            yield Image.open(path).convert("RGB")


def still(recipe: Recipe, name: str) -> Any:
    # Rendered larger and scaled down, which keeps thin links smooth at few samples.
    (picture,) = rendered(recipe.updated({"render.resolution": (SIDE * 3 // 2,) * 2, "render.samples": 5}))
    picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS).save(PICTURES / f"{name}.jpg", quality=80, optimize=True)
    return picture


def animate(recipe: Recipe, name: str) -> None:
    save_moving(rendered(recipe, every_frame=True), name, recipe.render.fps)


def save_moving(pictures: Iterator[Any], name: str, fps: float) -> None:
    first, *rest = pictures
    options = {"duration": round(1000 / fps), "loop": 0, "quality": 55}
    first.save(PICTURES / f"{name}.webp", save_all=True, append_images=rest, **options)


def render_job(name: str) -> Iterator[Any]:
    do_job, frames, _ = JOBS[name]
    with tempfile.TemporaryDirectory() as folder, mute_blender():
        load_empty_scene()
        do_job()
        scene = bpy.context.scene
        scene.render.resolution_x = scene.render.resolution_y = JOB_SIDE
        scene.cycles.samples = 5
        for frame in frames:
            scene.frame_set(frame)
            render_still(scene, Path(folder, "frame.png"))
            yield Image.open(Path(folder, "frame.png")).convert("RGB")


def remake_table() -> None:
    with tempfile.TemporaryDirectory() as folder, mute_blender():
        load_empty_scene()
        scene = bpy.context.scene
        build_table_scene(scene, load_recipe(DEFAULT_PRESET))
        scene.render.resolution_x, scene.render.resolution_y = TABLE_SIZE
        scene.cycles.samples = 24
        render_still(scene, Path(folder, "table.png"))
        Image.open(Path(folder, "table.png")).convert("RGB").save(PICTURES / "table.jpg", quality=85, optimize=True)


def remake_solids() -> None:
    """Each solid takes its figure's place in that figure's scene."""
    sheet = Image.new("RGB", (2 * SIDE, SIDE))
    for index, (name, zoom) in enumerate([("sculpture", 0.82), ("tower", 1.12)]):
        with tempfile.TemporaryDirectory() as folder, mute_blender():
            load_empty_scene()
            settings = {"render.resolution": (SIDE, SIDE), "render.samples": 24, "camera.zoom": zoom}
            scene = build_scene(run_task(compute_figure_data(load_recipe(name).updated(settings))), filmed=False)
            (figure,) = find_figures(scene.objects)
            (ground,) = [each for each in scene.objects if each.type == "MESH" and each != figure.object]
            floor = (ground.matrix_world @ ground.data.vertices[0].co).z
            solid, _ = add_solid(figure)
            solid.scale = (-2 * floor / figure.recipe.print.size,) * 3
            solid.location = (0, 0, floor)
            figure.object.hide_render = True
            render_still(scene, Path(folder, "solid.png"))
            sheet.paste(Image.open(Path(folder, "solid.png")), (index * SIDE, 0))
    sheet.save(PICTURES / "solids.jpg", quality=85, optimize=True)


def remake(name: str) -> None:
    if name == "film":
        animate(load_recipe("story").updated({**FILM, "film.shots": FILM_SHOTS}), name)
    elif name in JOBS:
        save_moving(render_job(name), name, 12)
    elif name == "table":
        remake_table()
    elif name == "solids":
        remake_solids()
    elif name == "late":
        still(api.read_pattern("acorn").updated({"run.generations": 1000, "run.keep": 40}), name)
    elif name == "looks":
        for look in LOOKS:
            still(load_recipe(DEFAULT_PRESET).updated({"look.name": look}), f"look-{look}")
    else:
        if name in MOVING:
            animate(load_recipe(name).updated(MOVING[name]), name)
            side = {"render.resolution": (2 * THUMBNAIL,) * 2, "render.transparent": False}
            (picture,) = rendered(load_recipe(name).updated(side), filmed=False)
        else:
            picture = still(load_recipe(name), name)
        small = picture.resize((THUMBNAIL, THUMBNAIL), Image.Resampling.LANCZOS)
        small.save(list_built_in_files()[name].with_suffix(".jpg"), quality=85, optimize=True)


def table(entries: list[tuple[str, str, str]]) -> str:
    cells = [f"![{about}](gallery/{file})<br>`{name}`: {about}" for file, name, about in entries]
    rows = [" | ".join([*cells[at : at + 3], "", ""][:3]) for at in range(0, len(cells), 3)]
    return "| | | |\n|---|---|---|\n" + "".join(f"| {row} |\n" for row in rows)


def write_page() -> None:
    presets = {name: load_recipe(name) for name in list_built_in_files()}
    parts = [
        "# Gallery\n",
        "`python3 bootstrap.py gallery` remakes this page. `stratalife render NAME -o NAME.png` renders a preset.\n",
        "![The figure grows, and an ancestry lights up](gallery/film.webp)\n",
    ]
    moving = [(f"{name}.webp", name, presets.pop(name).description) for name in MOVING]
    parts.append(f"## Overgrow\n\n{table([entry for entry in moving if entry[1] in OVERGROWING])}")
    parts.append(f"## Motion design\n\n{table([entry for entry in moving if entry[1] not in OVERGROWING])}")
    jobs = [(f"{name}.webp", name, about) for name, (_, _, about) in JOBS.items()]
    parts.append(f"## On your own object\n\nThese are no presets: [follow the steps](your-object.md).\n\n{table(jobs)}")
    for kind in WORLD_TYPES:
        entries = [(f"{name}.jpg", name, each.description) for name, each in presets.items() if each.world.kind == kind]
        parts.append(f"## {kind.title()}\n\n{table(entries)}")
    parts.append(f"## Looks\n\n{table([(f'look-{name}.jpg', name, look.about) for name, look in LOOKS.items()])}")
    parts.append("## In a lit room\n\n![The globe on a table in the sun, under AgX](gallery/table.jpg)\n")
    PAGE.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    names = [*list_built_in_files(), *JOBS, "looks", "table", "solids", "late", "film"]
    if unknown := [each for each in sys.argv[1:] if each not in names]:
        sys.exit(f"There is no picture {unknown[0]!r}. The names are: {', '.join(names)}")
    PICTURES.mkdir(exist_ok=True)
    for each in sys.argv[1:] or names:
        print_message(each)
        remake(each)
    write_page()
