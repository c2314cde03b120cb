"""A scene for each world, which 0.2.0 saved in Blender 4.2, against what that release read from it.

Each has a timed span, and a text start with a captioned film. The surface's figures follow an object that bends.
"""

import json

import bpy
import numpy as np
import pytest
from scene.inspection import parts
from stored.test_worlds import STORED, cells_digest, keys_of

from stratalife import api
from stratalife.scene.figure.figure import Figure
from stratalife.scene.film.film import Film
from stratalife.scene.output.blend_files import open_scene

EXPECTED = json.loads((STORED / "worlds-5.json").read_text())


def open_world(world):
    open_scene(STORED / "worlds-5.blend")
    scene = bpy.context.window.scene = bpy.data.scenes[world]
    bpy.context.evaluated_depsgraph_get()
    return scene, *(Figure(bpy.data.objects[f"{world} {name}"]) for name in ("span", "filmed"))


def describe(scene, *figures):
    counts = {}
    for frame in (1, 25, 80):
        scene.frame_set(frame)
        counts[str(frame)] = [list(figure.census()) for figure in figures]
    owners = [*(figure.object for figure in figures), scene.camera.parent]
    return {
        "cells": [cells_digest(api.blender.life_of(figure.object)) for figure in figures],
        "counts": counts,
        "frame_end": scene.frame_end,
        "keys": [sorted(keys_of(owner).values()) for owner in owners],
        "markers": [[marker.name, marker.frame] for marker in scene.timeline_markers],
    }


@pytest.mark.parametrize("world", EXPECTED)
def test_it_opens_whole_and_plays(world):
    scene, span, filmed = open_world(world)
    assert describe(scene, span, filmed) == EXPECTED[world]
    for figure in (span, filmed):
        figure.check()
        assert len(parts(figure)) > 1
    assert (span.playback.is_timed, Film(filmed, scene).is_keyed, Film(filmed, scene).is_edited) == (True, True, False)
    assert api.simulate(filmed.recipe).alive(0) == api.blender.life_of(filmed.object).alive(0) != []


@pytest.mark.thorough
@pytest.mark.parametrize("world", EXPECTED)
@pytest.mark.versioned
def test_its_film_is_still_ours_and_can_be_removed(world):
    scene, span, filmed = open_world(world)
    api.blender.key_film(filmed.object, filmed.recipe.film.shots)
    found = describe(scene, span, filmed)
    assert {**found, "keys": found["keys"][0]} == {**EXPECTED[world], "keys": EXPECTED[world]["keys"][0]}
    api.blender.key_film(filmed.object, [])
    assert (list(scene.timeline_markers), scene.camera.parent, filmed.last_generation) == ([], None, 12)


def test_a_followed_surface_still_bends():
    scene, span, _ = open_world("surface")
    heights = []
    for frame in (1, 25):
        scene.frame_set(frame)
        heights.append(np.ptp(np.concatenate([part.vertices for each in parts(span).values() for part in each])[:, 2]))
    assert heights == pytest.approx([0.9, 1.8], abs=0.1)
