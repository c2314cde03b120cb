"""After any series of edits, a figure equals one made afresh from its recipe, and what the user made is as it was.

A feature that changes a figure adds its rule here. STRATALIFE_WALKS=500 takes more walks, and new ones each time.
"""

import os
import warnings
from contextlib import contextmanager

import bpy
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from objects import follow_cells, list_face_centres, read_mask

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.editing.change import change_figure, create_figure
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.masking import remove_masks
from stratalife.scene.editing.runs import with_color_by
from stratalife.scene.editing.scene_recipe import read_scene_recipe
from stratalife.scene.figure.figure import Figure, find_figures
from stratalife.scene.film.film import Film
from stratalife.scene.masks.mask import find_mask, list_masks
from stratalife.scene.storage import history_mesh
from stratalife.scene.storage.inputs import VEINS_OBJECT
from stratalife.tasks import run_task

ops = bpy.ops.stratalife
WALKS = os.environ.get("STRATALIFE_WALKS")
BUDGET = 150_000
SMALL_WORLDS = {
    "stratasphere": {"world.size": 6},
    "life-2d": {"world.size": 14},
    "life-3d": {"world.size": 8},
    "torus": {"world.size": 8},
}
SETTINGS = [
    *(("playback.mode", value) for value in ("forward", "loop")),
    *(("playback.speed", value) for value in (3, 12)),
    *(("render.fps", value) for value in (24, 60)),
    ("playback.hold_start", 1),
    ("look.name", "ink"),
    ("look.links", "veins"),
]
COMPARED = ("generation", "age", "spontaneous", "family", "reach", "highlight")
THEIR_LAYER = "wetness"


@contextmanager
def allow_refusal():
    """A refusal with a reason is fine, as long as it leaves the figure whole. A traceback is not."""
    try:
        yield
    except StratalifeError:
        pass
    except RuntimeError as error:
        if "Traceback" in str(error):
            raise


def list_keys(curve):
    return np.array([point.co[:] for point in curve.keyframe_points])


def read_column(mesh, name):
    return history_mesh.read_by_record(mesh, name) if name in mesh.attributes else np.zeros(0)


def list_data():
    return {*bpy.data.objects, *bpy.data.meshes, *bpy.data.actions, *bpy.data.cameras, *bpy.data.worlds}


class Edits(RuleBasedStateMachine):
    template = folder = None

    @property
    def figure(self):
        return Figure(bpy.context.view_layer.objects.active)

    def choose_cells(self, number):
        figure = self.figure
        return api.blender.life_of(figure.object).alive(figure.generation)[number:][:2]

    def list_records(self):
        history = self.figure.read_history()
        return list(zip(history.cell.tolist(), history.generation.tolist(), strict=True))

    @initialize(
        preset=st.sampled_from(sorted(SMALL_WORLDS)),
        keep=st.sampled_from([6, 0]),
        shots=st.sampled_from([[], ["growth", "ancestry"]]),
        has_twin=st.booleans(),
        has_mask=st.booleans(),
    )
    def add_figure(self, preset, keep, shots, has_twin, has_mask):
        bpy.ops.wm.read_homefile(filepath=str(self.template))
        values = SMALL_WORLDS[preset] | {"run.generations": 10, "run.keep": keep, "run.spontaneous": 0.01}
        bpy.ops.mesh.primitive_grid_add(size=2, x_subdivisions=14, y_subdivisions=14)
        bpy.context.object.name = "Floor"
        bpy.context.object.select_set(False)
        figure = api.blender.create_figure(load_recipe(preset).updated(values))
        api.blender.stage(figure)
        figure.select_set(True)
        bpy.context.view_layer.objects.active = figure
        if has_twin:
            bpy.ops.object.duplicate(linked=True)
            figure.animation_data.action = figure.animation_data.action.copy()
        with allow_refusal():
            api.blender.key_film(self.figure.object, shots)
        self.painted = {}
        self.switch_mask(has_mask)

    @rule(number=st.integers(0, 5), erase=st.booleans())
    def draw(self, number, erase):
        with allow_refusal():
            api.blender.draw(self.figure.object, self.choose_cells(number) if erase else [number], erase=erase)

    @rule(births=st.sampled_from([0.02, 0.05]))
    def commit(self, births):
        with allow_refusal():
            api.blender.commit(self.figure.object, {"run.spontaneous": births})

    @rule(effect=st.sampled_from(["seed", "block"]))
    def add_influence(self, effect):
        with allow_refusal():
            api.blender.add_influence(self.figure.object, bpy.data.objects["Floor"], effect, 0.1, 0.05)

    @rule(more=st.integers(1, 9))
    def extend(self, more):
        api.blender.extend(self.figure.object, self.figure.last_generation + more)

    @rule(color_by=st.sampled_from(["family", "age", "generation"]), mixing=st.sampled_from(["blend", "majority"]))
    def color(self, color_by, mixing):
        api.blender.adjust(self.figure.object, {"look.color_by": color_by, "family.mixing": mixing})

    @rule(generation=st.sampled_from([0, 3, 12, 40, 150]))
    def go_to(self, generation):
        with allow_refusal():
            ops.go_to_generation(generation=generation)
            assert self.figure.generation == generation or Film(self.figure, bpy.context.scene).is_keyed

    @rule(name=st.sampled_from(["reseed", "restart", "step", "rebuild", "suggest_cell", "clear_highlight"]))
    def press(self, name):
        with allow_refusal():
            getattr(ops, name)()

    @rule(setting=st.sampled_from(SETTINGS))
    def adjust(self, setting):
        with allow_refusal():
            api.blender.adjust(self.figure.object, dict([setting]))

    @rule(number=st.integers(0, 5))
    def highlight(self, number):
        with allow_refusal():
            api.blender.highlight(self.figure.object, self.choose_cells(number))

    @rule(shot=st.sampled_from(["growth", "turntable", "ancestry", "dive"]))
    def add_shot(self, shot):
        with allow_refusal():
            ops.add_shot(shot=shot)

    @rule()
    def clear_film(self):
        with allow_refusal():
            ops.clear_film()

    @rule()
    def save_and_apply_preset(self):
        with allow_refusal():
            ops.save_preset(name="Mine", replace=True)
            ops.apply_preset(preset="Mine")

    @rule(linked=st.booleans())
    def duplicate(self, linked):
        if len(find_figures(bpy.data.objects)) == 1:
            bpy.ops.object.duplicate(linked=linked)

    @rule()
    def paint_a_layer(self):
        mesh = self.figure.mesh
        if not self.painted and (records := self.list_records()):
            layer = mesh.attributes.new(THEIR_LAYER, "FLOAT", "POINT")
            layer.data.foreach_set("value", np.arange(1, len(layer.data) + 1, dtype=np.float32))
            self.painted = dict(zip(records, read_column(mesh, THEIR_LAYER)[:, 0].tolist(), strict=True))

    @rule(is_on=st.booleans())
    def switch_mask(self, is_on):
        with allow_refusal():
            if not is_on:
                api.blender.remove_mask(self.figure.object)
            else:
                api.blender.reveal_material(self.figure.object, "trail", bpy.data.objects["Floor"])

    @rule()
    def save_and_reopen(self):
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "walk.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "walk.blend"))

    @invariant()
    def their_layer_is_as_it_was(self):
        if self.painted:
            values = read_column(self.figure.mesh, THEIR_LAYER)[:, 0].tolist()
            assert values == [self.painted.get(record, 0) for record in self.list_records()]

    @invariant()
    def mask_shows_the_run(self):
        floor = bpy.data.objects["Floor"]
        if mask := find_mask(floor):
            bpy.context.view_layer.update()
            figure = Figure(mask.figure_object)
            cells = (
                [
                    figure.world.cells_at_points(point[None] * 7 + (-0.5, 0.5, 0))[0]
                    for point in list_face_centres(floor)
                ]
                if figure.kind == "plane"
                else []
            )
            expected = follow_cells(figure, figure.generation)
            assert set(read_mask(floor)[:, 3]) <= {-1, *expected[:, 3]}
            if cells and abs(figure.present - figure.generation) < 1e-4:
                assert np.allclose(read_mask(floor), expected[cells], atol=1e-3)

    @invariant()
    def keys_show_only_what_is_held(self):
        scene = bpy.context.scene
        for figure in find_figures(scene.objects):
            figure.check()
            shown = figure.playback.list_values(scene, range(scene.frame_start, scene.frame_end + 1))
            assert figure.first_generation - 0.01 <= min(shown) <= max(shown) <= figure.last_generation + 0.01
            assert figure.playback.reaches(scene, figure.last_generation) or figure.playback.timing.mode == "loop"
            assert not figure.playback.is_edited or Film(figure, scene).is_keyed

    @invariant()
    def figure_equals_a_fresh_one(self):
        figure, scene = self.figure, bpy.context.scene
        film = Film(figure, scene)
        recipe = read_scene_recipe(figure, scene)
        data = run_task(compute_figure_data(with_color_by(figure, recipe), first=figure.first_generation))
        earlier = list_data()
        other = bpy.data.scenes.new("Fresh")
        other.render.fps = scene.render.fps
        with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
            fresh = create_figure(data, other.collection)
            if film.is_keyed:
                change_figure(fresh, has_film=True)
            if any(map(list_masks, figure.list_mesh_users())):
                floor = bpy.data.objects.new("Fresh Floor", bpy.data.objects["Floor"].data.copy())
                other.collection.objects.link(floor)
                api.blender.add_mask(fresh.object, floor)
            assert np.array_equal(fresh.read_history().cell, figure.read_history().cell)
            assert np.array_equal(fresh.read_history().links, figure.read_history().links)
            for name in COMPARED:
                assert np.array_equal(read_column(fresh.mesh, name), read_column(figure.mesh, name)), name
            if figure.has_veins:
                assert fresh.inputs.get_object(VEINS_OBJECT) == figure.inputs.get_object(VEINS_OBJECT)

            keys, fresh_keys = list_keys(figure.playback.curve), list_keys(fresh.playback.curve)
            assert keys.shape == fresh_keys.shape
            assert np.allclose(keys[:, 1], fresh_keys[:, 1])
            # A film's keys lie on whole frames, and are stretched when the frame rate changes.
            assert np.allclose(keys[:, 0], fresh_keys[:, 0], atol=3 if film.is_keyed else 0.01)
            if len(find_figures(scene.objects)) == 1:
                assert abs(scene.frame_end - Film(fresh, other).last_frame) <= 1 or scene.frame_end == 250
        remove_masks(list_masks(fresh))
        bpy.data.batch_remove([other, *(list_data() - earlier)])


@pytest.mark.thorough
def test_any_edits_leave_a_figure_as_its_recipe_makes_it(template, tmp_path, monkeypatch):
    monkeypatch.setattr("stratalife.ui.preferences.DEFAULT_BUDGET", BUDGET)
    monkeypatch.setattr(Edits, "template", template)
    monkeypatch.setattr(Edits, "folder", tmp_path)
    walks = settings(
        max_examples=int(WALKS or 20),
        stateful_step_count=14,
        derandomize=not WALKS,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    with warnings.catch_warnings(action="ignore"):
        run_state_machine_as_test(Edits, settings=walks)
