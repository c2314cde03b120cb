"""A mask and its baked map, on a kept object of about 20,000 faces."""

import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path

import bpy

from stratalife import api
from stratalife.scene.figure.figure import Figure

from .sphere import frame_near
from .timing import Row, compare


def add_torus(around: int = 232, across: int = 87) -> bpy.types.Object:
    bpy.ops.mesh.primitive_torus_add(major_segments=around, minor_segments=across, minor_radius=0.4)
    return bpy.context.object


def add_figure(owner: bpy.types.Object, generations: int = 62) -> bpy.types.Object:
    return api.blender.create_figure(api.load_recipe("torus", {"run.generations": generations}), on=owner)


def play(generations: int, has_mask: bool) -> Callable[[int], None]:
    """Frames near generation 62, however many more the figure holds."""
    figure = add_figure(add_torus(), generations)
    if has_mask:
        api.blender.add_mask(figure)
    return frame_near(Figure(figure), 62)


def rows() -> list[Row]:
    source = add_torus()
    cells = api.blender.surface_from(api.load_recipe("torus"), source)
    nudges = count()

    def make(_: int) -> None:
        # A mesh that is new each time finds nothing in a cache.
        source.data.vertices[next(nudges)].co.z += 0.02
        figure = add_figure(source)
        bpy.context.view_layer.update()
        bpy.data.objects.remove(figure)

    # Its faces are not the cells, so each pixel's cell has to be looked up.
    coarse = api.blender.create_figure(cells, on=add_torus(48, 24))
    with tempfile.TemporaryDirectory() as folder:
        baking = compare(
            "Baking 1024 x 1024, against making the figure",
            lambda _: api.blender.bake(coarse, Path(folder, "mask.png"), [100]),
            make,
            3,
            rounds=3,
        )
    return [
        compare("A frame with a mask, against one without", play(62, True), play(62, False), 1.5),
        compare("That frame with ten times the generations", play(620, True), play(62, True), 1.1),
        baking,
    ]
