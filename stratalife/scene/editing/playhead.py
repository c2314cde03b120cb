"""Putting a generation on display."""

import math
from numbers import Real

import bpy

from ...engine.history import check_held
from ...errors import StratalifeError
from ...recipe.schema.recipe import Recipe
from ..blender import keyframes, timeline
from ..figure.figure import Figure
from ..storage.inputs import ABSENCE, PRESENT, RESOLVED


def show_generation(figure: Figure, generation: float, near: float | None = None) -> None:
    """Move the playhead to the frame that `Playback.find_frame` gives. Without keys, set Generation itself."""
    if not isinstance(generation, Real) or not math.isfinite(generation):
        raise StratalifeError(f"A generation must be a finite number, not {generation!r}.")
    if 0 <= generation < figure.first_generation:
        check_held(math.floor(generation), figure.generations)
    if figure.playback.is_driven:
        raise StratalifeError(
            f"Generation has a driver, so Stratalife cannot tell which frame shows generation {generation:g}."
        )
    frame = figure.playback.find_frame(bpy.context.scene, generation, near)
    if frame is None:
        figure.inputs[PRESENT] = generation
    else:
        timeline.move_playhead(bpy.context.scene, frame)


def show_unless_theirs(figure: Figure, generation: float) -> None:
    """Like `show_generation`, but a playhead that is the user's stays where it is."""
    scene = bpy.context.scene
    playback = figure.playback
    if playback.is_driven or (timeline.is_playhead_theirs(scene) and playback.get_last_frame(scene) is not None):
        # Keys that have just been written take effect when the scene is evaluated.
        bpy.context.evaluated_depsgraph_get()
    else:
        show_generation(figure, max(generation, figure.first_generation))


def show_still(figure: Figure, recipe: Recipe) -> None:
    """Show the generation that a recipe asks for in its still. By default it is the last that is whole."""
    scene = bpy.context.scene
    inputs = figure.inputs
    paths = [inputs.get_path(each) for each in (RESOLVED, ABSENCE) if each in inputs]
    cue = next(filter(None, (keyframes.find_fcurve(figure.object, path) for path in paths)), None)
    if recipe.playback.still < 0 and cue and len(cue.keyframe_points) > 2 and not timeline.is_playhead_theirs(scene):
        timeline.move_playhead(scene, math.floor(timeline.time_to_frame(scene, cue.keyframe_points[-2].co.x)))
    else:
        show_unless_theirs(figure, figure.last_generation if recipe.playback.still < 0 else recipe.playback.still)
