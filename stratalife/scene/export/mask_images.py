"""Baking a figure's mask to images, for compositors and game engines."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from bpy.types import Scene

from ...engine.arrays import Floats, find_indices
from ...errors import StratalifeError
from ...files import MASK_SUFFIXES, check_output, check_separate, check_writable, replace_atomically
from ...formats.png import encode_png
from ...recipe.run import make_run
from ...recipe.schema.features import Feature
from ...recipe.spans import compute_span
from ...recipe.timelines import make_timelines, sample_timelines
from ...tasks import Progress, Task
from ..blender.errors import translate_blender_errors
from ..blender.images import write_exr
from ..figure.figure import Figure
from ..nodes.formulas.afterglow import compute_mask_trail
from ..storage.inputs import PACE, PRESENT
from .cell_maps import map_cells

_MAX_PNG_AGE = 255


def check_bakeable(figure: Figure, path: Path) -> None:
    figure.check()
    if not figure.world_type.has(Feature.MASK):
        raise StratalifeError(f"Only a plane or a surface can be baked, and {figure.object.name} is a {figure.kind}.")
    check_output(path, *MASK_SUFFIXES)


def bake_images(
    figure: Figure, scene: Scene, path: Path, frames: Sequence[int], size: int | None, inputs: Sequence[Path] = ()
) -> Task[list[Path]]:
    """Write an image for each frame and the arrival map, and return their paths. None may replace one of `inputs`."""
    check_bakeable(figure, path)
    presents = _list_presents(figure, scene, frames)

    span = figure.read_span()
    first = int(min(presents, default=figure.first_generation))
    if first < figure.first_generation or (figure.first_generation and not span.visits):
        recipe = figure.stored_recipe.updated({"mask.on": True})
        span, warning = yield from compute_span(
            recipe, make_run(recipe), min(first, figure.first_generation), None, None
        )
        if warning:
            raise StratalifeError(f"{warning} Bake fewer frames at a time.")
    timelines = make_timelines(figure.stored_recipe, span)
    maps = yield from map_cells(figure, timelines.cells, size)
    # NOWHERE reads the row that is added after the cells' values.
    indices = {tile: find_indices(cells, timelines.cells) for tile, cells in maps.items()}

    labels = [*(f"{frame:04}" for frame in frames), "arrival"]
    paths = {
        (label, tile): path.with_stem(f"{path.stem}_{label}{f'.{tile}' if tile else ''}")
        for label in labels
        for tile in maps
    }
    check_separate(paths.values(), inputs)
    for each in filter(Path.exists, paths.values()):
        check_writable(each)

    trail_length = compute_mask_trail(figure.inputs["view.trail"], figure.inputs["view.afterglow"], figure.inputs[PACE])
    is_png = path.suffix.lower() == ".png"
    for done, (label, present) in enumerate(zip(labels, presents, strict=False)):
        yield Progress("Baking", done, len(labels))
        alive, age, trail = sample_timelines(timelines, present, trail_length)
        colors = np.column_stack([alive, trail, (age / _MAX_PNG_AGE).clip(0, 1) if is_png else age])
        for tile, index in indices.items():
            _write(np.vstack([colors, np.zeros(3)]).astype(np.float32).take(index, axis=0), paths[label, tile], 8)

    arrivals = (
        np.append(timelines.arrivals / (figure.last_generation + 1), 1) if is_png else np.append(timelines.arrivals, -1)
    )
    for tile, index in indices.items():
        _write(arrivals.take(index)[..., None].repeat(3, axis=2), paths["arrival", tile], 16)
    return list(paths.values())


def _list_presents(figure: Figure, scene: Scene, frames: Sequence[int]) -> list[float]:
    """If the user has taken Generation over, it may have a driver, so each frame is visited."""
    current = scene.frame_current, scene.frame_subframe
    playback = figure.playback
    if playback.curve and not (playback.is_edited or playback.is_driven):
        values = list(playback.list_values(scene, frames))
    else:
        values = []
        for frame in frames:
            scene.frame_set(frame)
            values.append(figure.inputs[PRESENT])
        scene.frame_set(current[0], subframe=current[1])
    return [min(round(value, 4), figure.last_generation) for value in values]


def _write(picture: Floats, path: Path, bits: int) -> None:
    with translate_blender_errors(f"Cannot write {path}"), replace_atomically(path) as partial:
        if path.suffix.lower() == ".png":
            partial.write_bytes(encode_png(picture, bits))
        else:
            write_exr(picture, partial)
