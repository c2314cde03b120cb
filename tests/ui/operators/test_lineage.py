from itertools import combinations

import bmesh
import bpy
import numpy as np
import pytest
from edits import extend
from mathutils import Vector
from scene.inspection import difference, parts, picture, vertices
from scene.nodes.test_looks import SMALL

from stratalife.engine.lineage import trace_lineage
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import find_picked_records
from stratalife.recipe.schema.display_settings import COLOR_SOURCES
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import get_placement
from stratalife.scene.lineage.picker import pick_record
from stratalife.scene.lineage.selection import read_lit_records
from stratalife.scene.stage.setup import set_up_stage
from stratalife.ui.session import SESSION

pytestmark = pytest.mark.thorough

ops = bpy.ops.stratalife


@pytest.fixture
def make_active(make):
    def make_active(world="sphere", **settings):
        figure = make(**SMALL[world] | settings)
        bpy.context.view_layer.objects.active = figure.object
        return figure

    return make_active


def get_picked_records(figure):
    return find_picked_records(figure.stored_recipe, figure.read_history())


@pytest.mark.parametrize("mode", ["ancestors", "descendants", "shared"])
def test_each_mode_draws_exactly_the_links_between_its_records(make_active, mode):
    figure = make_active("plane", look_links="straight")
    history = figure.read_history()
    record = next(record for record in range(history.starts[10], len(history.cell)) if history.reach[record] == 20)
    picks = (
        [record] if mode != "shared" else np.flatnonzero(trace_lineage(history, [record], "descendants"))[-2:].tolist()
    )
    figure.object.stratalife.highlight_mode = mode
    for pick in picks:
        ops.trace(cell=int(history.cell[pick]), generation=history.generation_of(pick), add=True)
    lit = trace_lineage(history, picks, mode)
    lit[picks] = True
    assert read_lit_records(figure).tolist() == lit.tolist()
    assert len(vertices(figure, "Lit Links")) == 2 * 6 * lit[history.links].all(axis=1).sum() > 0
    readout = dict(figure.readout)
    assert readout["Ancestors"] == f"{history.trace_ancestry(picks[-1]).sum() - 1:,}"
    assert ("Descendants" in readout, "The 2 lines meet" in readout) == (mode == "descendants", mode == "shared")


def test_descendants_go_on_lighting_as_the_run_does(make_active):
    figure = make_active(highlight_mode="descendants")
    history = figure.read_history()
    highlight_cells(figure, history.alive(20))
    extend(figure, 24)
    assert read_lit_records(figure)[len(history.cell) :].mean() > 0.8


@pytest.mark.parametrize("world", ["sphere", "plane"])
@pytest.mark.parametrize("links", ["eased", "straight"])
def test_past_records_are_worked_out_where_the_tree_draws_them(make_active, world, links):
    figure = make_active(world, look_links=links, view_generations=12)
    show_generation(figure, 17.5)
    knots = vertices(figure, "Links Points" if world == "sphere" else "Hanging Links Points")
    history = figure.read_history()
    records, places, _ = get_placement(figure).list_displayed(history)
    # A living cell that no link ends on is drawn, but has no knot.
    places = places[np.isin(records, history.links)]
    assert len(knots) == len(places) > 100
    np.testing.assert_allclose(places, knots, atol=2e-3)


def test_a_past_record_is_picked_through_the_window_or_the_cut_but_not_the_skin(make_active):
    figure = make_active(view_window=90, view_window_right=0, view_window_up=0)
    history = figure.read_history()
    eye = Vector((0, -6, 0))
    records, places, depths = get_placement(figure).list_displayed(history)
    chosen = np.flatnonzero((depths > 0.5) & (depths < 0.8) & (np.abs(places[:, [0, 2]]).max(axis=1) < 0.6))

    def pick_chosen():
        hits = [pick_record([figure], eye, Vector(places[index]) - eye) for index in chosen]
        past = [(hit, index) for hit, index in zip(hits, chosen, strict=True) if hit.generation < 20]
        return [index for hit, index in past if history.find_record(hit.cell, hit.generation) == records[index]]

    assert len(pick_chosen()) > 0.6 * len(chosen)
    figure.inputs["view.window"] = 0
    assert not pick_chosen()
    figure.inputs["view.cut"] = True
    assert places[pick_chosen(), 1].min() > 0


def test_a_volumes_trail_can_be_picked(make_active):
    figure = make_active("volume", view_trail=2)
    history = figure.read_history()
    placement = get_placement(figure)
    dead = np.setdiff1d(history.alive(5), history.alive(6))
    hits = [
        pick_record([figure], Vector((x, y, 5)), Vector((0, 0, -1)))
        for x, y, _ in placement.compute_cell_positions(dead).tolist()
    ]
    assert any(hit.generation == 5 and hit.cell in dead for hit in hits if hit)


def select_only(obj, indices):
    mesh = bmesh.from_edit_mesh(obj.data)
    bpy.ops.mesh.select_all(action="DESELECT")
    for vertex in mesh.verts:
        vertex.select = vertex.index in indices


@pytest.mark.parametrize("world", SMALL)
def test_a_selection_is_traced_from_edit_mode_and_a_highlight_becomes_one(make_active, world):
    figure = make_active(world)
    bpy.ops.object.mode_set(mode="EDIT")
    select_only(figure.object, set())
    with pytest.raises(RuntimeError, match="No cell is selected"):
        ops.trace_selection()
    select_only(figure.object, {300, 400})
    ops.trace_selection()
    assert (get_picked_records(figure), bpy.context.mode) == ([300, 400], "OBJECT")
    expected = np.flatnonzero(read_lit_records(figure)).tolist()
    ops.select_highlight()
    assert [vertex.index for vertex in bmesh.from_edit_mesh(figure.object.data).verts if vertex.select] == expected


@pytest.mark.parametrize("world", SMALL)
def test_records_are_selected_where_they_are_drawn_and_a_highlight_becomes_an_object(make_active, world):
    figure = make_active(world)
    last = len(figure.read_history().cell) - 1
    ops.select_records()
    copy = bpy.context.object
    select_only(copy, {len(copy.data.vertices) - 1})
    ops.trace_selection()
    assert (get_picked_records(figure), list(bpy.data.objects)) == ([last], [figure.object])
    ops.separate_highlight()
    separated = bpy.context.object
    numbers = [item.value for item in separated.data.attributes["record"].data]
    assert (numbers[-1], read_lit_records(figure)[numbers].all(), len(separated.data.edges) > 0) == (last, True, True)
    assert len(separated.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons) > 0


@pytest.mark.parametrize("world", SMALL)
def test_every_colouring_gives_another_picture(make_active, scene, tmp_path, world):
    figure = make_active(world, run_spontaneous=0.01, look_link_width=3)
    set_up_stage(scene, [figure])
    extend(figure, figure.last_generation + 8)
    pictures = []
    for source in COLOR_SOURCES:
        figure.inputs["look.color_by"] = source
        pictures.append(picture(scene, tmp_path / "by.png", 48, 2))
    figure.object.stratalife.family_source = "palette"
    pictures.append(picture(scene, tmp_path / "by.png", 48, 2))
    assert min(difference(a, b, block=2) for a, b in combinations(pictures, 2)) > 0.1


def test_a_material_of_the_users_gets_every_documented_attribute(make_active):
    figure = make_active(look_link_material=bpy.data.materials.new("Mine").name)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    meshes = (instance.object.data for instance in instances if isinstance(instance.object.data, bpy.types.Mesh))
    names = next({attribute.name for attribute in mesh.attributes} for mesh in meshes if "Mine" in mesh.materials)
    assert names >= {"light", "depth", "generation", "fur", "highlight", "age", "reach", "spontaneous", "family"}
    assert "Mine" in parts(figure)


def test_a_found_rule_is_tried_and_saved_and_the_counts_are_exported(make_active, tmp_path):
    figure = make_active("volume", world_size=24, start_region=6)
    ops.find_rules(tries=60)
    rule = SESSION.offers["rules", figure.object.session_uid][0].value
    ops.try_rule(rule=rule)
    ops.save_rule(rule=rule)
    assert (figure.stored_recipe.run.rule, load_recipe(f"Rule {rule}").run) == (rule, figure.stored_recipe.run)
    ops.export_census(filepath=str(tmp_path / "c.csv"))
    assert (tmp_path / "c.csv").read_text().splitlines()[-1] == ",".join(map(str, figure.census()))
