"""Short forms of the changes that many tests make to a `Figure`."""

import bpy

from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.repair import compute_repair, rebuild_figure
from stratalife.scene.editing.runs import compute_extension
from stratalife.scene.migrations import migrate_file
from stratalife.scene.output.blend_files import open_scene
from stratalife.tasks import run_task


def extend(figure, last):
    change_figure(figure, data=run_task(compute_extension(figure, last)))


def rebuild(figure):
    rebuild_figure(figure, run_task(compute_repair(figure)))


def set_speed(figure, speed):
    change_figure(figure, {"playback.speed": speed}, replaces_keys=True)


def key_film(film, shots=None):
    shots = film.figure.object_settings["film.shots"] if shots is None else shots
    with bpy.context.temp_override(scene=film.scene):
        change_figure(film.figure, {"film.shots": shots}, has_film=bool(shots))


def remove_film(film):
    with bpy.context.temp_override(scene=film.scene):
        change_figure(film.figure, has_film=False)


def edit_keys(figure):
    """Make the keys on Generation the user's, with the same timing."""
    figure.playback.curve.keyframe_points[0].handle_left_type = "FREE"


def open_migrated(path):
    """Open a file of an earlier release, and do what the user's first action does."""
    scene = open_scene(path)
    migrate_file()
    return scene
