"""Life on a mesh of about 20,000 faces, against a sphere of as many cells."""

from itertools import count

import bpy

from stratalife import api
from stratalife.scene.editing.change import create_figure
from stratalife.scene.figure.figure import Figure

from .sphere import frame_near
from .timing import Row, compare

SETTINGS = {"run.generations": 62, "run.spontaneous": 0.002}


def show_last_generation(recipe: api.Recipe) -> Figure:
    figure = create_figure(recipe)
    frame_near(figure, 62)(0)
    return figure


def rows() -> list[Row]:
    bpy.ops.mesh.primitive_torus_add(major_segments=232, minor_segments=87, minor_radius=0.4)
    source = bpy.context.object
    sphere = api.load_recipe("stratasphere", {**SETTINGS, "world.size": 58})
    torus = api.load_recipe("torus", SETTINGS)
    nudges = count()

    def add_surface() -> Figure:
        # A mesh that is new each time finds nothing in a cache.
        source.data.vertices[next(nudges)].co.z += 0.02
        return show_last_generation(api.blender.surface_from(torus, source))

    return [
        compare(
            "A mesh of 20,184 faces, until generation 62 is evaluated",
            lambda _: bpy.data.objects.remove(add_surface().object),
            lambda _: bpy.data.objects.remove(show_last_generation(sphere).object),
            3,
            rounds=7,
        ),
        compare("A frame of it", frame_near(add_surface(), 62), frame_near(show_last_generation(sphere), 62), 1.5),
    ]
